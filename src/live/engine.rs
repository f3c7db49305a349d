//! The algorithms that can give up old points, as one type that can be stored.

use serde::{Deserialize, Serialize};

use super::{LiveError, Settings};
use crate::algorithm::{Algorithm, Kind, Sampling, Sgd, Strsaga, StrsagaPlus};
use crate::data::{Row, RowsView};
use crate::model::Linear;
use crate::random::Seed;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) enum Engine {
    StrsagaPlus(StrsagaPlus),
    Strsaga(Strsaga<Linear>),
    Sgd(Sgd<Linear>),
}

impl Engine {
    pub fn new(settings: &Settings) -> Result<Self, LiveError> {
        let Settings { algorithm: kind, loss, l2, step_size, seed, .. } = *settings;
        let (model, draws) = (Linear { loss, l2 }, Seed::new(seed, 0).draws(kind.name()));
        let given = step_size.ok_or(LiveError::NoStepSize(kind));
        Ok(match kind {
            Kind::StrsagaPlus => {
                let step_size = step_size.unwrap_or(StrsagaPlus::UNTUNED_STEP_SIZE);
                Self::StrsagaPlus(StrsagaPlus::new(model, step_size, draws))
            }
            Kind::Strsaga => Self::Strsaga(Strsaga::new(model, given?, Sampling::default(), draws)),
            Kind::Sgd => Self::Sgd(Sgd::new(model, given?, draws)),
            Kind::Dynasaga | Kind::Ssvrg | Kind::Asgd => return Err(LiveError::NotLive(kind)),
        })
    }

    pub fn algorithm(&self) -> &dyn Algorithm {
        match self {
            Self::StrsagaPlus(it) => it,
            Self::Strsaga(it) => it,
            Self::Sgd(it) => it,
        }
    }

    pub fn advance(&mut self, arrived: RowsView, budget: u64) {
        match self {
            Self::StrsagaPlus(it) => it.advance(arrived, budget),
            Self::Strsaga(it) => it.advance(arrived, budget),
            Self::Sgd(it) => it.advance(arrived, budget),
        }
    }

    /// xᵀw.
    pub fn predict(&self, row: Row) -> f64 {
        match self {
            Self::StrsagaPlus(it) => it.predict(row),
            Self::Strsaga(it) => it.predict(row),
            Self::Sgd(it) => it.predict(row),
        }
    }

    /// Takes the oldest points out of T.
    pub fn retire(&mut self, oldest: RowsView) {
        match self {
            Self::StrsagaPlus(it) => it.retire(oldest, oldest.len()),
            Self::Strsaga(it) => it.retire(oldest),
            Self::Sgd(it) => it.retire(oldest.len()),
        }
    }

    /// Readies a column that no row has any more for another feature.
    pub fn forget(&mut self, column: usize) {
        match self {
            // It clears a column as the last row that has it retires.
            Self::StrsagaPlus(_) => {}
            Self::Strsaga(it) => it.forget(column),
            Self::Sgd(it) => it.forget(column),
        }
    }
}
