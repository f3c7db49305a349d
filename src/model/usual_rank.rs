//! Factorization at the default rank, compiled for that rank.

use super::kernel::{Lanes, Parts};
use super::{Factorization, Loss, Model};
use crate::data::Row;

const RANK: usize = Factorization::USUAL_RANK;

/// Gives the same digits as the [`Factorization`] in it. With a rank that the compiler knows,
/// loops unroll and a gradient stays in registers, which halves the time of a step.
#[derive(Clone, Copy, Debug)]
pub(crate) struct UsualRank(Factorization);

impl UsualRank {
    pub fn of(model: Factorization) -> Option<Self> {
        (model.rank == RANK).then_some(Self(model))
    }

    #[inline(always)]
    fn general(&self) -> Factorization {
        Factorization { rank: RANK, ..self.0 }
    }
}

impl Model for UsualRank {
    type Number = f64;
    type Gradient = [f64; 2 * RANK];

    #[inline(always)]
    fn zero_gradient(&self) -> Self::Gradient {
        [0.0; 2 * RANK]
    }

    #[inline(always)]
    fn dimension(&self, features: usize) -> usize {
        self.general().dimension(features)
    }

    fn initial_weight(&self, index: usize) -> f64 {
        self.0.initial_weight(index)
    }

    #[inline(always)]
    fn weight_decay(&self) -> f64 {
        self.0.weight_decay()
    }

    #[inline(always)]
    fn loss(&self) -> Loss {
        self.0.loss()
    }

    #[inline(always)]
    fn gradient<const P: usize>(
        &self,
        row: Row,
        cells: &[Parts<f64, P>],
        mix: Parts<f64, P>,
        gradient: &mut Self::Gradient,
    ) {
        self.general().slopes(row, cells, mix, gradient);
    }

    #[inline(always)]
    fn add<const P: usize>(
        &self,
        row: Row,
        gradient: &Self::Gradient,
        mix: Parts<f64, P>,
        cells: &mut [Parts<f64, P>],
    ) {
        self.general().add_slopes(row, gradient, mix, cells);
    }

    #[inline(always)]
    fn predict<V: Lanes>(&self, row: Row, weights: &[V]) -> V {
        self.general().predict(row, weights)
    }
}
