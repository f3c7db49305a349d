//! Ending a job early.

use std::panic::{self, AssertUnwindSafe};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

/// A way to end a job or a sweep early, from any thread or from inside an algorithm.
/// Clones share one request.
#[derive(Clone, Debug, Default)]
pub struct Stop(Arc<AtomicBool>);

/// What abandoned work unwinds with. No half-made value is then remembered or returned.
struct Stopped;

impl Stop {
    /// Ends the work after each algorithm's present tick, and after any optima being solved.
    pub fn request(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    /// Whether it has been requested.
    pub fn is_requested(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }

    /// Leaves for the enclosing [`Stop::guard`] if it has been requested. It prints nothing.
    pub(crate) fn check(&self) {
        if self.is_requested() {
            panic::resume_unwind(Box::new(Stopped));
        }
    }

    /// The result of `work`, unless a stop was requested before it ended.
    pub(crate) fn guard<T>(&self, work: impl FnOnce() -> T) -> Option<T> {
        match panic::catch_unwind(AssertUnwindSafe(work)) {
            Err(panic) if !panic.is::<Stopped>() => panic::resume_unwind(panic),
            outcome => outcome.ok().filter(|_| !self.is_requested()),
        }
    }
}
