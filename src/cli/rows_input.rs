//! The argument that names a stream of rows.

use std::path::{Path, PathBuf};

use clap::Args;
use strsaga::data::{DataError, RowReader};

#[derive(Args, Clone)]
pub struct RowsInput {
    /// LIBSVM rows, plain or compressed: a file, a named pipe, or - for standard input
    #[arg(default_value = "-")]
    file: PathBuf,
}

impl RowsInput {
    /// `None` for standard input.
    pub fn path(&self) -> Option<&Path> {
        Some(&*self.file).filter(|&path| path != "-")
    }

    pub fn name(&self) -> String {
        self.path().map_or("standard input".into(), |path| path.display().to_string())
    }

    /// Waits for the first byte.
    pub fn open(&self) -> Result<RowReader, DataError> {
        self.path().map_or_else(RowReader::stdin, RowReader::open)
    }
}
