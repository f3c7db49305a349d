//! Putting tables into a results folder.

use strsaga::experiment::results::{FolderError, Staging};

use super::{Failure, console, interrupt};

/// Finishes in spite of a first Ctrl-C.
pub fn save(stage: impl Fn() -> Result<Staging, FolderError>) -> Result<(), Failure> {
    interrupt::defer()?;
    if let Some(aside) = stage().and_then(Staging::commit).map_err(Failure::run)? {
        console::note(format_args!("Moved earlier, different results to {}", aside.display()));
    }
    Ok(())
}
