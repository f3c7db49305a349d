//! `sweep.csv`, which holds a sweep's numbers, and `sweep.json`, which says what they are of.

use std::collections::HashSet;
use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::{Cell, Table};
use crate::experiment::results::folder::{SWEEP_RECORD, SWEEP_TABLE, find_folders_with};
use crate::experiment::results::store::{read_record, write_record};
use crate::experiment::results::tables::{spread_fields, spread_names};
use crate::experiment::results::{
    AlgorithmRecord, FORMAT_VERSION, FolderError, Quartiles, Scorecard, Staging,
};

pub(super) const CELLS: &str = "cells";

const MEASURES: [&str; 5] =
    ["late_suboptimality", "final_suboptimality", "test_loss", "test_error", "sample_ratio"];
const DETAILS: [&str; 7] =
    ["step_size", "tuned", "kind", "diverged", "certified", "cell", "folder"];

type Spreads = [[Option<f64>; 3]; MEASURES.len()];
type Details = (f64, bool, Option<String>, usize, bool, usize, String);

#[derive(Serialize, Deserialize)]
struct Record<T> {
    format_version: u32,
    /// The rows of `sweep.csv`.
    rows: usize,
    #[serde(flatten)]
    table: T,
}

/// Writes a sweep's tables to `dir`, in place of any that had no other cells.
///
/// Other results move to a new subfolder, which is returned.
pub fn save(table: &Table, dir: &Path) -> Result<Option<PathBuf>, FolderError> {
    stage(table, dir)?.commit()
}

/// The first half of [`save`], after which figures can be added.
pub fn stage(table: &Table, dir: &Path) -> Result<Staging, FolderError> {
    let folders: HashSet<&String> = table.cells.iter().map(|cell| &cell.folder).collect();
    let included = |earlier: Table| earlier.cells.iter().all(|cell| folders.contains(&cell.folder));
    let staging = Staging::begin(dir, || read_record(&dir.join(SWEEP_RECORD)).is_ok_and(included))?;
    let rows = table.cells.iter().map(|cell| cell.scorecards.len()).sum();
    write_record(&staging, SWEEP_RECORD, &Record { format_version: FORMAT_VERSION, rows, table })?;
    staging.write(SWEEP_TABLE, |file| write_rows(file, table))?;
    Ok(staging)
}

/// Reads the table of the sweep in `dir`. The cells' own folders are not needed.
pub fn load(dir: &Path) -> Result<Table, FolderError> {
    let Record::<Table> { rows, mut table, .. } = read_record(&dir.join(SWEEP_RECORD))?;
    let count = table.cell_count();
    if table.cells.is_empty() || table.cells.iter().any(|cell| cell.number >= count) {
        return Err(FolderError::damaged(&dir.join(SWEEP_RECORD), "its cells are not in its grid"));
    }
    let path = dir.join(SWEEP_TABLE);
    let file = File::open(&path).map_err(FolderError::reading(&path))?;
    match read_rows(file, &mut table) {
        Ok(found) if found == rows => Ok(table),
        Ok(_) => Err(FolderError::damaged(&path, "its rows are not those in sweep.json")),
        Err(error) => Err(FolderError::damaged(&path, error)),
    }
}

/// Every sweep folder at or below `dir`, in order of name.
pub fn find_sweeps(dir: &Path) -> Result<Vec<PathBuf>, FolderError> {
    find_folders_with(SWEEP_RECORD, dir)
}

/// Whether the folder `run` holds a cell of the sweep in `dir`, or of an earlier grid there.
pub fn is_cell_of(dir: &Path, run: &Path) -> bool {
    run.starts_with(dir.join(CELLS))
}

fn header(table: &Table) -> Vec<String> {
    let keys = table.axes.iter().map(|axis| axis.key.clone()).chain(["algorithm".into()]);
    keys.chain(MEASURES.into_iter().flat_map(spread_names)).chain(DETAILS.map(Into::into)).collect()
}

fn write_rows(file: &File, table: &Table) -> io::Result<()> {
    let mut writer = csv::WriterBuilder::new().has_headers(false).from_writer(file);
    writer.write_record(header(table))?;
    for cell in &table.cells {
        let values: Vec<&str> = table.values(cell).map(|(_, value)| value).collect();
        for card in &cell.scorecards {
            let AlgorithmRecord { label, kind, step_size, tuned } = &card.algorithm;
            let spreads: Spreads = [
                card.late_suboptimality,
                card.final_suboptimality,
                card.test_loss,
                card.test_error,
                card.sample_ratio,
            ]
            .map(spread_fields);
            let (certified, folder) = (cell.reference.certified, cell.folder.clone());
            let details: Details =
                (*step_size, *tuned, kind.clone(), card.diverged, certified, cell.number, folder);
            writer.serialize((&values, label, spreads, details))?;
        }
    }
    writer.flush()
}

/// Gives the cells their scorecards, and returns how many found their cell.
fn read_rows(file: File, table: &mut Table) -> io::Result<usize> {
    let mut reader = csv::Reader::from_reader(file);
    if *reader.headers()? != header(table) {
        return Err(io::Error::other("its columns are not those that were written"));
    }
    let mut found = 0;
    for row in reader.records() {
        let scores: csv::StringRecord = row?.iter().skip(table.axes.len()).collect();
        let (label, spreads, details): (String, Spreads, Details) = scores.deserialize(None)?;
        let (step_size, tuned, kind, diverged, _, number, folder) = details;
        let [late_suboptimality, final_suboptimality, test_loss, test_error, sample_ratio] =
            spreads.map(|[median, lower, upper]| {
                Some(Quartiles { lower: lower?, median: median?, upper: upper? })
            });
        let index = table.cells.binary_search_by_key(&number, |cell: &Cell| cell.number).ok();
        if let Some(index) = index.filter(|&index| table.cells[index].folder == folder) {
            table.cells[index].scorecards.push(Scorecard {
                algorithm: AlgorithmRecord { label, kind, step_size, tuned },
                late_suboptimality,
                final_suboptimality,
                test_loss,
                test_error,
                sample_ratio,
                diverged,
            });
            found += 1;
        }
    }
    Ok(found)
}
