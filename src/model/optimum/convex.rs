//! Chooses the solver for a linear model.

use super::certificate::Certificate;
use super::dual::DualAscent;
use super::newton::Newton;
use crate::data::RowsView;
use crate::model::kernel::Lanes;
use crate::model::{Linear, Loss};

/// Up to here the Hessian is cheap to factor, and Newton's method needs only a few passes.
const FEW_FEATURES: usize = 400;

/// Three solvers, from the quickest to the surest. Each starts where the one before gave up.
pub struct ConvexSolver<'a, V> {
    /// For many features, for as long as it converges quickly.
    dual: Option<DualAscent<'a, V>>,
    together: Newton<'a, V>,
    /// For prefixes that are too unlike each other to share a preconditioner.
    singly: Newton<'a, f64>,
    tolerance: f64,
}

impl<'a, V: Lanes> ConvexSolver<'a, V> {
    pub fn new(model: Linear, rows: RowsView<'a>, tolerance: f64) -> Self {
        let dual =
            (rows.features() > FEW_FEATURES).then(|| DualAscent::new(model, rows, tolerance));
        let together = Newton::new(model, rows, tolerance);
        Self { dual, together, singly: Newton::new(model, rows, tolerance), tolerance }
    }

    /// Lengths rise from lane to lane and from call to call.
    pub fn solve(&mut self, lengths: V) -> Certificate<V> {
        if let Some(certificate) = self.dual.as_mut().and_then(|dual| dual.solve(lengths)) {
            return certificate;
        }
        let certificate = self.together.solve(lengths, self.dual.take().map(|dual| dual.weights));
        if V::COUNT == 1 || certificate.unfinished(self.tolerance).is_none() {
            return certificate;
        }
        let solve_lane = |lane| {
            let start = self.together.weights.iter().map(|weight| weight.lane(lane)).collect();
            self.singly.solve(lengths.lane(lane), Some(start))
        };
        let lanes: Vec<_> = (0..V::COUNT).map(solve_lane).collect();
        self.together.weights = self.singly.weights.iter().copied().map(V::splat).collect();
        Certificate::from_lanes(&lanes)
    }

    /// The last solution.
    pub fn into_weights(self) -> Vec<V> {
        self.dual.map_or(self.together.weights, |dual| dual.weights)
    }
}

/// Panics on a problem for which a certificate would prove nothing.
pub fn check(Linear { loss, l2 }: Linear, rows: RowsView) {
    assert!(l2 > 0.0 && l2.is_finite(), "the optimum needs a positive l2, not {l2}");
    for (index, row) in rows.iter().enumerate() {
        let (label, weight) = (row.label(), row.weight());
        assert!(
            loss != Loss::Logistic || label.abs() == 1.0,
            "the logistic loss needs labels of -1 and 1, but row {index} has {label}"
        );
        assert!(label.is_finite(), "labels must be finite, but row {index} has {label}");
        assert!(
            weight > 0.0 && weight.is_finite(),
            "weights must be positive and finite, but row {index} has {weight}"
        );
    }
}
