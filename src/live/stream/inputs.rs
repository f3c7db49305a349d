//! The files and pipes that rows come from.

use std::path::{Path, PathBuf};

use super::batch::Batch;
use crate::data::{Columns, DataError, RowReader};

/// Where rows come from: LIBSVM text or tables, plain or compressed.
#[derive(Clone, Debug, Default)]
pub struct Inputs {
    /// Files or named pipes, which are read in turn. `-` is standard input.
    pub paths: Vec<PathBuf>,
    /// The choice of a table's columns.
    pub columns: Columns,
}

impl Inputs {
    /// What messages call them.
    pub(super) fn name(&self) -> String {
        Vec::from_iter(self.paths.iter().map(|path| name(path))).join(" + ")
    }

    pub(super) fn name_of(&self, batch: &Batch) -> String {
        name(&self.paths[batch.input])
    }

    /// Whether they can be read twice.
    pub(super) fn are_files(&self) -> bool {
        self.paths.iter().all(|path| path != "-" && path.is_file())
    }

    /// Finds a wrong path before the inputs ahead of it are read.
    pub(super) fn check(&self) -> Result<(), DataError> {
        let mut wrong = self.paths.iter().filter(|it| *it != "-" && (!it.exists() || it.is_dir()));
        wrong.try_for_each(|path| RowReader::open(path).map(drop))
    }
}

fn name(path: &Path) -> String {
    if path == "-" { "standard input".into() } else { path.display().to_string() }
}
