//! Runs and sweeps.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Instant;

use numpy::PyReadonlyArray1;
use pyo3::exceptions::PyKeyboardInterrupt;
use pyo3::prelude::*;
use strsaga::data::{self, Given, Rows, Source};
use strsaga::experiment::Job;
use strsaga::experiment::config::{ConfigError, Document};
use strsaga::experiment::results::Results;
use strsaga::experiment::store::{Drawer, Stored};
use strsaga::experiment::sweep::{self, CellError, Options, Table};
use strsaga::report::Illustrated;

use crate::error::{self, invalid};
use crate::frame::{self, Column, Targets};
use crate::guest::Declaration;
use crate::matrix::{Matrix, View};
use crate::results::{self, Run, Sweep};
use crate::work::{self, Caller};

/// Rows that stand in for a config's own.
#[pyclass(frozen, module = "strsaga._native")]
pub struct Data(Source);

#[pymethods]
impl Data {
    #[staticmethod]
    fn of_table(py: Python, name: &str, columns: Vec<Column>) -> PyResult<Self> {
        let columns = frame::views(&columns)?;
        Ok(Self(Source::Memory(py.detach(|| Given::table(name, &columns)))))
    }

    #[staticmethod]
    fn of_matrix(
        py: Python,
        name: &str,
        x: Matrix,
        y: Column,
        weights: Option<PyReadonlyArray1<f64>>,
    ) -> PyResult<Self> {
        let x = x.view()?;
        let targets = Targets::new(&y, weights.as_ref(), x.rows())?;
        let matrix = py.detach(|| copy(x, targets))?;
        Ok(Self(Source::Memory(Given::matrix(name, matrix))))
    }
}

fn copy(x: View, targets: Targets) -> PyResult<data::Matrix> {
    x.check()?;
    if x.width() >= i32::MAX as usize {
        return Err(invalid("the matrix has 2³¹ columns or more; drop those that are empty"));
    }
    let (mut rows, mut entries) = (Rows::default(), Vec::new());
    for row in (0..x.rows()).filter(|&row| targets.weight(row) > 0.0) {
        x.append_row(row, 0, &mut entries);
        let entries = entries.drain(..).map(|(column, value)| (column as u32, value));
        rows.try_push(targets.labels.values[row], targets.weight(row), entries)
            .map_err(|cause| invalid(format!("in row {row}, {cause}")))?;
    }
    let label_names = targets.labels.texts.unwrap_or_default().to_vec();
    Ok(data::Matrix { rows, columns: x.width(), dense: matches!(x, View::Dense(_)), label_names })
}

/// A config with all that Python adds to it. It serves one run or sweep.
#[pyclass(module = "strsaga._native")]
pub struct Experiment {
    request: Option<Request>,
    threads: Option<usize>,
}

struct Request {
    /// A file, or else `keys`, which is JSON.
    path: Option<PathBuf>,
    keys: String,
    /// Dotted keys with their values, as JSON.
    overrides: String,
    sources: [Option<Source>; 2],
    algorithms: Vec<Declaration>,
    progress: Option<Arc<Py<PyAny>>>,
}

#[pymethods]
impl Experiment {
    #[new]
    fn new(
        config: (Option<PathBuf>, String),
        overrides: String,
        data: [Option<PyRef<Data>>; 2],
        algorithms: Vec<Declaration>,
        threads: Option<usize>,
        progress: Option<Py<PyAny>>,
    ) -> Self {
        let ((path, keys), sources) = (config, data.map(|it| it.map(|it| it.0.clone())));
        let progress = progress.map(Arc::new);
        let request = Request { path, keys, overrides, sources, algorithms, progress };
        Self { request: Some(request), threads }
    }

    fn run(&mut self, py: Python) -> PyResult<Run> {
        let request = self.request()?;
        work::run(py, self.threads, |caller| request.run(caller))
    }

    fn sweep(&mut self, py: Python, folder: PathBuf, figures: bool) -> PyResult<Sweep> {
        let request = self.request()?;
        work::run(py, self.threads, move |caller| request.sweep(caller, &folder, figures))
    }
}

