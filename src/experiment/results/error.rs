//! What can go wrong with a results folder.

use std::io;
use std::path::{Path, PathBuf};

use super::FORMAT_VERSION;

/// A results folder cannot be read or written.
#[derive(Debug, thiserror::Error)]
pub enum FolderError {
    /// A file or folder cannot be read.
    #[error("cannot read {}: {error}", path.display())]
    Read { path: PathBuf, error: io::Error },
    /// A file or folder cannot be written.
    #[error("cannot write {}: {error}; fix that, or choose another --out", path.display())]
    Write { path: PathBuf, error: io::Error },
    /// A file is not as strsaga wrote it.
    #[error("{} is damaged: {reason}; run the experiment again", path.display())]
    Damaged { path: PathBuf, reason: String },
    /// A later release wrote it.
    #[error(
        "{} has format version {version}, and this strsaga reads up to {FORMAT_VERSION}; \
         upgrade strsaga",
        path.display()
    )]
    Newer { path: PathBuf, version: u64 },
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
