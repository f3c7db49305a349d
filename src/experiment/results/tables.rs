//! `curves.csv` and `summary.csv`. Floats are written in the shortest form that reads back exactly.

use std::fs::File;
use std::io;
use std::path::Path;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{CurveRow, FolderError, Quartiles, Results, RunRecord};

const SUMMARY_MEASURES: [&str; 5] =
    ["arrived", "suboptimality", "test_loss", "test_error", "sample_ratio"];

/// Writes rows under a header of their fields' names.
pub(crate) fn write_rows(file: &File, rows: &[impl Serialize]) -> io::Result<()> {
    let mut writer = csv::Writer::from_writer(file);
    rows.iter().try_for_each(|row| writer.serialize(row))?;
    writer.flush()
}

/// Reads what [`write_rows`] wrote.
pub(crate) fn read_rows<T: DeserializeOwned>(path: &Path) -> Result<Vec<T>, FolderError> {
    let file = File::open(path).map_err(FolderError::reading(path))?;
    let rows: csv::Result<Vec<T>> = csv::Reader::from_reader(file).deserialize().collect();
    rows.map_err(|error| FolderError::damaged(path, error))
}

pub(super) fn write_summary(file: &File, results: &Results) -> io::Result<()> {
    let mut writer = csv::WriterBuilder::new().has_headers(false).from_writer(file);
    writer.serialize(("time", "algorithm", SUMMARY_MEASURES.map(spread_names), "diverged"))?;
    for time in 1..=results.record.setting.ticks {
        for (index, algorithm) in results.record.algorithms.iter().enumerate() {
            let row = results.summary(time, index);
            let measures =
                [row.arrived, row.suboptimality, row.test_loss, row.test_error, row.sample_ratio];
            writer.serialize((
                time,
                &algorithm.label,
                measures.map(spread_fields),
                row.diverged,
            ))?;
        }
    }
    writer.flush()
}

/// The columns of one measurement: its median under its own name, then its quartiles.
pub(crate) fn spread_names(measure: &str) -> [String; 3] {
    ["", "_q1", "_q3"].map(|suffix| format!("{measure}{suffix}"))
}

pub(crate) fn spread_fields(spread: Option<Quartiles>) -> [Option<f64>; 3] {
    spread.map_or([None; 3], |spread| [spread.median, spread.lower, spread.upper].map(Some))
}

/// Reads exactly the rows that `record` promises, in their order.
pub(super) fn read_curves(path: &Path, record: &RunRecord) -> Result<Vec<CurveRow>, FolderError> {
    let rows: Vec<CurveRow> = read_rows(path)?;
    let (ticks, algorithms) = (record.setting.ticks, record.algorithms.len());
    let expected = record.setting.repeats.saturating_mul(ticks).saturating_mul(algorithms);
    if rows.len() != expected || rows.is_empty() {
        let reason = format!("it has {} rows, and run.json describes {expected}", rows.len());
        return Err(FolderError::damaged(path, reason));
    }
    for (index, row) in rows.iter().enumerate() {
        let (repeat, time) = (index / algorithms / ticks, index / algorithms % ticks + 1);
        let label = record.algorithms[index % algorithms].label.as_str();
        if (row.repeat, row.time, &*row.algorithm) != (repeat, time, label) {
            let line = index + 2;
            let reason = format!("line {line} should be repeat {repeat}, time {time}, {label}");
            return Err(FolderError::damaged(path, reason));
        }
    }
    Ok(rows)
}
