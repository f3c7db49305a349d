//! Chooses the solver for a linear model.

use super::dual::DualAscent;
use super::newton::Newton;
use crate::data::RowsView;
use crate::model::Linear;
use crate::model::kernel::Lanes;

/// Up to here the Hessian is cheap to factor, and Newton's method needs only a few passes.
const FEW_FEATURES: usize = 400;

/// Dual ascent for many features, for as long as it converges quickly; otherwise Newton's method.
pub struct ConvexSolver<'a, V> {
    dual: Option<DualAscent<'a, V>>,
    newton: Newton<'a, V>,
}

impl<'a, V: Lanes> ConvexSolver<'a, V> {
    pub fn new(model: Linear, rows: RowsView<'a>, tolerance: f64) -> Self {
        let dual =
            (rows.features() > FEW_FEATURES).then(|| DualAscent::new(model, rows, tolerance));
        Self { dual, newton: Newton::new(model, rows, tolerance) }
    }

    /// The risk and its certificate on each lane's prefix. Lengths rise from lane to lane and
    /// from call to call.
    pub fn solve(&mut self, lengths: V) -> (V, V) {
        self.dual.as_mut().and_then(|dual| dual.solve(lengths)).unwrap_or_else(|| {
            self.dual = None;
            self.newton.solve(lengths)
        })
    }

    /// The last solution.
    pub fn into_weights(self) -> Vec<V> {
        self.dual.map_or(self.newton.weights, |dual| dual.weights)
    }
}
