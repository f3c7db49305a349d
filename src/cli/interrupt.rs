//! Ctrl-C and SIGTERM end the process at once, unless a command has asked to finish first.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, LazyLock};
use std::thread;
use std::time::{Duration, Instant};

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::iterator::Signals;
use signal_hook::{flag, low_level};

use super::Failure;

/// The number of the signal that came, or 0.
static RECEIVED: LazyLock<Arc<AtomicUsize>> = LazyLock::new(Arc::default);

static IS_DEFERRED: AtomicBool = AtomicBool::new(false);

/// Signals this close together are one request: `timeout` signals a process, and then its group.
const ECHO: Duration = Duration::from_secs(1);

/// From now on a signal only makes [`requested`] true; one that comes later ends the process.
pub fn defer() -> Result<(), Failure> {
    if IS_DEFERRED.swap(true, Ordering::SeqCst) {
        return Ok(());
    }
    for signal in [SIGINT, SIGTERM] {
        flag::register_usize(signal, RECEIVED.clone(), signal as usize).map_err(Failure::run)?;
    }
    let mut signals = Signals::new([SIGINT, SIGTERM]).map_err(Failure::run)?;
    let watch = move || {
        let mut first = None;
        for signal in signals.forever() {
            if first.get_or_insert_with(Instant::now).elapsed() > ECHO {
                // If this fails, the process goes on to end in its own time.
                let _ = low_level::emulate_default_handler(signal);
            }
        }
    };
    thread::Builder::new().stack_size(1 << 16).spawn(watch).map(drop).map_err(Failure::run)
}

/// Whether a deferred signal has come.
pub fn requested() -> bool {
    RECEIVED.load(Ordering::SeqCst) != 0
}

/// Success, or after a deferred signal the shell's status for it, so that a calling script stops.
pub fn exit_status() -> u8 {
    if requested() { 128 + RECEIVED.load(Ordering::SeqCst) as u8 } else { 0 }
}
