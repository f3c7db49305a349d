//! The losses of a prediction, with their first two derivatives.

use serde::{Deserialize, Serialize};

use super::kernel::{Lanes, tabulated_sigmoid};

/// The loss of predicting z for the label y.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Loss {
    /// ln(1 + exp(−y·z)), where y is ±1.
    Logistic,
    /// (z − y)²/2.
    Squared,
}

/// A loss near one prediction. Its value is `summand` + ln(`factor`).
#[derive(Clone, Copy)]
pub(crate) struct Expansion<V> {
    pub summand: V,
    /// Between 1 and 2.
    pub factor: V,
    pub slope: V,
}

impl Loss {
    /// The loss of one prediction.
    pub fn value(self, prediction: f64, label: f64) -> f64 {
        let loss = self.expand(prediction, label);
        loss.summand + loss.factor.ln()
    }

    /// The derivative of the loss in the prediction.
    #[inline(always)]
    pub fn slope(self, prediction: f64, label: f64) -> f64 {
        self.slopes(prediction, label)
    }

    #[inline(always)]
    pub(crate) fn slopes<V: Lanes>(self, predictions: V, label: f64) -> V {
        if V::COUNT == 1
            && self == Self::Logistic
            && let Some(chance) = tabulated_sigmoid(predictions.last())
        {
            return V::splat(chance - (label + 1.0) / 2.0);
        }
        self.expand(predictions, label).slope
    }

    /// The second derivative at the prediction where the first is `slope`.
    #[inline(always)]
    pub(crate) fn curvature<V: Lanes>(self, slope: V) -> V {
        match self {
            Self::Logistic => slope.map(f64::abs) - slope * slope,
            Self::Squared => V::splat(1.0),
        }
    }

    /// The largest second derivative in the prediction.
    pub fn max_curvature(self) -> f64 {
        self.curvature(0.5)
    }

    #[inline(always)]
    pub(crate) fn expand<V: Lanes>(self, prediction: V, label: f64) -> Expansion<V> {
        let (zero, one) = (V::splat(0.0), V::splat(1.0));
        match self {
            Self::Logistic => {
                let margin = prediction * label;
                let small = prediction.exp_negative_abs();
                let factor = small + 1.0;
                Expansion {
                    summand: margin.if_below(zero, zero - margin, zero),
                    factor,
                    slope: margin.if_below(zero, one, small) * -label / factor,
                }
            }
            Self::Squared => {
                let error = prediction + -label;
                Expansion { summand: error * error * 0.5, factor: one, slope: error }
            }
        }
    }
}

impl<V: Lanes> Expansion<V> {
    /// That of a row which counts `weight` times.
    #[inline(always)]
    pub fn weighted(self, weight: f64) -> Self {
        if weight == 1.0 {
            return self;
        }
        let summand = (self.summand + logarithm(self.factor)) * weight;
        Self { summand, factor: V::splat(1.0), slope: self.slope * weight }
    }

    /// Zero in the lanes whose prefix, of `lengths` rows, lacks row number `index`.
    #[inline(always)]
    pub fn within(self, index: usize, lengths: V) -> Self {
        let (index, zero) = (V::splat(index as f64), V::splat(0.0));
        Self {
            summand: index.if_below(lengths, self.summand, zero),
            factor: index.if_below(lengths, self.factor, V::splat(1.0)),
            slope: index.if_below(lengths, self.slope, zero),
        }
    }
}

/// The most losses that [`LossSum`] adds in a row: few enough that their product cannot overflow.
pub(super) const SUM_BLOCK: u32 = 1000;

/// A sum of losses. Multiplying their factors leaves one logarithm for hundreds of rows, and
/// adding block by block keeps rounding errors small.
pub(crate) struct LossSum<V> {
    finished: V,
    summands: V,
    factors: V,
    pending: u32,
}

impl<V: Lanes> LossSum<V> {
    #[inline(always)]
    pub fn new() -> Self {
        let zero = V::splat(0.0);
        Self { finished: zero, summands: zero, factors: V::splat(1.0), pending: 0 }
    }

    /// A sum whose blocks end where they would if it began `rows` rows earlier. Rows that a lane
    /// leaves out then have no bearing on its rounding.
    #[inline(always)]
    pub fn after(rows: usize) -> Self {
        Self { pending: (rows % SUM_BLOCK as usize) as u32, ..Self::new() }
    }

    #[inline(always)]
    pub fn add(&mut self, loss: Expansion<V>) {
        self.summands = self.summands + loss.summand;
        self.factors = self.factors * loss.factor;
        self.pending += 1;
        if self.pending == SUM_BLOCK {
            *self = Self { finished: self.total(), ..Self::new() };
        }
    }

    #[inline(always)]
    pub fn total(&self) -> V {
        self.finished + (self.summands + logarithm(self.factors))
    }
}

/// Out of line, so that its lane-by-lane calls do not make the compiler split the caller's vectors.
#[cold]
#[inline(never)]
fn logarithm<V: Lanes>(values: V) -> V {
    // The squared loss has no factors.
    values.map(|value| if value == 1.0 { 0.0 } else { value.ln() })
}
