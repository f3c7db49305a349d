//! Linear models: logistic regression and least squares.

use super::kernel::{self, Lanes, Parts};
use super::{Loss, Model};
use crate::data::Row;

/// The objective: mean loss of xᵀw, plus (μ/2)‖w‖².
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Linear {
    /// The loss of one row.
    pub loss: Loss,
    /// μ.
    pub l2: f64,
}

impl Linear {
    /// The slope of the row's loss.
    #[inline(always)]
    pub(super) fn slope<N: Lanes, const P: usize>(
        self,
        row: Row,
        cells: &[Parts<N, P>],
        mix: Parts<N, P>,
    ) -> N {
        self.loss.slopes(kernel::dot(row, cells).mixed(mix), row.label())
    }

    /// The slope s that the loss has at `prediction` − `leverage`·(s − `old`): where a row's
    /// prediction comes to rest, if each unit of its slope pushes it back by `leverage`.
    #[inline(always)]
    pub(crate) fn implicit_slope(
        self,
        prediction: f64,
        label: f64,
        leverage: f64,
        old: f64,
    ) -> f64 {
        if self.loss == Loss::Squared {
            return old + (prediction - label - old) / (1.0 + leverage);
        }
        // The sigmoid bends one way on each side of 0, so Newton's method cannot overshoot
        // twice if it is kept on the root's side.
        let side = (prediction + leverage * (old + label / 2.0)).signum();
        let mut at = prediction;
        for _ in 0..1000 {
            at = side * (side * at).max(0.0);
            let slope = self.loss.slope(at, label);
            let curvature = self.loss.curvature(slope);
            let step = (prediction - at - leverage * (slope - old)) / (1.0 + leverage * curvature);
            if step.abs() <= 1e-7 * (1.0 + 1e-6 * at.abs()) {
                return slope + curvature * step;
            }
            at += step;
        }
        self.loss.slope(at, label)
    }
}

impl Model for Linear {
    type Number = f64;

    /// The loss's slope: the gradient is that multiple of the row.
    type Gradient = [f64; 1];

    #[inline(always)]
    fn zero_gradient(&self) -> [f64; 1] {
        [0.0]
    }

    #[inline(always)]
    fn dimension(&self, features: usize) -> usize {
        features
    }

    fn initial_weight(&self, _: usize) -> f64 {
        0.0
    }

    #[inline(always)]
    fn weight_decay(&self) -> f64 {
        self.l2
    }

    #[inline(always)]
    fn loss(&self) -> Loss {
        self.loss
    }

    #[inline(always)]
    fn gradient<const P: usize>(
        &self,
        row: Row,
        cells: &[Parts<f64, P>],
        mix: Parts<f64, P>,
        gradient: &mut Self::Gradient,
    ) {
        *gradient = [self.slope(row, cells, mix)];
    }

    #[inline(always)]
    fn add<const P: usize>(
        &self,
        row: Row,
        gradient: &Self::Gradient,
        mix: Parts<f64, P>,
        cells: &mut [Parts<f64, P>],
    ) {
        kernel::add(row, mix.times(gradient[0]), cells);
    }

    #[inline(always)]
    fn predict<V: Lanes>(&self, row: Row, weights: &[V]) -> V {
        kernel::dot(row, weights)
    }
}
