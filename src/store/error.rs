//! What can go wrong with a results folder.

use std::io;
use std::path::{Path, PathBuf};

use crate::output::OutputError;

/// A results folder cannot be read or written.
#[derive(Debug, thiserror::Error)]
pub enum FolderError {
    /// A file or folder cannot be read.
    #[error("cannot read {}: {error}", path.display())]
    Read { path: PathBuf, error: io::Error },
    /// A file or folder cannot be written.
    #[error("cannot write {}: {error}; fix that, or choose another folder", path.display())]
    Write { path: PathBuf, error: io::Error },
    /// Something is in the way of the results.
    #[error(transparent)]
    Output(#[from] OutputError),
    /// A table is too large to load.
    #[error("{} does not fit in the memory available; allow more memory", .0.display())]
    Memory(PathBuf),
    /// A file is not as strsaga wrote it.
    #[error("{} is damaged: {reason}; run the experiment again", path.display())]
    Damaged { path: PathBuf, reason: String },
    /// A later release wrote it.
    #[error(
        "{} has format version {version}, and this strsaga reads up to {known}; \
         upgrade strsaga",
        path.display()
    )]
    Newer { path: PathBuf, version: u64, known: u32 },
}

impl FolderError {
    pub(crate) fn reading(path: &Path) -> impl Fn(io::Error) -> Self {
        move |error| Self::Read { path: path.into(), error }
    }

    pub(crate) fn writing(path: &Path) -> impl Fn(io::Error) -> Self {
        move |error| Self::Write { path: path.into(), error }
    }

    pub(crate) fn damaged(path: &Path, reason: impl ToString) -> Self {
        Self::Damaged { path: path.into(), reason: reason.to_string() }
    }
}
