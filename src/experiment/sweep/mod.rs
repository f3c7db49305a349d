//! Sweeps: one experiment for each combination of the `[sweep]` lists.
//!
//! A cell's folder is named after all that decides its numbers, so the folders themselves are the
//! only record of progress. That is what lets a sweep resume, grow and be split between machines.

mod execute;
mod grid;
mod outcome;
mod shard;
pub mod slurm;
mod store;
mod table;

use std::path::Path;

pub use execute::{Drawer, Options};
pub use grid::Sweep;
pub use outcome::{CellError, Outcome, Pending};
pub use shard::{Shard, ShardError};
pub use store::{find_sweeps, is_cell_of, load, save, stage};
pub use table::{Axis, Cell, Table};

use super::config::{ConfigError, Document};
use super::results::{FolderError, Staging};

/// Why a sweep as a whole cannot go on. The failure of one cell is a [`CellError`].
#[derive(Debug, thiserror::Error)]
pub enum SweepError {
    /// There is nothing to sweep.
    #[error(
        "the config has no [sweep] table; add one, such as \"budget.ratio\" = [1, 2, 5], \
         or use `strsaga run`"
    )]
    NoGrid,
    /// One cell's config is invalid.
    #[error("{error} (in the cell {cell})")]
    Config { cell: String, error: ConfigError },
    /// Standard input would be needed twice.
    #[error("standard input can be read only once, and this sweep needs it again; use a file")]
    Stdin,
    /// The sweep's folder cannot be written.
    #[error(transparent)]
    Folder(#[from] FolderError),
}

/// Runs the cells that `dir` lacks, on rayon's global pool, and saves the table of all that
/// are finished. It draws nothing. Cells that failed are listed in the outcome.
pub fn run(document: Document, dir: &Path) -> Result<Outcome, SweepError> {
    let sweep = Sweep::new(document)?;
    Staging::check(dir)?;
    let outcome = sweep.run(dir, &Options::default());
    if !outcome.table.cells.is_empty() {
        save(&outcome.table, dir)?;
    }
    Ok(outcome)
}
