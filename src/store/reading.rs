//! Reading the files of a folder in which anything may lie.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::Path;

use super::FolderError;
use crate::data::available_memory;

/// Stands near the start of every figure and report, to tell them from a user's own.
pub(crate) const SIGNATURE: &str = "drawn by strsaga";

/// A table takes up to this many times its file's size in memory, with its figures.
pub(crate) const MEMORY_PER_BYTE: u64 = 6;

/// Has a table read, unless it would not fit in memory.
pub(crate) fn read_table<T>(
    path: &Path,
    read: impl FnOnce(File) -> io::Result<T>,
) -> Result<T, FolderError> {
    let file = open_regular(path).map_err(FolderError::reading(path))?;
    let bytes = file.metadata().map_err(FolderError::reading(path))?.len();
    if bytes > 1 << 20 && bytes * MEMORY_PER_BYTE > available_memory() {
        return Err(FolderError::Memory(path.into()));
    }
    read(file).map_err(|error| FolderError::damaged(path, error))
}

/// Whether strsaga drew this file.
pub(crate) fn is_signed(path: &Path) -> bool {
    let mut start = Vec::new();
    let read = open_regular(path).and_then(|file| file.take(1024).read_to_end(&mut start));
    read.is_ok() && String::from_utf8_lossy(&start).contains(SIGNATURE)
}

/// Opening a named pipe would wait for ever.
pub(super) fn open_regular(path: &Path) -> io::Result<File> {
    if path.metadata()?.is_file() {
        File::open(path)
    } else {
        Err(io::Error::other("it is not a file"))
    }
}

pub(super) fn names_in(dir: &Path) -> Result<Vec<String>, FolderError> {
    let name = |entry: fs::DirEntry| entry.file_name().to_string_lossy().into_owned();
    let mut names: Vec<String> = fs::read_dir(dir)
        .and_then(|entries| entries.map(|entry| entry.map(name)).collect())
        .map_err(FolderError::reading(dir))?;
    names.sort();
    Ok(names)
}
