//! Where each cell of a sweep stands.

use std::sync::Arc;

use super::Table;
use crate::runner::Cost;
use crate::runner::JobError;
use crate::store::FolderError;

/// The state of the cells that were looked at, each list in order of number.
#[derive(Debug)]
pub struct Outcome {
    /// The finished cells.
    pub table: Table,
    /// How many of those were computed just now.
    pub computed: usize,
    /// The cells that have yet to run. Only a survey leaves any.
    pub pending: Vec<Pending>,
    /// The cells that failed, by number. Those that share a cause share its `Arc`.
    pub failed: Vec<(usize, Arc<CellError>)>,
}

/// A cell that has yet to run.
#[derive(Debug)]
pub struct Pending {
    /// Its number.
    pub cell: usize,
    /// What it takes if it shares nothing.
    pub cost: Cost,
}

/// Why one cell has no results.
#[derive(Debug, thiserror::Error)]
pub enum CellError {
    /// It could not start.
    #[error(transparent)]
    Job(#[from] JobError),
    /// Its folder could not be written.
    #[error(transparent)]
    Folder(#[from] FolderError),
    /// There was no room for the threads.
    #[error("cannot start threads: {0}; use fewer")]
    Threads(Arc<rayon::ThreadPoolBuildError>),
    /// Its figures could not be drawn.
    #[error(transparent)]
    Figures(Box<dyn std::error::Error + Send + Sync>),
}
