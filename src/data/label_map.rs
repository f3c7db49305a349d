//! From labels to the targets that an algorithm fits, for whole data sets and streams alike.

use super::{Label, MAX_MAGNITUDE};

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum LabelMap {
    /// Values to predict.
    Values,
    /// These count as +1, and all others as −1.
    Chosen(Vec<Label>),
    /// Up to two, in the order of their arrival.
    ///
    /// A first label 1 may turn out to be the larger (0 and 1) or the smaller (1 and 2). The loss
    /// is symmetric, so the first always gets the target +1, and [`LabelMap::sign`] turns the
    /// model round when it is read.
    Seen(Vec<Label>),
}

/// Why a label has no target.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum BadLabel {
    /// It is not finite, or too large.
    Number(f64),
    /// It is text where a value is needed.
    Text(String),
    Third {
        label: Label,
        known: Box<[Label; 2]>,
    },
}

impl LabelMap {
    /// For two classes: the `positive` labels against the others, or without any, the later of
    /// two labels against the earlier.
    pub fn classes_of(positive: &[Label]) -> Self {
        if positive.is_empty() { Self::Seen(Vec::new()) } else { Self::Chosen(positive.to_vec()) }
    }

    /// The positive labels, if they were chosen.
    pub fn chosen(&self) -> &[Label] {
        if let Self::Chosen(positive) = self { positive } else { &[] }
    }

    /// The target for a label, which from then on is known.
    #[inline(always)]
    pub fn target(&mut self, label: Label<&str>) -> Result<f64, BadLabel> {
        if let Some(number) = label.number().filter(|it| it.is_nan() || it.abs() > MAX_MAGNITUDE) {
            return Err(BadLabel::Number(number));
        }
        let is = |known: &Label| known.borrowed() == label;
        let positive = match self {
            Self::Values => return label.number().ok_or_else(|| BadLabel::Text(label.to_string())),
            Self::Chosen(positive) => positive.iter().any(|chosen| chosen.matches(label)),
            Self::Seen(seen) => {
                match &seen[..] {
                    [one, other] if is(one) | is(other) => {}
                    [one, other] => {
                        let known = Box::new([one.clone(), other.clone()]);
                        return Err(BadLabel::Third { label: label.owned(), known });
                    }
                    [first] if is(first) => {}
                    _ => seen.push(label.owned()),
                }
                is(&seen[0])
            }
        };
        Ok(if positive { 1.0 } else { -1.0 })
    }

    /// The factor that makes targets and scores rise with the positive label.
    #[inline(always)]
    pub fn sign(&self) -> f64 {
        let Self::Seen(seen) = self else { return 1.0 };
        match &seen[..] {
            [first, second] if first.order(second).is_lt() => -1.0,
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
}
