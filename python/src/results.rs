//! What a run or a sweep found: its tables, figures and folders.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use pyo3::exceptions::PyKeyError;
use pyo3::prelude::*;
use serde_json::{Value, json};
use strsaga::experiment::results::{Check, Measure, Results, Scoreboard, Verdict};
use strsaga::experiment::store::Stored;
use strsaga::experiment::sweep::Table;
use strsaga::output::Output;
use strsaga::report::chart::{Drawing, Format};
use strsaga::report::{self, Illustrated};

use crate::error::{self, invalid};
use crate::work;

/// Returns the subfolder that other results were moved to.
pub fn save(results: &impl Illustrated, dir: &Path, figures: bool) -> PyResult<Option<PathBuf>> {
    let saved = match figures {
        true => results.publish(dir).map_err(error::system)?,
        false => results.save(dir, None).map_err(error::of_folder)?,
    };
    let undrawn = |cause| Err(error::system(format!("{cause}; the tables are saved")));
    saved.undrawn.map_or(Ok(saved.earlier), undrawn)
}

/// The CSV files of its folder, by their stems, so that a DataFrame has just their content.
fn tables(results: &impl Stored) -> PyResult<HashMap<String, Vec<u8>>> {
    let (dir, mut tables) = (tempfile::tempdir()?, HashMap::new());
    results.save(dir.path(), None).map_err(error::of_folder)?;
    for entry in fs::read_dir(dir.path())? {
        let entry = entry?;
        if let Some(stem) = entry.file_name().to_string_lossy().strip_suffix(".csv") {
            tables.insert(stem.into(), fs::read(entry.path())?);
        }
    }
    Ok(tables)
}

fn figure_names(results: &impl Illustrated) -> Vec<String> {
    results.figures().into_iter().map(|(name, _)| name).collect()
}

/// The one of this name, or else the first.
fn figure(results: &impl Illustrated, name: Option<&str>) -> PyResult<Figure> {
    let found = results.figures().into_iter().find(|it| name.is_none_or(|name| it.0 == name));
    let (_, figure) = found.ok_or_else(|| {
        let names = figure_names(results).join(", ");
        PyKeyError::new_err(format!("there is no such figure; these results have: {names}"))
    })?;
    figure.draw().map(Figure).map_err(invalid)
}

fn judge(checks: &[Check], board: &Scoreboard) -> Vec<Verdict> {
    checks.iter().map(|check| check.judge(board)).collect()
}

/// Inputs are known by paths that stay right when the working folder changes.
fn absolute(paths: Vec<PathBuf>) -> Vec<PathBuf> {
    paths.into_iter().map(|path| std::path::absolute(&path).unwrap_or(path)).collect()
}

#[pyclass(frozen, module = "strsaga._native")]
pub struct Figure(Drawing);

#[pymethods]
impl Figure {
    fn svg(&self) -> String {
        self.0.svg()
    }

    fn png(&self, py: Python) -> PyResult<Vec<u8>> {
        py.detach(|| self.0.png()).map_err(invalid)
    }

    fn save(&self, py: Python, path: PathBuf) -> PyResult<()> {
        py.detach(|| {
            let bytes = Format::of(&path).and_then(|it| self.0.bytes(it)).map_err(invalid)?;
            let written = Output::at(&path).and_then(|it| it.write(|out| out.write_all(&bytes)));
            written.map_err(error::system)
        })
    }
}

#[pyclass(frozen, module = "strsaga._native")]
pub struct Run {
    results: Arc<Results>,
    checks: Vec<Check>,
    inputs: Vec<PathBuf>,
}

impl Run {
    pub fn new(results: Results, checks: &[Check], inputs: Vec<PathBuf>) -> Self {
        Self { results: results.into(), checks: checks.into(), inputs: absolute(inputs) }
    }
}

#[pymethods]
impl Run {
    #[staticmethod]
    fn load(py: Python, folder: PathBuf) -> PyResult<Self> {
        let results = py.detach(|| Results::load(&folder)).map_err(error::of_folder)?;
        Ok(Self::new(results, &[], Vec::new()))
    }

    fn save(&self, py: Python, folder: PathBuf, figures: bool) -> PyResult<Option<PathBuf>> {
        Results::check_folder(&folder, &self.inputs).map_err(error::of_folder)?;
        let results = self.results.clone();
        work::run(py, None, move |_| save(&*results, &folder, figures))
    }

    fn tables(&self, py: Python) -> PyResult<HashMap<String, Vec<u8>>> {
        py.detach(|| tables(&*self.results))
    }

    /// The record, scores and verdicts, as JSON.
    fn facts(&self) -> String {
        let (record, board) = (self.results.record(), self.results.scoreboard());
        let (scores, checks) = (board.cards_as_json(), judge(&self.checks, &board));
        json!({ "record": record, "scores": scores, "checks": checks }).to_string()
    }

