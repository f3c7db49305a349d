//! What the fuzz targets share.

#[path = "../../tests/suite/data/invariants.rs"]
pub mod invariants;

use std::io::Write;
use std::sync::LazyLock;

use strsaga::Objective;
use strsaga::data::{Dataset, Preparation, Rows};
use strsaga::experiment::Job;
use strsaga::experiment::config::Document;
use tempfile::NamedTempFile;

pub fn file(bytes: &[u8]) -> NamedTempFile {
    let mut file = NamedTempFile::new().unwrap();
    file.write_all(bytes).unwrap();
    file
}

/// Takes a config as far as it goes without running it.
pub fn plan(document: &Document) -> Result<(), String> {
    static DATA: LazyLock<Dataset> = LazyLock::new(|| {
        let mut rows = Rows::default();
        (0..1000).for_each(|row| rows.push((row % 2).into(), [(row % 10, 1.0)]));
        Dataset::from_rows(rows, &Preparation::new(Objective::Logistic)).unwrap()
    });
    let config = document.config().map_err(|error| error.to_string())?;
    config.resolved();
    Job::new(&config, &DATA).map(drop).map_err(|error| error.to_string())
}
