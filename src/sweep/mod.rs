//! Sweeps: one experiment for each combination of the `[sweep]` lists.
//!
//! A cell's folder is named after all that decides its numbers, so the folders themselves are the
//! only record of progress. That is what lets a sweep resume, grow and be split between machines.

mod batch;
mod error;
mod execute;
mod grid;
mod outcome;
mod shard;
pub mod slurm;
mod stored;
mod table;

use std::path::Path;

pub use error::SweepError;
pub use execute::Options;
pub use grid::Sweep;
pub use outcome::{CellError, Outcome, Pending};
pub use shard::{Shard, ShardError};
pub use table::{Axis, Cell, Table};

pub(crate) use batch::Common;
pub(crate) use stored::{PAIRED, is_cell_of, paired_fields};

use crate::config::Document;
use crate::store::{FolderError, Stored};

/// Runs the cells that `dir` lacks, on as many threads as the current rayon pool has, and saves the table of all that
/// are finished. It draws nothing. Cells that failed are listed in the outcome.
pub fn run(document: Document, dir: &Path) -> Result<Outcome, SweepError> {
    let sweep = Sweep::new(document)?;
    Table::check_folder(dir, &sweep.inputs)?;
    let outcome = sweep.run(dir, &Options::default());
    if !outcome.table.cells.is_empty() {
        outcome.table.save(dir, None)?;
    }
    Ok(outcome)
}

/// Reads the table of the sweep in `dir`.
pub fn load(dir: &Path) -> Result<Table, FolderError> {
    Table::load(dir)
}
