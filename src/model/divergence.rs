//! The one rule for divergence, in experiments and in live training.

use super::AnyModel;

/// A risk this many times the worst loss of the starting model counts as divergence.
const BLOW_UP: f64 = 1e3;

/// The largest risk of a model that has not diverged, on labels within ±`largest_label`.
/// Compare with `risk <= limit`, which a NaN fails.
pub(crate) fn divergence_limit(model: AnyModel, largest_label: f64) -> f64 {
    let worst_initial_loss = match model {
        AnyModel::Linear(model) => model.loss.value(0.0, largest_label),
        AnyModel::Factorization(model) => {
            (largest_label + model.rank as f64).powi(2) / 2.0 + model.l2 * model.rank as f64
        }
    };
    BLOW_UP * worst_initial_loss.max(1.0)
}
