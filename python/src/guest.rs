//! An algorithm written in Python, as one of the library's own.

use std::sync::Arc;
use std::time::{Duration, Instant};

use numpy::{IntoPyArray, PyArray1, PyReadonlyArray1};
use pyo3::prelude::*;
use pyo3::types::PyDict;
use strsaga::algorithm::{Algorithm, Kind, Setting, Setup};
use strsaga::data::RowsView;
use strsaga::model::{Linear, Loss};
use strsaga::random::Seed;

use crate::error::invalid;
use crate::work::Caller;

/// The range of a setting's values.
const LARGEST: f64 = 1e30;
/// What an algorithm's table in a config already has.
const TAKEN: [&str; 5] = ["kind", "title", "window", "cost", "step_size"];

/// `strsaga._algorithm.Declaration`.
#[derive(FromPyObject)]
pub struct Declaration {
    name: String,
    title: String,
    source: String,
    has_step_size: bool,
    /// Each with the values to try, the usual one first.
    settings: Vec<(String, Vec<f64>)>,
    start: Py<PyAny>,
}

impl Declaration {
    pub fn into_kind(self, caller: &Caller) -> PyResult<Kind> {
        let settings = self.settings.iter().map(|(name, values)| setting(&self.name, name, values));
        let settings = settings.collect::<PyResult<Vec<_>>>()?;
        let (name, title, source) = (self.name.clone(), self.title.clone(), self.source.clone());
        let has_step_size = self.has_step_size;
        let (declaration, caller) = (Arc::new(self), caller.clone());
        let start = move |setup| Guest {
            start: Arc::new(Start { declaration: declaration.clone(), setup }),
            caller: caller.clone(),
            instance: None,
            arrived: 0,
            weights: Vec::new(),
            sample_size: 0,
            gradients: 0,
            waited: Duration::ZERO,
        };
        let kind = Kind::new(&name, start).titled(&title).with_source(&source);
        let kind = if has_step_size { kind } else { kind.without_step_size() };
        Ok(settings.into_iter().fold(kind, Kind::setting))
    }
}

fn setting(owner: &str, name: &str, values: &[f64]) -> PyResult<Setting> {
    if TAKEN.contains(&name) {
        return Err(invalid(format!("{owner} cannot have a setting called {name}; rename it")));
    }
    if values.is_empty() || !values.iter().all(|value| value.abs() <= LARGEST) {
        return Err(invalid(format!(
            "the setting {name} of {owner} needs one or more numbers within ±{LARGEST:e}"
        )));
    }
    let mut ladder = values.to_vec();
    ladder.sort_by(f64::total_cmp);
    ladder.dedup();
    // A setting's name and values last for ever, at a few bytes for each experiment.
    let setting = Setting::number(name.to_owned().leak(), values[0], [-LARGEST, LARGEST]);
    Ok(if ladder.len() > 1 { setting.among(ladder.leak()).tuned() } else { setting })
}

/// The random numbers of one stream.
#[pyclass(frozen, module = "strsaga._native")]
pub struct Draws(Seed);

#[pymethods]
impl Draws {
    fn below<'py>(
        &self,
        py: Python<'py>,
        kind: &str,
        bound: u32,
        first: u64,
        count: u32,
    ) -> Bound<'py, PyArray1<i64>> {
        let draws = self.0.draws(kind);
        let draw = |at: u32| draws.below(bound as usize, first.wrapping_add(at.into())) as i64;
        PyArray1::from_iter(py, (0..count).map(draw))
    }
}

struct Start {
    declaration: Arc<Declaration>,
    setup: Setup<Linear>,
}

impl Start {
    /// A new `strsaga._algorithm.Instance`.
    fn call(&self, py: Python, features: usize) -> PyResult<Py<PyAny>> {
        let Self { declaration, setup } = self;
        let settings = PyDict::new(py);
        for (name, _) in &declaration.settings {
            settings.set_item(name, setup.number(name))?;
        }
        let Linear { loss, l2 } = setup.model;
        let loss = if loss == Loss::Logistic { "logistic" } else { "squared" };
        let seed = setup.seed.draws("seed").below(u32::MAX as usize, 0);
        let place = (!setup.seed.pilot).then_some(setup.seed.repeat);
        let draws = Draws(setup.seed);
        let arguments = (features, setup.step_size, l2, loss, seed, settings, draws, place);
        declaration.start.call1(py, arguments)
    }
}

