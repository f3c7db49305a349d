//! Proofs that a risk is near the minimum.
//!
//! Give each row a slope α. Every loss lies above its tangent of that slope, so the minimum is at
//! least R(w) − h − ‖r‖²/2μ, where h is the mean height of the losses above those tangents at w,
//! and r = μw + mean(α·x). The solvers differ only in their choice of α.

use super::exact::Wide;
use super::prefixes::{Evaluation, Prefixes};
use crate::model::Loss;
use crate::model::kernel::{self, Lanes, inner, vectorized};

/// Covers the rounding of h and ‖r‖ themselves, which is in proportion to them.
const MARGIN: f64 = 1.001;

/// A computed risk, and a number that the true minimum cannot be under.
#[derive(Clone, Copy)]
pub struct Certificate<V> {
    pub at: Evaluation<V>,
    lower_bound: V,
    /// What a tolerance is a share of.
    pub scale: V,
}

impl<V: Lanes> Certificate<V> {
    /// Knows only that no risk is negative.
    pub fn new(prefixes: &Prefixes<V>, at: Evaluation<V>) -> Self {
        Self { at, lower_bound: V::splat(0.0), scale: prefixes.scale(at.risk) }
    }

    /// The same lower bound, for other weights.
    pub fn moved(self, prefixes: &Prefixes<V>, at: Evaluation<V>) -> Self {
        Self { lower_bound: self.lower_bound, ..Self::new(prefixes, at) }
    }

    /// Raises the lower bound by h = `height` and r = `residual`, whose sum over the rows had the
    /// relative error `roundoff`.
    pub fn tighten(&mut self, prefixes: &Prefixes<V>, height: V, residual: &[V], roundoff: V) {
        let slope = self.at.slope + (height * 2.0).map(f64::sqrt);
        let norm = vectorized!(|| inner(residual, residual));
        let norm = norm.map(f64::sqrt) + prefixes.gradient_error(slope, roundoff);
        let excess = (height + norm * norm * (0.5 / prefixes.model.l2)) * MARGIN;
        // `max` passes over a bound that overflowed to NaN.
        self.lower_bound = self.lower_bound.zip(self.at.risk - self.at.rounding - excess, f64::max);
    }

    /// Bounds the distance to the minimum, and how far under the risk another evaluation can be.
    pub fn gap(&self) -> V {
        let Evaluation { risk, rounding, .. } = self.at;
        (risk - self.lower_bound + rounding).zip(risk, f64::min).zip(rounding, f64::max)
    }

    /// The gap to aim for: the one asked for, or else about the least that rounding allows.
    pub fn goal(&self, tolerance: f64) -> V {
        (self.scale * tolerance).zip(self.at.rounding * 2.25, f64::max)
    }

    /// The part of the goal that rounding leaves to the solver.
    pub fn room(&self, tolerance: f64) -> V {
        self.goal(tolerance) - self.at.rounding * 2.0
    }

    /// The longest prefix whose gap is short of its goal.
    pub fn unfinished(&self, tolerance: f64) -> Option<usize> {
        let (gap, goal) = (self.gap(), self.goal(tolerance));
        (0..V::COUNT).rfind(|&lane| !gap.lane(lane).all_within(goal.lane(lane)))
    }

    /// Joins the certificates of single prefixes.
    pub fn from_lanes(lanes: &[Certificate<f64>]) -> Self {
        let gather = |part: fn(&Certificate<f64>) -> f64| V::from_fn(|lane| part(&lanes[lane]));
        let at = Evaluation {
            risk: gather(|it| it.at.risk),
            rounding: gather(|it| it.at.rounding),
            slope: gather(|it| it.at.slope),
        };
        Self { at, lower_bound: gather(|it| it.lower_bound), scale: gather(|it| it.scale) }
    }
}

/// Returns h and sets `residual` to r, for the slopes that a step against `direction` would give
/// to first order. With no step, r is the gradient.
///
/// The sum has twice the usual digits. In a large feature, the rounding of a plain sum would
/// outweigh μ, and so would the gradient at the best weights that `f64` can hold.
pub fn after_step<V: Lanes>(
    prefixes: &Prefixes<V>,
    weights: &[V],
    direction: Option<&[V]>,
    residual: &mut [V],
) -> V {
    let (loss, zero) = (prefixes.model.loss, V::splat(0.0));
    // A logistic slope must stay between 0 and ∓1, and its height is at most Pearson's χ².
    let (reach, steepness) = match loss {
        Loss::Logistic => (0.5, 1.0),
        Loss::Squared => (f64::INFINITY, 0.5),
    };
    let mut sums = vec![Wide::new(zero); weights.len()];
    vectorized!(|| {
        let mut height = zero;
        for (index, row) in prefixes.rows.walk(0..prefixes.longest()) {
            let weight = prefixes.weight(index, row);
            let slope = loss.expand(kernel::dot(row, weights), row.label()).slope;
            let shift = direction.map_or(zero, |it| zero - kernel::dot(row, it));
            let shift = shift.map(|it| it.clamp(-reach, reach));
            let change = weight * loss.curvature(slope) * shift;
            height = height + change * shift * steepness;
            let slope = Wide::new(weight * slope).plus(Wide::new(change));
            for (column, value) in row.entries() {
                sums[column] = sums[column].plus(slope.times(value));
            }
        }
        for ((entry, sum), &weight) in residual.iter_mut().zip(&sums).zip(weights) {
            *entry = sum.value() / prefixes.totals + weight * prefixes.model.l2;
        }
        height / prefixes.totals
    })
}
