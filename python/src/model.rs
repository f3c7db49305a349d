//! The live learner, for the estimators.

use std::path::PathBuf;
use std::sync::OnceLock;

use numpy::{IntoPyArray, PyArray1, PyReadonlyArray1};
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyType};
use strsaga::algorithm::Kind;
use strsaga::data::Label;
use strsaga::live::{Example, Learner, Prediction, Predictor, Settings};
use strsaga::model::Loss;

use crate::batch::{Batch, Rows};
use crate::error::{invalid, of_live};
use crate::fitting::{self, Visit};
use crate::frame::{Column, Targets};
use crate::labels::{Originals, label_of};
use crate::one_row;

/// Between two looks for Ctrl-C, about this many values are learnt from.
const VALUES_PER_LOOK: usize = 1 << 18;

/// The estimators' parameters, by their names.
#[derive(FromPyObject, IntoPyObject)]
#[pyo3(from_item_all)]
struct Parameters {
    algorithm: Option<String>,
    l2: Option<f64>,
    fit_intercept: bool,
    step_size: Option<f64>,
    window: Option<usize>,
    tick_rows: Option<usize>,
    budget: Option<u64>,
    max_ids: Option<usize>,
    random_state: Option<u64>,
}

impl Parameters {
    fn settings(self, loss: Loss) -> PyResult<Settings> {
        let usual = Settings::default();
        let kind = |name: String| {
            Kind::named(&name).ok_or_else(|| {
                let names = Kind::trainable_names();
                invalid(format!("algorithm must be one of {names}, not {name:?}"))
            })
        };
        if self.l2 == Some(0.0) {
            return Err(invalid("l2 must be above 0, or None to have the penalty found"));
        }
        let settings = Settings {
            algorithm: self.algorithm.map_or(Ok(usual.algorithm.clone()), kind)?,
            loss,
            l2: self.l2.unwrap_or(usual.l2),
            intercept: self.fit_intercept,
            step_size: self.step_size,
            window: self.window,
            tick_rows: self.tick_rows.unwrap_or(usual.tick_rows),
            budget: self.budget,
            max_ids: self.max_ids.unwrap_or(usual.max_ids),
            seed: self.random_state.unwrap_or(usual.seed),
            ..usual
        };
        let for_window = [self.window, self.tick_rows].iter().any(Option::is_some)
            || self.step_size.is_some()
            || self.budget.is_some();
        if for_window && !settings.keeps_rows() {
            return Err(invalid(
                "step_size, window, tick_rows and budget apply only with l2 or another algorithm",
            ));
        }
        Ok(settings)
    }

    fn of(settings: &Settings) -> Self {
        let (usual, windowed) = (Settings::default(), settings.keeps_rows());
        Self {
            algorithm: windowed.then(|| settings.algorithm.name().into()),
            l2: windowed.then_some(settings.l2),
            fit_intercept: settings.intercept,
            step_size: settings.step_size,
            window: settings.window,
            tick_rows: Some(settings.tick_rows).filter(|&it| windowed && it != usual.tick_rows),
            budget: settings.budget,
            max_ids: Some(settings.max_ids).filter(|&it| it != usual.max_ids),
            random_state: Some(settings.seed).filter(|&it| it != usual.seed),
        }
    }
}

type Array<'py, T> = Bound<'py, PyArray1<T>>;

/// The file's content, the original labels, and the id of column 0.
type Pickle = (Vec<u8>, Vec<Py<PyAny>>, u64);

#[pyclass(module = "strsaga._native")]
pub struct Model {
    learner: Learner,
    /// The weights since the last row.
    predictor: OnceLock<Predictor>,
    originals: Originals,
    /// Whether it knows its features by name. Its first row decides.
    #[pyo3(get)]
    named: Option<bool>,
    /// The id of column 0.
    #[pyo3(get)]
    first_id: u64,
}

#[pymethods]
impl Model {
    #[new]
    fn new(classifies: bool, parameters: Parameters) -> PyResult<Self> {
        let loss = if classifies { Loss::Logistic } else { Loss::Squared };
        Learner::new(parameters.settings(loss)?).map(Self::around).map_err(of_live)
    }

    #[staticmethod]
    fn load(py: Python, path: PathBuf) -> PyResult<Self> {
        py.detach(|| Self::of_stored(Learner::load(path).map_err(of_live)?))
    }

