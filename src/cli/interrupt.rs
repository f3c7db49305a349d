//! Ctrl-C and SIGTERM end the process at once, unless a command has asked to finish first.

use std::process::ExitCode;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, LazyLock};

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;

use super::Failure;

/// The number of the signal that came, or 0.
static RECEIVED: LazyLock<Arc<AtomicUsize>> = LazyLock::new(Arc::default);

/// From now on the first signal only makes [`requested`] true; a second one ends the process.
pub fn defer() -> Result<(), Failure> {
    let signalled_before = Arc::new(AtomicBool::new(false));
    for signal in [SIGINT, SIGTERM] {
        flag::register_conditional_default(signal, signalled_before.clone())
            .and_then(|_| flag::register(signal, signalled_before.clone()))
            .and_then(|_| flag::register_usize(signal, RECEIVED.clone(), signal as usize))
            .map_err(Failure::run)?;
    }
    Ok(())
}

/// Whether a deferred signal has come.
pub fn requested() -> bool {
    RECEIVED.load(Ordering::SeqCst) != 0
}

/// Success, or after a deferred signal the shell's status for it, so that a calling script stops.
pub fn exit_status() -> ExitCode {
    ExitCode::from(if requested() { 128 + RECEIVED.load(Ordering::SeqCst) as u8 } else { 0 })
}
