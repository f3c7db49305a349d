//! What a model's score says about a row.

use super::Settings;
use crate::data::LabelMap;
use crate::model::Loss;

/// What a model says about one row.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Prediction {
    /// The likelier label, or for the squared loss the value. Where the labels are text, or the
    /// positive ones were chosen, it is 1 or −1.
    pub label: f64,
    /// The probability of the positive label; `None` for the squared loss.
    pub probability: Option<f64>,
    /// xᵀw, which is above 0 where the positive label is the likelier.
    pub score: f64,
}

impl LabelMap {
    pub(super) fn of(settings: &Settings) -> Self {
        match settings.loss {
            Loss::Squared => Self::Values,
            Loss::Logistic => Self::classes_of(&settings.positive),
        }
    }

    pub(super) fn loss(&self) -> Loss {
        if *self == Self::Values { Loss::Squared } else { Loss::Logistic }
    }

    /// What a score means, once it has its [`LabelMap::sign`].
    pub(super) fn prediction(&self, score: f64) -> Prediction {
        let Some([positive, negative]) = self.classes() else {
            return Prediction { label: score, probability: None, score };
        };
        let (positive, negative) = positive.number().zip(negative.number()).unwrap_or((1.0, -1.0));
        let label = if score > 0.0 { positive } else { negative };
        Prediction { label, probability: Some(chance(score)), score }
    }
}

/// The probability of the positive label.
pub(super) fn chance(score: f64) -> f64 {
    1.0 / (1.0 + (-score).exp())
}
