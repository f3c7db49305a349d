//! What all models have in common.

use super::Loss;
use super::kernel::{Lanes, Parts};
use crate::data::Row;

/// What algorithms and evaluation need of a model, so that each is written once for all models.
///
/// Algorithms keep each weight in `P` parts. The weight is the sum of those, each multiplied by
/// that part of `mix`. A column's `cells` hold the first part of all its weights,
/// and then the second.
pub trait Model: Copy + Send + Sync + 'static {
    /// `f64`, unless the model stands for several at once.
    type Number: Lanes;

    /// The few numbers that, with the row, determine the gradient of the row's loss.
    type Gradient: AsRef<[Self::Number]> + AsMut<[Self::Number]> + Send + Sync;

    /// A gradient of zero.
    fn zero_gradient(&self) -> Self::Gradient;

    /// The number of weights for this many features.
    fn dimension(&self, features: usize) -> usize;

    /// The value that weight number `index` starts from.
    fn initial_weight(&self, index: usize) -> f64;

    /// The μ of a penalty (μ/2)‖w‖² that is not part of any row's loss.
    fn weight_decay(&self) -> f64;

    /// What a step size comes to in each of the models that this one stands for.
    fn step_sizes(&self, step_size: f64) -> Self::Number {
        Self::Number::splat(step_size)
    }

    /// The loss of a prediction.
    fn loss(&self) -> Loss;

    /// Computes the gradient of the row's loss.
    fn gradient<const P: usize>(
        &self,
        row: Row,
        cells: &[Parts<Self::Number, P>],
        mix: Parts<Self::Number, P>,
        gradient: &mut Self::Gradient,
    );

    /// Adds the row's gradient, times each part of `mix`, to that part of the weights.
    fn add<const P: usize>(
        &self,
        row: Row,
        gradient: &Self::Gradient,
        mix: Parts<Self::Number, P>,
        cells: &mut [Parts<Self::Number, P>],
    );

    /// The prediction of a model in each lane.
    fn predict<V: Lanes>(&self, row: Row, weights: &[V]) -> V;
}
