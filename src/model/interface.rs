//! What all models have in common.

use super::Loss;
use super::kernel::Lanes;
use crate::data::Row;

/// What algorithms and evaluation need of a model, so that each is written once for all models.
///
/// Algorithms keep each weight in parts, one for each lane of `mix`. The weight is the sum of its
/// parts, each multiplied by its lane. A column's `cells` hold the first part of all its weights,
/// and then the second.
pub trait Model: Copy + Send + Sync + 'static {
    /// The few numbers that, with the row, determine the gradient of the row's loss.
    type Gradient: AsRef<[f64]> + AsMut<[f64]> + Send + Sync;

    /// A gradient of zero.
    fn zero_gradient(&self) -> Self::Gradient;

    /// The number of weights for this many features.
    fn dimension(&self, features: usize) -> usize;

    /// The value that weight number `index` starts from.
    fn initial_weight(&self, index: usize) -> f64;

    /// The μ of a penalty (μ/2)‖w‖² that is not part of any row's loss.
    fn weight_decay(&self) -> f64;

    /// The loss of a prediction.
    fn loss(&self) -> Loss;

    /// Computes the gradient of the row's loss.
    fn gradient<V: Lanes>(&self, row: Row, cells: &[V], mix: V, gradient: &mut Self::Gradient);

    /// Adds the row's gradient, times each lane of `mix`, to that part of the weights.
    fn add<V: Lanes>(&self, row: Row, gradient: &Self::Gradient, mix: V, cells: &mut [V]);

    /// The prediction of a model in each lane.
    fn predict<V: Lanes>(&self, row: Row, weights: &[V]) -> V;
}
