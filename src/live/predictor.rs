//! A trained model, without what training needs.

use std::borrow::Cow;
use std::sync::OnceLock;

use super::numbering::Numbering;
use super::table::Table;
use super::{LiveError, Prediction};
use crate::data::{Encoding, Field, IdMap, Label, LabelMap};
use crate::model::Loss;

/// The weights of a [`Learner`](super::Learner) at one moment.
#[derive(Clone, Debug)]
pub struct Predictor {
    pub(super) labels: LabelMap,
    /// In the order of their ids.
    pub(super) weights: Vec<(u64, f64)>,
    pub(super) intercept: Option<f64>,
    pub(super) numbering: Numbering,
    pub(super) table: Option<Table>,
    /// Each id's place in `weights`, from 1. A predictor that is only saved never needs it.
    index: OnceLock<IdMap>,
}

impl Predictor {
    pub(super) fn new(
        labels: LabelMap,
        weights: Vec<(u64, f64)>,
        intercept: Option<f64>,
        numbering: Numbering,
        table: Option<Table>,
    ) -> Self {
        Self { labels, weights, intercept, numbering, table, index: OnceLock::new() }
    }

    /// Predicts a row of (id, value) pairs. Unknown ids count for nothing.
    pub fn predict(&self, entries: &[(u64, f64)]) -> Prediction {
        self.labels.prediction(self.score(entries))
    }

    /// Predicts a row as [`Learner::learn_named`](super::Learner::learn_named) takes it.
    pub fn predict_named(&self, fields: &[(&str, Field)]) -> Result<Prediction, LiveError> {
        Ok(self.predict(&self.table.as_ref().ok_or(LiveError::NoNames)?.entries(fields)?))
    }

    pub(super) fn score(&self, entries: &[(u64, f64)]) -> f64 {
        let index = self.index.get_or_init(|| {
            let ids = self.weights.iter().map(|&(id, _)| id).collect();
            IdMap::from_parts(ids, Vec::new()).expect("the ids fit in memory")
        });
        let weight = |id| Some(self.weights[index.find(id)? as usize - 1].1);
        // Summed in liblinear's order, so that an exported model agrees even on the closest calls.
        let terms = entries.iter().filter_map(|&(id, value)| Some(weight(id)? * value));
        terms.chain(self.intercept).fold(0.0, |sum, term| sum + term)
    }

    /// The pairs (id, weight), in the order of their ids.
    pub fn weights(&self) -> impl ExactSizeIterator<Item = (u64, f64)> {
        self.weights.iter().copied()
    }

    /// What an id is called: its number, or for a table something like `age` or `city=Oslo`.
    pub fn name_of(&self, id: u64) -> Cow<'_, str> {
        let name = self.table.as_ref().and_then(|table| table.name_of(id));
        name.map_or_else(|| id.to_string().into(), Cow::from)
    }

    /// How the columns of its table become ids, if it was trained on one.
    pub fn encoding(&self) -> Option<&Encoding> {
        self.table.as_ref().map(Table::encoding)
    }

    /// The weight of the constant feature, if there is one.
    pub fn intercept(&self) -> Option<f64> {
        self.intercept
    }

    /// The loss that it was trained with.
    pub fn loss(&self) -> Loss {
        self.labels.loss()
    }

    /// A classifier's positive and negative label, which are the same until it has seen two.
    pub fn classes(&self) -> Option<[Label<&str>; 2]> {
        self.labels.classes()
    }

    /// The one label that a classifier can give, until it has seen a second.
    pub fn only_label(&self) -> Option<Label<&str>> {
        self.classes().and_then(|[one, other]| (one == other).then_some(one))
    }
}

/// Predictors are equal if their labels and weights are.
impl PartialEq for Predictor {
    fn eq(&self, other: &Self) -> bool {
        (self.classes(), &self.weights, self.intercept)
            == (other.classes(), &other.weights, other.intercept)
    }
}
