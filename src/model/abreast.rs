//! Eight linear models that meet the same rows, each with a step size of its own.

use super::kernel::{self, Batch, Lanes, Parts};
use super::{Linear, Loss, Model};
use crate::data::Row;

/// One step of a linear model mostly waits for the last. So eight, one in each lane, take little
/// longer. An algorithm's weights are those of one model after another.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Abreast {
    pub model: Linear,
    /// What each multiplies the step size by.
    pub factors: Batch,
}

impl Model for Abreast {
    type Number = Batch;
    type Gradient = [Batch; 1];

    #[inline(always)]
    fn zero_gradient(&self) -> [Batch; 1] {
        [Batch::splat(0.0)]
    }

    #[inline(always)]
    fn dimension(&self, features: usize) -> usize {
        self.model.dimension(features)
    }

    fn initial_weight(&self, index: usize) -> f64 {
        self.model.initial_weight(index)
    }

    #[inline(always)]
    fn weight_decay(&self) -> f64 {
        self.model.weight_decay()
    }

    fn step_sizes(&self, step_size: f64) -> Batch {
        self.factors * step_size
    }

    #[inline(always)]
    fn loss(&self) -> Loss {
        self.model.loss
    }

    #[inline(always)]
    fn gradient<const P: usize>(
        &self,
        row: Row,
        cells: &[Parts<Batch, P>],
        mix: Parts<Batch, P>,
        gradient: &mut Self::Gradient,
    ) {
        *gradient = [self.model.slope(row, cells, mix)];
    }

    #[inline(always)]
    fn add<const P: usize>(
        &self,
        row: Row,
        gradient: &Self::Gradient,
        mix: Parts<Batch, P>,
        cells: &mut [Parts<Batch, P>],
    ) {
        kernel::add(row, mix.times(gradient[0]), cells);
    }

    #[inline(always)]
    fn predict<V: Lanes>(&self, row: Row, weights: &[V]) -> V {
        self.model.predict(row, weights)
    }
}
