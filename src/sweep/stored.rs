//! `sweep.csv`, which holds a sweep's numbers, and `sweep.json`, which says what they are of.

use std::collections::HashSet;
use std::fs::File;
use std::io;
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::{Cell, Table};
use crate::results::{
    AlgorithmRecord, Measure, Quartiles, Results, Scoreboard, Scorecard, spread_fields,
    spread_names,
};
use crate::store::{self, FolderError, Layout, Staging, Stored};

pub(super) const CELLS: &str = "cells";
const TABLE: &str = Layout::SWEEP.tables[0];

/// How many measures stand before the details. Later ones follow, so that no column ever moves.
const EARLY_MEASURES: usize = 5;
const DETAILS: [&str; 7] =
    ["step_size", "tuned", "kind", "diverged", "certified", "cell", "folder"];
/// The columns of a paired ratio.
pub(crate) const PAIRED: [&str; 5] = ["ratio", "ratio_low", "ratio_high", "wins", "standing"];

#[derive(Serialize, Deserialize)]
struct Record<T> {
    /// The rows of `sweep.csv`.
    rows: usize,
    #[serde(flatten)]
    table: T,
}

/// The columns that are read back by their own names.
#[derive(Deserialize)]
struct Details {
    algorithm: String,
    step_size: Option<f64>,
    tuned: bool,
    kind: Option<String>,
    diverged: usize,
    cell: usize,
    folder: String,
}

impl Stored for Table {
    const LAYOUT: &Layout = &Layout::SWEEP;

    /// The medians and quartiles need no cell's folder. The scores of each repeat, and so all
    /// paired ratios, come from the folders that are there.
    fn load(dir: &Path) -> Result<Self, FolderError> {
        let Record::<Self> { rows, mut table } = Self::LAYOUT.read_record(dir)?;
        let count = table.cell_count();
        if table.cells.is_empty() || table.cells.iter().any(|cell| cell.number >= count) {
            return Err(FolderError::damaged(
                &dir.join(Self::LAYOUT.record),
                "its cells are not in its grid",
            ));
        }
        if store::read_table(&dir.join(TABLE), |file| read_rows(file, &mut table))? != rows {
            return Err(FolderError::damaged(
                &dir.join(TABLE),
                "its rows are not those in sweep.json",
            ));
        }
        table.cells = crate::parallel::map(&table.cells, |cell| {
            let results = Results::load(&dir.join(&cell.folder));
            results
                .map_or_else(|_| cell.clone(), |it| Cell::of(cell.number, cell.folder.clone(), &it))
        });
        Ok(table)
    }

    fn write(&self, staging: &Staging) -> Result<(), FolderError> {
        let rows = self.cells.iter().map(|cell| cell.board.cards.len()).sum();
        staging.write_record(&Record { rows, table: self })?;
        staging.write(TABLE, |file| write_rows(file, self))
    }

    /// It does if it has all the earlier cells.
    fn supersedes(&self, dir: &Path) -> bool {
        let folders: HashSet<&String> = self.cells.iter().map(|cell| &cell.folder).collect();
        let included =
            |earlier: Self| earlier.cells.iter().all(|cell| folders.contains(&cell.folder));
        Self::LAYOUT.read_record(dir).is_ok_and(included)
    }
}

/// Whether the folder `run` holds a cell of the sweep in `dir`, or of an earlier grid there.
pub(crate) fn is_cell_of(dir: &Path, run: &Path) -> bool {
    run.starts_with(dir.join(CELLS))
}

/// The fields of [`PAIRED`].
pub(crate) fn paired_fields(paired: Option<crate::results::Paired>) -> impl Serialize {
    let ends = [0, 1].map(|end| paired.map(|it| it.interval[end]));
    (paired.and_then(|it| it.ratio), ends, paired.map(|it| it.wins), paired.map(|it| it.standing))
}

fn write_rows(file: &File, table: &Table) -> io::Result<()> {
    let mut writer = csv::WriterBuilder::new().has_headers(false).from_writer(file);
    let keys: Vec<&str> = table.axes.iter().map(|axis| axis.key.as_str()).collect();
    let names = Measure::ALL.map(|measure| spread_names(measure.name()));
    let (early, late) = names.split_at(EARLY_MEASURES);
    writer.serialize((keys, "algorithm", early, DETAILS, "versus", PAIRED, late))?;
    for cell @ Cell { board, .. } in &table.cells {
        let values: Vec<&str> = table.values(cell).map(|(_, value)| value).collect();
        let versus = board.yardstick().map(|card| &card.algorithm.label);
        for card in &board.cards {
            let AlgorithmRecord { label, kind, step_size, tuned, .. } = &card.algorithm;
            let spreads = card.spreads.map(spread_fields);
            let (early, late) = spreads.split_at(EARLY_MEASURES);
            let details = (
                step_size,
                tuned,
                kind,
                card.diverged,
                board.reference.certified,
                cell.number,
                &cell.folder,
            );
            writer.serialize((
                &values,
                label,
                early,
                details,
                versus,
                paired_fields(board.ratio(card)),
                late,
            ))?;
        }
    }
    writer.flush()
}

/// Gives the cells their scorecards, and returns how many found their cell.
fn read_rows(file: File, table: &mut Table) -> io::Result<usize> {
    let mut reader = csv::Reader::from_reader(file);
    let header = reader.headers()?.clone();
    let mut found = 0;
    for row in reader.records() {
        let row = row?;
        let number = |name: &String| {
            let field = header.iter().position(|it| it == name).map(|column| &row[column]);
            field
                .filter(|it| !it.is_empty())
                .map(str::parse::<f64>)
                .transpose()
                .map_err(io::Error::other)
        };
        let mut spreads = [None; Measure::ALL.len()];
        for (spread, measure) in spreads.iter_mut().zip(Measure::ALL) {
            let [median, lower, upper] = spread_names(measure.name()).each_ref().map(number);
            *spread = median?.zip(lower?.zip(upper?)).map(|(median, (lower, upper))| Quartiles {
                lower,
                median,
                upper,
            });
        }
        let Details { algorithm: label, step_size, tuned, kind, diverged, cell, folder } =
            row.deserialize(Some(&header))?;
        let index = table.cells.binary_search_by_key(&cell, |cell: &Cell| cell.number).ok();
        if let Some(index) = index.filter(|&index| table.cells[index].folder == folder) {
            let algorithm = AlgorithmRecord { label, kind, step_size, tuned, ..Default::default() };
            let Scoreboard { cards, .. } = &mut table.cells[index].board;
            cards.push(Scorecard { algorithm, diverged, spreads, repeats: Vec::new() });
            found += 1;
        }
    }
    Ok(found)
}
