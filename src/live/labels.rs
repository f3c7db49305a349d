//! From a stream's labels to the targets that an algorithm fits, and back.

use super::entries::within_range;
use super::{BadRow, Settings};
use crate::data::Label;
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

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Labels {
    /// Values to predict.
    Values,
    /// These count as +1, and all others as −1.
    Chosen(Vec<Label>),
    /// Up to two, in the order of their arrival.
    ///
    /// A first label 1 may turn out to be the larger (0 and 1) or the smaller (1 and 2). The loss
    /// is symmetric, so the first always gets the target +1, and [`Labels::sign`] turns the model
    /// round when it is read.
    Seen(Vec<Label>),
}

impl Labels {
    pub fn new(settings: &Settings) -> Self {
        match settings.loss {
            Loss::Squared => Self::Values,
            Loss::Logistic if settings.positive.is_empty() => Self::Seen(Vec::new()),
            Loss::Logistic => Self::Chosen(settings.positive.clone()),
        }
    }

    pub fn loss(&self) -> Loss {
        if *self == Self::Values { Loss::Squared } else { Loss::Logistic }
    }

    /// The positive labels, if they were chosen.
    pub fn chosen(&self) -> &[Label] {
        if let Self::Chosen(positive) = self { positive } else { &[] }
    }

    /// The target for a label, which from then on is known.
    #[inline(always)]
    pub fn target(&mut self, label: Label<&str>) -> Result<f64, BadRow> {
        if let Some(number) = label.number() {
            within_range(number)?;
        }
        let is = |known: &Label| known.borrowed() == label;
        let positive = match self {
            Self::Values => return label.number().ok_or_else(|| BadRow::TextLabel(label.to_string())),
            Self::Chosen(positive) => positive.iter().any(|it| it.matches(label)),
            Self::Seen(seen) => {
                match &seen[..] {
                    [one, other] if is(one) | is(other) => {}
                    [one, other] => {
                        let known = Box::new([one.clone(), other.clone()]);
                        return Err(BadRow::ThirdLabel { label: label.owned(), known });
                    }
                    [first] if is(first) => {}
                    _ => seen.push(label.owned()),
                }
                is(&seen[0])
            }
        };
        Ok(if positive { 1.0 } else { -1.0 })
    }

    /// The factor that makes the algorithm's scores rise with the positive label.
    #[inline(always)]
    pub fn sign(&self) -> f64 {
        let Self::Seen(seen) = self else { return 1.0 };
        match &seen[..] {
            [first, second] if first < second => -1.0,
            [Label::Number(only)] if *only <= 0.0 => -1.0,
            _ => 1.0,
        }
    }

    /// The positive and the negative label, which are the same while only one has been seen.
    pub fn classes(&self) -> Option<[Label<&str>; 2]> {
        match self {
            Self::Values => None,
            Self::Seen(seen) if !seen.is_empty() => {
                let (first, last) = (seen[0].borrowed(), seen[seen.len() - 1].borrowed());
                Some(if self.sign() > 0.0 { [first, last] } else { [last, first] })
            }
            _ => Some([1.0, -1.0].map(Label::Number)),
        }
    }

    /// What a score means, once it has its [`Labels::sign`].
    pub fn prediction(&self, score: f64) -> Prediction {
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