impl Experiment {
    fn request(&mut self) -> PyResult<Request> {
        self.request.take().ok_or_else(|| invalid("this experiment has already run"))
    }
}

impl Request {
    fn run(mut self, caller: &Caller) -> PyResult<Run> {
        let config = self.document(caller)?.config().map_err(error::of_config)?;
        let (started, refuse) = (Instant::now(), |error| error::of_job(&error));
        let data = data::load(config.request(), &|_, _| {}).map_err(|it| refuse(it.into()))?;
        let loading = started.elapsed().as_secs_f64();
        let job = Job::new(&config, &data).map_err(refuse)?;
        job.check_limits(data::available_memory()).map_err(refuse)?;
        let results = job.run_unless(&caller.stop, &self.reporter(caller)).ok_or_else(stopped)?;
        let inputs = config.inputs().into_iter().chain(self.path).collect();
        Ok(Run::new(results.with_loading_time(loading), config.checks(), inputs))
    }

    fn sweep(mut self, caller: &Caller, folder: &Path, figures: bool) -> PyResult<Sweep> {
        let grid = sweep::Sweep::new(self.document(caller)?).map_err(invalid)?;
        let inputs = Vec::from_iter(grid.inputs().iter().chain(&self.path).cloned());
        Table::check_folder(folder, &inputs).map_err(error::of_folder)?;
        let draw: &Drawer<Results> = &|results, dir| Ok(results.draw(dir)?);
        let progress = &self.reporter(caller);
        let options = Options { draw: figures.then_some(draw), progress, ..Options::default() };
        let outcome = grid.run_unless(&caller.stop, folder, &options).ok_or_else(stopped)?;
        if !outcome.table.cells.is_empty() {
            results::save(&outcome.table, folder, figures)?;
        }
        let Some((cell, cause)) = outcome.failed.first() else {
            let checks = grid.first().checks();
            return Ok(Sweep::new(outcome.table, folder, checks, inputs, outcome.computed));
        };
        let exception = match &**cause {
            CellError::Job(cause) => error::of_job(cause),
            cause => error::system(cause),
        };
        let (failed, all, first) = (outcome.failed.len(), grid.cell_count(), grid.name(*cell));
        let note = format!("There are no results for {failed} of {all} cells, first {first}.");
        let noted = move |py: Python| exception.add_note(py, note).map(|()| exception);
        Err(caller.call(noted).unwrap_or_else(stopped))
    }

    fn document(&mut self, caller: &Caller) -> PyResult<Document> {
        let own = self.algorithms.drain(..).map(|it| it.into_kind(caller));
        let own = own.collect::<PyResult<Vec<_>>>()?;
        let document = match &self.path {
            Some(path) => Document::read_with(path, &own),
            None => Document::from_table(&table(&self.keys)?, &own),
        };
        let mut document = document.map_err(error::of_config)?;
        for (key, value) in table(&self.overrides)? {
            document.set(&format!("{key}={value}")).map_err(|mut error| {
                if let ConfigError::Key { place, .. } = &mut error {
                    *place = "overrides".into();
                }
                error::of_config(error)
            })?;
        }
        let [training, test] = std::mem::take(&mut self.sources);
        training.into_iter().for_each(|source| document.set_data(source));
        test.into_iter().for_each(|source| document.set_test_data(source));
        Ok(document)
    }

    /// Tells Python of each further per cent.
    fn reporter<'a>(&'a self, caller: &'a Caller) -> impl Fn(f64) + Sync + 'a {
        let told = AtomicU64::new(0);
        move |share| {
            let percent = (100.0 * share) as u64;
            if let Some(progress) = self.progress.clone()
                && told.fetch_max(percent, Ordering::Relaxed) < percent
            {
                caller.call(move |py| progress.call1(py, (share,)).map(drop));
            }
        }
    }
}

fn table(json: &str) -> PyResult<toml::Table> {
    serde_json::from_str(json).map_err(|error| invalid(format!("config: {error}")))
}

/// Nobody sees it: the exception that caused the stop is raised in its place.
fn stopped() -> PyErr {
    PyKeyboardInterrupt::new_err(())
}
