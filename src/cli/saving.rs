//! Putting tables and their figures into a results folder, together.

use std::path::{Path, PathBuf};

use strsaga::experiment::results::{FolderError, Staging};
use strsaga::report::ReportError;

use super::{Failure, console, interrupt};

/// Finishes in spite of a first Ctrl-C, and keeps the numbers even if the figures fail.
pub fn save(
    stage: impl Fn() -> Result<Staging, FolderError>,
    draw: Option<impl Fn(&Path) -> Result<Vec<PathBuf>, ReportError>>,
) -> Result<(), Failure> {
    interrupt::defer()?;
    let mut staging = stage().map_err(Failure::run)?;
    let undrawn = draw.and_then(|draw| draw(staging.path()).err());
    if undrawn.is_some() {
        drop(staging);
        staging = stage().map_err(Failure::run)?;
    }
    if let Some(aside) = staging.commit().map_err(Failure::run)? {
        console::note(format_args!("Moved earlier, different results to {}", aside.display()));
    }
    undrawn.map_or(Ok(()), |error| {
        Err(Failure::Run(format!("{error}; the tables are saved, and `strsaga plot` draws them")))
    })
}