    fn save(&self, py: Python, path: PathBuf) -> PyResult<()> {
        py.detach(|| self.learner.save(path)).map_err(of_live)
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<(Bound<'py, PyAny>, Pickle)> {
        let bytes = py.detach(|| self.learner.to_bytes()).map_err(of_live)?;
        let labels = self.originals.all().map(|it| it.clone_ref(py)).collect();
        Ok((py.get_type::<Self>().getattr("unpickle")?, (bytes, labels, self.first_id)))
    }

    /// Stored pickles call this by its name, with these arguments.
    #[classmethod]
    fn unpickle(
        class: &Bound<PyType>,
        bytes: &[u8],
        labels: Vec<Bound<PyAny>>,
        first_id: u64,
    ) -> PyResult<Self> {
        let read = || Self::of_stored(Learner::from_bytes(bytes).map_err(of_live)?);
        let mut model = Self { first_id, ..class.py().detach(read)? };
        for object in &labels {
            model.originals.remember(label_of(object)?, object);
        }
        Ok(model)
    }

    #[getter]
    fn parameters(&self) -> Parameters {
        Parameters::of(self.learner.settings())
    }

    #[getter]
    fn classifies(&self) -> bool {
        self.learner.settings().loss == Loss::Logistic
    }

    /// The negative and then the positive label, as far as they are known.
    fn classes(&self, py: Python) -> PyResult<Vec<Py<PyAny>>> {
        let mut classes = Vec::from_iter(self.known_classes().into_iter().flatten().rev());
        classes.dedup();
        classes.into_iter().map(|label| self.originals.object(py, label)).collect()
    }

    /// Makes labels known, and refuses them all if that would make more than two.
    fn expect(&mut self, objects: Vec<Bound<PyAny>>) -> PyResult<()> {
        let labels = objects.iter().map(label_of).collect::<PyResult<Vec<_>>>()?;
        if let Some(pair) = self.two_at_most(labels.iter().copied())? {
            self.predictor.take();
            self.learner.expect_classes(pair.each_ref().map(Label::borrowed)).map_err(of_live)?;
            labels.into_iter().zip(&objects).for_each(|(it, own)| self.originals.remember(it, own));
        }
        Ok(())
    }

    fn learn(
        &mut self,
        py: Python,
        x: Rows,
        y: Column,
        weights: Option<PyReadonlyArray1<f64>>,
        shuffle: bool,
    ) -> PyResult<()> {
        let batch = x.checked(py, self.first_id)?;
        let targets = Targets::new(&y, weights.as_ref(), batch.len())?;
        let visits = py.detach(|| self.visits(&batch, targets, shuffle))?;
        self.predictor.take();
        for visits in visits.chunks(batch.rows_with(VALUES_PER_LOOK)) {
            let taught = py.detach(|| batch.teach(&mut self.learner, targets, visits));
            self.settle(matches!(batch, Batch::Frame(_)));
            taught.and_then(|()| py.check_signals())?;
        }
        Ok(())
    }

    fn scores<'py>(&self, py: Python<'py>, x: Rows) -> PyResult<Array<'py, f64>> {
        let (batch, learner) = (x.checked(py, self.first_id)?, &self.learner);
        let scores = py.detach(|| {
            // A few rows are not worth a copy of all the weights.
            if !learner.settings().keeps_rows() && batch.size() < learner.status().features {
                return batch.row_scores(learner);
            }
            batch.scores(self.predictor()?)
        });
        Ok(scores?.into_pyarray(py))
    }

    fn learn_one(&mut self, x: &Bound<PyDict>, y: &Bound<PyAny>, weight: f64) -> PyResult<()> {
        let (label, named) = (label_of(y)?, self.takes_names(x));
        self.predictor.take();
        let learner = &mut self.learner;
        if named {
            one_row::with_fields(x, |entries| {
                learner.learn_named(Example { label, weight, entries }).map_err(of_live)
            })?;
        } else {
            let entries = &one_row::entries(x, self.first_id)?;
            learner.learn_example(Example { label, weight, entries }).map_err(of_live)?;
        }
        if weight > 0.0 {
            self.settle(named);
            if self.classifies() && self.learner.settings().positive.is_empty() {
                self.originals.remember(label, y);
            }
        }
        Ok(())
    }

    /// The value or the likelier label. A classifier that knows no label gives `None`.
    fn predict_one(&self, py: Python, x: &Bound<PyDict>) -> PyResult<Py<PyAny>> {
        let score = self.prediction(x)?.score;
        match self.known_classes() {
            Some(classes) => self.originals.object(py, classes[usize::from(score <= 0.0)]),
            None if self.classifies() => Ok(py.None()),
            None => score.into_py_any(py),
        }
    }

    fn predict_proba_one<'py>(&self, x: &Bound<'py, PyDict>) -> PyResult<Bound<'py, PyDict>> {
        let (py, chance) = (x.py(), self.prediction(x)?.probability.unwrap_or(0.5));
        let chances = PyDict::new(py);
        if let Some([positive, negative]) = self.known_classes() {
            chances.set_item(self.originals.object(py, negative)?, 1.0 - chance)?;
            let chance = if positive == negative { 1.0 } else { chance };
            chances.set_item(self.originals.object(py, positive)?, chance)?;
        }
        Ok(chances)
    }

    /// The ids in rising order, and their weights.
    fn weights<'py>(&self, py: Python<'py>) -> PyResult<(Array<'py, u64>, Array<'py, f64>)> {
        let (ids, weights): (Vec<_>, Vec<_>) = py.detach(|| self.predictor())?.weights().unzip();
        Ok((ids.into_pyarray(py), weights.into_pyarray(py)))
    }

    fn intercept(&self, py: Python) -> PyResult<f64> {
        Ok(py.detach(|| self.predictor())?.intercept().unwrap_or(0.0))
    }

    /// What those ids are called.
    fn names(&self, py: Python) -> PyResult<Vec<String>> {
        let predictor = py.detach(|| self.predictor())?;
        Ok(predictor.weights().map(|(id, _)| predictor.name_of(id).into()).collect())
    }

    /// The columns of its table that give features.
    fn columns(&self, py: Python) -> PyResult<Vec<String>> {
        let encoding = py.detach(|| self.predictor())?.encoding();
        let columns = encoding.into_iter().flat_map(|it| it.columns());
        Ok(columns.filter(|(_, role)| role.is_feature()).map(|(name, _)| name.into()).collect())
    }

    /// The rows so far, and their test-then-train loss and error.
    fn tally(&self) -> (u64, Option<f64>, Option<f64>) {
        let tally = self.learner.status().tally;
        (tally.rows(), tally.loss(), tally.error())
    }
}

