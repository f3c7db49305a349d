//! What can go wrong with a figure, a table or a report.

use std::path::PathBuf;

use super::chart::ChartError;
use crate::output::OutputError;
use crate::store::FolderError;

/// Why a figure or a report could not be made.
#[derive(Debug, thiserror::Error)]
pub enum ReportError {
    /// A repeat was asked for that the run does not have.
    #[error("there is no repeat {repeat}: the run has {repeats}, numbered from 0")]
    NoSuchRepeat {
        /// The one asked for.
        repeat: usize,
        /// How many there are.
        repeats: usize,
    },
    /// There is nothing to draw.
    #[error("no results in or below {}; give the folder of a run or a sweep", .0.display())]
    NoResults(PathBuf),
    /// The results cannot be read or saved.
    #[error(transparent)]
    Folder(#[from] FolderError),
    /// A figure's or a report's place is taken by someone else's file.
    #[error("{} was not drawn by strsaga; move it away, then draw the results again", .0.display())]
    ForeignFile(PathBuf),
    /// A file could not be written.
    #[error(transparent)]
    Output(#[from] OutputError),
    /// A figure could not be laid out or encoded.
    #[error(transparent)]
    Chart(#[from] ChartError),
    /// What was asked for does not suit the results.
    #[error("{0}")]
    Unsuitable(String),
    /// No thread could be started.
    #[error("cannot start threads: {0}; allow more memory")]
    Threads(#[from] rayon::ThreadPoolBuildError),
    /// The HTML template failed.
    #[error("cannot fill in the report: {0}")]
    Template(#[from] minijinja::Error),
}
