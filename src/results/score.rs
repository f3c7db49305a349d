//! One repeat's number, with what the reference leaves open about it.

/// A score counts as resolved if its bounds lie within this factor of each other.
const RESOLVED: f64 = 1.02;

/// One algorithm's score on one repeat. It is infinite if the algorithm diverged.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Score {
    /// The number itself.
    pub value: f64,
    /// The least that it can truly be, given the accuracy of the optimum.
    pub low: f64,
    /// The most.
    pub high: f64,
}

impl Score {
    /// A score that owes nothing to the reference.
    pub fn exact(value: f64) -> Self {
        Self { value, low: value, high: value }
    }

    /// A suboptimality, floored at the optimum's `gap`. A reference without a gap is taken at its
    /// word above `tolerance`; one that is reached or beaten bounds nothing.
    pub(crate) fn of_suboptimality(measured: f64, gap: Option<f64>, tolerance: f64) -> Self {
        match gap {
            _ if measured == f64::INFINITY => Self::exact(measured),
            Some(gap) => Self {
                value: measured.max(gap).max(f64::MIN_POSITIVE),
                low: (measured - gap).max(0.0),
                high: (measured.max(0.0) + gap).clamp(f64::MIN_POSITIVE, f64::MAX),
            },
            None if measured > tolerance => Self::exact(measured),
            None => Self { value: tolerance, low: 0.0, high: f64::MAX },
        }
    }

    /// Applies a rising function of several numbers to the values, and to each of the bounds.
    pub(crate) fn combine(scores: &[Self], of: impl Fn(&[f64]) -> f64) -> Option<Self> {
        let part = |part: fn(&Self) -> f64| of(&scores.iter().map(part).collect::<Vec<_>>());
        let diverged = scores.iter().any(|score| score.has_diverged());
        let unbounded = scores.iter().any(|score| !score.is_bounded());
        (!scores.is_empty()).then(|| match part(|it| it.value) {
            value if diverged && value == f64::INFINITY => Self::exact(value),
            value if unbounded => Self { value, low: 0.0, high: f64::MAX },
            value => Self { value, low: part(|it| it.low), high: part(|it| it.high) },
        })
    }

    /// Whether the reference is accurate enough for the value to be taken as it is.
    pub fn is_resolved(self) -> bool {
        self.high <= RESOLVED * self.low || self.high == self.low
    }

    /// Whether `high` says anything.
    pub fn is_bounded(self) -> bool {
        self.high != f64::MAX
    }

    /// Whether the algorithm blew up.
    pub fn has_diverged(self) -> bool {
        self.value == f64::INFINITY
    }
}

pub(crate) fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}

pub(crate) fn geometric_mean(values: &[f64]) -> f64 {
    (values.iter().map(|value| value.ln()).sum::<f64>() / values.len() as f64).exp()
}