    fn warnings(&self) -> Vec<String> {
        [self.results.record().data.doubts(), self.results.scoreboard().warnings()].concat()
    }

    /// The paired ratio, as JSON.
    fn ratio(&self, algorithm: &str, versus: &str, measure: Option<&str>) -> PyResult<String> {
        let board = self.results.scoreboard();
        let card = |label: &str| {
            let absent = || PyKeyError::new_err(format!("this run has no algorithm {label}"));
            board.card(label).ok_or_else(absent)
        };
        let measure = measure.map_or(Ok(Measure::lead(&board.setting)), str::parse);
        let paired = card(algorithm)?.over(card(versus)?, measure.map_err(invalid)?);
        Ok(json!(paired.ok_or_else(|| invalid("this run has no scores by that measure"))?)
            .to_string())
    }

    fn text(&self) -> String {
        format!("{}\n{}", self.results.title(), report::score_table(&self.results))
    }

    fn figure_names(&self, py: Python) -> Vec<String> {
        py.detach(|| figure_names(&*self.results))
    }

    fn figure(&self, py: Python, name: Option<&str>) -> PyResult<Figure> {
        py.detach(|| figure(&*self.results, name))
    }
}

#[pyclass(frozen, module = "strsaga._native")]
pub struct Sweep {
    table: Arc<Table>,
    folder: PathBuf,
    checks: Vec<Check>,
    inputs: Vec<PathBuf>,
    #[pyo3(get)]
    computed: usize,
}

impl Sweep {
    pub fn new(
        table: Table,
        folder: &Path,
        checks: &[Check],
        inputs: Vec<PathBuf>,
        computed: usize,
    ) -> Self {
        let folder = std::path::absolute(folder).unwrap_or(folder.into());
        Self {
            table: table.into(),
            folder,
            checks: checks.into(),
            inputs: absolute(inputs),
            computed,
        }
    }
}

#[pymethods]
impl Sweep {
    #[staticmethod]
    fn load(py: Python, folder: PathBuf) -> PyResult<Self> {
        work::run(py, None, move |_| {
            let table = Table::load(&folder).map_err(error::of_folder)?;
            Ok(Self::new(table, &folder, &[], Vec::new(), 0))
        })
    }

    /// Copies the cells too.
    fn save(&self, py: Python, folder: PathBuf, figures: bool) -> PyResult<Option<PathBuf>> {
        Table::check_folder(&folder, &self.inputs).map_err(error::of_folder)?;
        let (table, from) = (self.table.clone(), self.folder.clone());
        work::run(py, None, move |caller| {
            for cell in &table.cells {
                if caller.stop.is_requested() {
                    return Ok(None);
                }
                let results = Results::load(&from.join(&cell.folder)).map_err(error::of_folder)?;
                save(&results, &folder.join(&cell.folder), figures)?;
            }
            save(&*table, &folder, figures)
        })
    }

    fn tables(&self, py: Python) -> PyResult<HashMap<String, Vec<u8>>> {
        py.detach(|| tables(&*self.table))
    }

    /// The swept keys, and each cell's values and verdicts, as JSON.
    fn facts(&self) -> String {
        let cells = self.table.cells.iter().map(|cell| {
            let values = Value::from_iter(self.table.values(cell));
            json!({ "values": values, "checks": judge(&self.checks, &cell.board) })
        });
        let keys = Value::from_iter(self.table.axes.iter().map(|axis| &*axis.key));
        json!({ "keys": keys, "cells": Value::from_iter(cells) }).to_string()
    }

    fn warnings(&self) -> Vec<String> {
        let cells = self.table.cells.iter();
        cells.flat_map(|cell| [cell.data.doubts(), cell.board.warnings()]).flatten().collect()
    }

    fn runs(&self, py: Python) -> PyResult<Vec<Run>> {
        let run = |cell: &strsaga::experiment::sweep::Cell| {
            let results =
                Results::load(&self.folder.join(&cell.folder)).map_err(error::of_folder)?;
            Ok(Run::new(results, &self.checks, self.inputs.clone()))
        };
        py.detach(|| self.table.cells.iter().map(run).collect())
    }

    fn text(&self) -> String {
        let tables = report::sweep_scores(&self.table).into_iter().map(|it| it.to_string());
        Vec::from_iter([self.table.title()].into_iter().chain(tables)).join("\n")
    }

    fn figure_names(&self, py: Python) -> Vec<String> {
        py.detach(|| figure_names(&*self.table))
    }

    fn figure(&self, py: Python, name: Option<&str>) -> PyResult<Figure> {
        py.detach(|| figure(&*self.table, name))
    }
}
