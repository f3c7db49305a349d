//! Losses, factorization, risk evaluation and the optimum.

mod auc;
mod evaluation;
mod factorization;
pub(crate) mod kernel;
mod linear;
mod loss;
mod optimum;
pub(crate) mod strangers;

pub use auc::auc;
pub use evaluation::{Evaluator, Measurement, Scores};
pub use factorization::Factorization;
pub use linear::Linear;
pub use loss::Loss;
pub use optimum::{Optimum, minimize, prefix_optima};

use crate::data::Row;
use kernel::Lanes;

/// What algorithms and evaluation need of a model, so that each is written once for all models.
///
/// Algorithms keep several numbers side by side for each weight, in `cells`. The weight itself is
/// the sum of its cell's lanes, each multiplied by that lane of `mix`.
pub trait Model: Copy + Send + Sync + 'static {
    /// The few numbers that, with the row, determine the gradient of the row's loss.
    type Gradient: AsRef<[f64]> + AsMut<[f64]>;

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

    /// Adds the row's gradient, times each lane of `mix`, to that lane of the cells.
    fn add<V: Lanes>(&self, row: Row, gradient: &Self::Gradient, mix: V, cells: &mut [V]);

    /// The prediction, and the penalty that is part of the row's loss, for a model in each lane.
    fn predict<V: Lanes>(&self, row: Row, weights: &[V]) -> (V, V);
}

/// A model that is chosen at run time.
#[derive(Clone, Copy, Debug)]
pub enum AnyModel {
    /// Logistic regression or least squares.
    Linear(Linear),
    /// Matrix factorization.
    Factorization(Factorization),
}

impl AnyModel {
    /// The number of weights for this many features.
    pub fn dimension(&self, features: usize) -> usize {
        match self {
            Self::Linear(model) => model.dimension(features),
            Self::Factorization(model) => model.dimension(features),
        }
    }
}
