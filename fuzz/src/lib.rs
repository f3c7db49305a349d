//! What the fuzz targets share.

use std::io::Write;

use strsaga::data::{self, Dataset, Description, Request, Source};
use strsaga::Objective;
use strsaga::experiment::config::Document;
use tempfile::NamedTempFile;

pub fn file(bytes: &[u8]) -> NamedTempFile {
    let mut file = NamedTempFile::new().unwrap();
    file.write_all(bytes).unwrap();
    file
}

/// Loads the bytes, and checks what the numeric kernels rely on.
pub fn load(bytes: &[u8], objective: Objective, prepared: bool) -> Result<Dataset, String> {
    let file = file(bytes);
    let source = Source::File(file.path().into());
    let request = Request { unit_rows: prepared, intercept: prepared, ..Request::new(source, objective) };
    let dataset = data::load(&request, &|_, _| {}).map_err(|error| error.to_string())?;
    for row in dataset.rows.view().iter() {
        assert!(row.label().is_finite() && row.squared_norm().is_finite());
        assert!(row.columns().is_sorted_by(|left, right| left < right));
        assert!(row.entries().all(|(column, _)| column < row.features()));
    }
    Ok(dataset)
}

/// Takes a config as far as it goes without data.
pub fn plan(document: &Document) -> Result<(), String> {
    let config = document.config().map_err(|error| error.to_string())?;
    config.resolved();
    let data = Description { rows: 1000, features: 10, nonzeros: 5000, ..Description::default() };
    config.plan(&data).map(drop).map_err(|error| error.to_string())
}
