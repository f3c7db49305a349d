//! Writing figures and reports, and what can go wrong with them.

use std::path::PathBuf;

use super::chart::ChartError;
use crate::output::{Output, OutputError};
use crate::store::{FolderError, is_signed};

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
    #[error("no results in or below {}; give the folder that `strsaga run` wrote", .0.display())]
    NoResults(PathBuf),
    /// The results cannot be read or saved.
    #[error(transparent)]
    Folder(#[from] FolderError),
    /// A figure's or a report's place is taken by someone else's file.
    #[error("{} was not drawn by strsaga; move it away, then run `strsaga plot`", .0.display())]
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

/// Writes atomically, and replaces only what strsaga drew.
pub(super) fn write_file(path: PathBuf, content: &[u8]) -> Result<PathBuf, ReportError> {
    if path.is_file() && !is_signed(&path) {
        return Err(ReportError::ForeignFile(path));
    }
    Output::at(&path)?.write(|out| out.write_all(content))?;
    Ok(path)
}