/// The rows that one tick brings, as the parts of a CSR matrix.
#[derive(Default)]
struct Arrival {
    values: Vec<f64>,
    columns: Vec<u32>,
    ends: Vec<i64>,
    labels: Vec<f64>,
    weights: Option<Vec<f64>>,
}

impl Arrival {
    fn of(rows: RowsView) -> Self {
        let (mut arrival, mut entries) = (Self::default(), Vec::new());
        arrival.values.reserve(rows.nonzeros());
        arrival.columns.reserve(arrival.values.capacity());
        for row in rows.iter() {
            if row.columns().is_sorted() {
                arrival.columns.extend(row.columns());
                arrival.values.extend(row.values());
            } else {
                entries.extend(row.entries());
                entries.sort_unstable_by_key(|&(column, _)| column);
                arrival.columns.extend(entries.iter().map(|&(column, _)| column as u32));
                arrival.values.extend(entries.drain(..).map(|(_, value)| value));
            }
            arrival.ends.push(arrival.values.len() as i64);
            arrival.labels.push(row.label());
        }
        arrival.weights = rows.is_weighted().then(|| rows.iter().map(|it| it.weight()).collect());
        arrival
    }
}

/// What an instance says after a tick. It need not count its rows or gradients.
struct Answer {
    instance: Py<PyAny>,
    weights: Vec<f64>,
    sample_size: Option<usize>,
    gradients: Option<u64>,
    time: Duration,
}

fn tick(py: Python, instance: Py<PyAny>, rows: Arrival, budget: u64) -> PyResult<Answer> {
    let started = Instant::now();
    let arguments = (
        rows.values.into_pyarray(py),
        rows.columns.into_pyarray(py),
        rows.ends.into_pyarray(py),
        rows.labels.into_pyarray(py),
        rows.weights.map(|weights| weights.into_pyarray(py)),
        budget,
    );
    let (weights, sample_size, gradients): (PyReadonlyArray1<f64>, _, _) =
        instance.bind(py).call1(arguments)?.extract()?;
    let weights = weights.as_array().to_vec();
    Ok(Answer { instance, weights, sample_size, gradients, time: started.elapsed() })
}

/// Python gets a copy of each row as it arrives, so nothing there leads to a later one.
struct Guest {
    start: Arc<Start>,
    caller: Caller,
    instance: Option<Py<PyAny>>,
    arrived: usize,
    weights: Vec<f64>,
    sample_size: usize,
    gradients: u64,
    waited: Duration,
}

impl Algorithm for Guest {
    fn advance(&mut self, arrived: RowsView, budget: u64) {
        // It has diverged for good, and its own code might now raise an exception.
        if !self.weights.iter().all(|weight| weight.is_finite()) {
            return;
        }
        let (started, features) = (Instant::now(), arrived.features());
        let rows = Arrival::of(arrived.slice(self.arrived..arrived.len()));
        let (instance, start) = (self.instance.take(), self.start.clone());
        let answer = self.caller.call(move |py| {
            tick(py, instance.map_or_else(|| start.call(py, features), Ok)?, rows, budget)
        });
        let Some(answer) = answer else { return };
        let spent = if arrived.is_empty() { 0 } else { budget };
        let reached = self.sample_size.saturating_add(spent as usize).min(arrived.len());
        self.sample_size = answer.sample_size.unwrap_or(reached);
        self.gradients = answer.gradients.unwrap_or(self.gradients + spent);
        self.waited += started.elapsed().saturating_sub(answer.time);
        (self.instance, self.weights) = (Some(answer.instance), answer.weights);
        self.arrived = arrived.len();
    }

    fn write_weights(&self, weights: &mut [f64]) {
        weights.iter_mut().zip(&self.weights).for_each(|(weight, own)| *weight = *own);
    }

    fn sample_size(&self) -> usize {
        self.sample_size
    }

    fn gradients(&self) -> u64 {
        self.gradients
    }

    fn time_waited(&self) -> Duration {
        self.waited
    }
}