impl Model {
    fn around(learner: Learner) -> Self {
        let (predictor, originals) = Default::default();
        Self { learner, predictor, originals, named: None, first_id: 1 }
    }

    /// As scikit-learn does with LIBSVM files, it takes ids to count from 1 unless one is 0.
    fn of_stored(learner: Learner) -> PyResult<Self> {
        let mut model = Self::around(learner);
        let predictor = model.predictor()?;
        let named = predictor.encoding().is_some();
        let lowest = predictor.weights().next();
        model.first_id = lowest.map_or(1, |(id, _)| id.min(1));
        model.settle(named);
        Ok(model)
    }

    #[inline]
    fn settle(&mut self, named: bool) {
        if self.named.is_none() && self.learner.status().tally.rows() > 0 {
            self.named = Some(named);
        }
    }

    fn predictor(&self) -> PyResult<&Predictor> {
        if let Some(predictor) = self.predictor.get() {
            return Ok(predictor);
        }
        let predictor = self.learner.predictor().map_err(of_live)?;
        Ok(self.predictor.get_or_init(|| predictor))
    }

    /// The positive and the negative label. The learner says ±1 while it knows none.
    #[inline]
    fn known_classes(&self) -> Option<[Label<&str>; 2]> {
        let knows = self.named.is_some() || self.originals.all().next().is_some();
        self.learner.classes().filter(|_| knows)
    }

    /// The classes that there would be with these labels, unless any label has its class already.
    fn two_at_most<'a>(
        &'a self,
        labels: impl Iterator<Item = Label<&'a str>>,
    ) -> PyResult<Option<[Label; 2]>> {
        if !self.learner.settings().positive.is_empty() {
            return Ok(None);
        }
        let mut pair = self.known_classes();
        for label in labels {
            pair = match pair {
                None => Some([label; 2]),
                Some([one, other]) if (label == one) | (label == other) => continue,
                Some([one, other]) if one == other => Some([one, label]),
                Some([one, other]) => {
                    return Err(invalid(format!(
                        "Only binary classification is supported. The label {label} is a third \
                         class, after {other} and {one}"
                    )));
                }
            };
        }
        Ok(pair.map(|pair| pair.map(|label| label.owned())))
    }

    /// Checks the labels first, so that a batch is learnt whole or not at all.
    fn visits(&self, batch: &Batch, targets: Targets, shuffle: bool) -> PyResult<Vec<Visit>> {
        let rows = 0..batch.len();
        if self.classifies() {
            self.two_at_most(rows.clone().map(|row| targets.label(row)))?;
        }
        Ok(match shuffle {
            true => fitting::shuffled(batch.digests(targets), self.learner.settings().seed),
            false => (rows.map(|row| Visit { row, weight: targets.weight(row) }))
                .filter(|visit| visit.weight > 0.0)
                .collect(),
        })
    }

    /// A first row is taken by its columns if it can be, as one of a matrix would.
    #[inline]
    fn takes_names(&self, row: &Bound<PyDict>) -> bool {
        self.named.unwrap_or_else(|| row.is_empty() || one_row::entries(row, 1).is_err())
    }

    #[inline]
    fn prediction(&self, x: &Bound<PyDict>) -> PyResult<Prediction> {
        match self.takes_names(x) {
            true => one_row::with_fields(x, |it| self.learner.predict_named(it).map_err(of_live)),
            false => Ok(self.learner.predict(&one_row::entries(x, self.first_id)?)),
        }
    }
}
