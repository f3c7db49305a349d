//! A trained model, without what training needs.

use foldhash::fast::RandomState;
use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use super::labels::Labels;

/// What a model says about one row.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Prediction {
    /// The likelier label, or for the squared loss the value.
    pub label: f64,
    /// The probability of the positive label; `None` for the squared loss.
    pub probability: Option<f64>,
}

/// The weights of a [`Learner`](super::Learner) at one moment.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Predictor {
    pub(super) labels: Labels,
    /// In the order of their ids.
    pub(super) weights: IndexMap<u64, f64, RandomState>,
    pub(super) intercept: Option<f64>,
}

impl Predictor {
    /// Predicts a row of (id, value) pairs. Unknown ids count for nothing.
    pub fn predict(&self, entries: &[(u64, f64)]) -> Prediction {
        // Summed in liblinear's order, so that an exported model agrees even on the closest calls.
        let terms = entries.iter().filter_map(|(id, value)| Some(self.weights.get(id)? * value));
        self.labels.prediction(terms.chain(self.intercept).fold(0.0, |sum, term| sum + term))
    }

    /// The pairs (id, weight), in the order of their ids.
    pub fn weights(&self) -> impl Iterator<Item = (u64, f64)> {
        self.weights.iter().map(|(&id, &weight)| (id, weight))
    }

    /// The weight of the constant feature, if there is one.
    pub fn intercept(&self) -> Option<f64> {
        self.intercept
    }

    /// The one label that a classifier can give, until it has seen a second.
    pub fn only_label(&self) -> Option<f64> {
        self.labels.classes().and_then(|[one, other]| (one == other).then_some(one))
    }
}
