//! Putting tables and their figures into a results folder, together.

use std::path::Path;

use strsaga::report::Illustrated;

use super::{Failure, console, interrupt};

/// Finishes in spite of a first Ctrl-C, and keeps the numbers even if the figures fail.
pub fn save(results: &impl Illustrated, folder: &Path, drawn: bool) -> Result<(), Failure> {
    interrupt::defer()?;
    let saved = match drawn {
        true => results.publish(folder).map_err(Failure::run)?,
        false => results.save(folder, None).map_err(Failure::run)?,
    };
    if let Some(aside) = saved.earlier {
        console::note(format_args!("Moved earlier, different results to {}", aside.display()));
    }
    saved.undrawn.map_or(Ok(()), |error| {
        Err(Failure::Run(format!("{error}; the tables are saved, and `strsaga plot` draws them")))
    })
}
