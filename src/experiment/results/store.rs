//! Saving a run to its folder, and loading it again.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::folder::{CURVES, RUN_RECORD, SUMMARY};
use super::{FORMAT_VERSION, FolderError, Results, RunRecord, Staging, tables};
use crate::data::Description;

/// Writes a run's tables and record to `dir`, in place of an earlier run of the same experiment.
///
/// Results of any other experiment move to a new subfolder, which is returned. Files that are not
/// results stay where they are.
pub fn save(results: &Results, dir: &Path) -> Result<Option<PathBuf>, FolderError> {
    stage(results, dir)?.commit()
}

/// The first half of [`save`], after which figures can be added.
pub fn stage(results: &Results, dir: &Path) -> Result<Staging, FolderError> {
    let identity = results.record.identity();
    let same = |earlier: RunRecord| earlier.identity() == identity;
    let staging = Staging::begin(dir, || read_record(&dir.join(RUN_RECORD)).is_ok_and(same))?;
    write_record(&staging, RUN_RECORD, &results.record)?;
    staging.write(CURVES, |file| tables::write_rows(file, &results.curves))?;
    staging.write(SUMMARY, |file| tables::write_summary(file, results))?;
    Ok(staging)
}

/// Reads the run in `dir`, and checks that it is whole.
pub fn load(dir: &Path) -> Result<Results, FolderError> {
    let record = read_record(&dir.join(RUN_RECORD))?;
    let curves = tables::read_curves(&dir.join(CURVES), &record)?;
    Ok(Results { record, curves })
}

impl RunRecord {
    pub(crate) fn identity(&self) -> Value {
        identity(&self.config, &self.data, &self.program_version)
    }
}

/// All that decides a run's numbers. The data counts by its content, wherever it was read from.
pub(crate) fn identity(config: &Value, data: &Description, program_version: &str) -> Value {
    let mut config = config.clone();
    if let Some(source) = config.get_mut("data").and_then(Value::as_object_mut) {
        source.retain(|key, _| !["path", "name", "test_path"].contains(&key.as_str()));
    }
    serde_json::json!([config, data, program_version])
}

pub(crate) fn write_record(
    staging: &Staging,
    name: &str,
    record: &impl Serialize,
) -> Result<(), FolderError> {
    staging.write(name, |mut file| writeln!(file, "{}", serde_json::to_string_pretty(record)?))
}

/// Reads a JSON file that has a `format_version`.
pub(crate) fn read_record<T: DeserializeOwned>(path: &Path) -> Result<T, FolderError> {
    let text = fs::read_to_string(path).map_err(FolderError::reading(path))?;
    let damaged = |error| FolderError::damaged(path, error);
    let record: Value = serde_json::from_str(&text).map_err(damaged)?;
    match record["format_version"].as_u64() {
        Some(version) if version > FORMAT_VERSION.into() => {
            Err(FolderError::Newer { path: path.into(), version })
        }
        _ => serde_json::from_value(record).map_err(damaged),
    }
}
