//! From a stream's labels to the targets that an algorithm fits, and back.

use serde::{Deserialize, Serialize};

use super::{BadRow, Prediction, Settings};
use crate::model::Loss;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) enum Labels {
    /// Values to predict.
    Values,
    /// These count as +1, and all others as −1.
    Chosen(Vec<f64>),
    /// Up to two, in the order of their arrival.
    ///
    /// A first label 1 may turn out to be the larger (0 and 1) or the smaller (1 and 2). The loss
    /// is symmetric, so the first always gets the target +1, and [`Labels::sign`] turns the model
    /// round when it is read.
    Seen(Vec<f64>),
}

impl Labels {
    pub fn new(settings: &Settings) -> Self {
        match settings.loss {
            Loss::Squared => Self::Values,
            Loss::Logistic if settings.positive.is_empty() => Self::Seen(Vec::new()),
            Loss::Logistic => Self::Chosen(settings.positive.clone()),
        }
    }

    /// The target for a label, which from then on is known.
    pub fn target(&mut self, label: f64) -> Result<f64, BadRow> {
        let positive = match self {
            Self::Values => return Ok(label),
            Self::Chosen(positive) => positive.contains(&label),
            Self::Seen(seen) => {
                match seen[..] {
                    [one, other] if (label != one) & (label != other) => {
                        return Err(BadRow::ThirdLabel { label, known: [one, other] });
                    }
                    [] => seen.push(label),
                    [first] if label != first => seen.push(label),
                    _ => {}
                }
                label == seen[0]
            }
        };
        Ok(if positive { 1.0 } else { -1.0 })
    }

    /// The factor that makes the algorithm's scores rise with the positive label.
    pub fn sign(&self) -> f64 {
        let Self::Seen(seen) = self else { return 1.0 };
        match seen[..] {
            [first, second] if first < second => -1.0,
            [only] if only <= 0.0 => -1.0,
            _ => 1.0,
        }
    }

    /// The positive and the negative label, which are the same while only one has been seen.
    pub fn classes(&self) -> Option<[f64; 2]> {
        match self {
            Self::Values => None,
            Self::Seen(seen) if !seen.is_empty() => {
                let (first, last) = (seen[0], seen[seen.len() - 1]);
                Some([first.max(last), first.min(last)])
            }
            _ => Some([1.0, -1.0]),
        }
    }

    /// What a score means, once it has its [`Labels::sign`].
    pub fn prediction(&self, score: f64) -> Prediction {
        match self.classes() {
            None => Prediction { label: score, probability: None },
            Some([positive, negative]) => Prediction {
                label: if score > 0.0 { positive } else { negative },
                probability: Some(1.0 / (1.0 + (-score).exp())),
            },
        }
    }
}
