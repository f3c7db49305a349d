//! What can stop a whole sweep.

use crate::config::ConfigError;
use crate::store::FolderError;

/// Why a sweep as a whole cannot go on. The failure of one cell is a [`CellError`](super::CellError).
#[derive(Debug, thiserror::Error)]
pub enum SweepError {
    /// There is nothing to sweep.
    #[error(
        "the config has no [sweep] table; add one, such as \"budget.ratio\" = [1, 2, 5], \
         or run it as one experiment"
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
