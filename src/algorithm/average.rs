//! Polynomial-decay averaging of an algorithm's iterates.

use super::{Setting, Setup, State};
use crate::data::Row;
use crate::model::Linear;
use crate::model::kernel::Pair;

/// What each iterate counts for in the mean: number t has the weight t⁴.
#[derive(Clone, Copy, Debug)]
pub(super) struct Ramp {
    /// t. In a window it counts only the steps since the oldest row came.
    steps: f64,
    /// A factor of all weights to come, which makes up for each cut in t.
    unit: f64,
    /// The sum of the weights so far.
    pub total: f64,
}

impl Ramp {
    pub const START: Self = Self { steps: 0.0, unit: 1.0, total: 0.0 };

    /// Counts one more iterate, and returns its weight.
    #[inline(always)]
    pub fn climb(&mut self) -> f64 {
        self.steps += 1.0;
        let weight = self.unit * ((self.steps * self.steps) * (self.steps * self.steps));
        self.total += weight;
        weight
    }

    /// Cuts t as a window cuts the sample, so that the mean looks back no further than the window.
    /// Now and then it returns a number that all weighted sums must be divided by, to stay finite.
    pub fn shorten(&mut self, kept: f64) -> Option<f64> {
        self.steps *= kept;
        self.unit /= (kept * kept) * (kept * kept) * kept;
        (self.unit > 1e100).then(|| {
            self.total /= self.unit;
            std::mem::replace(&mut self.unit, 1.0)
        })
    }

    pub fn save(&self, state: &mut State) {
        state.put("ramp", [self.steps, self.unit, self.total]);
    }

    pub fn restore(state: &State) -> Option<Self> {
        state.numbers("ramp").map(|[steps, unit, total]| Self { steps, unit, total })
    }
}

/// The mean of any linear model's iterates, at the cost of a row's nonzeros.
///
/// A weight is read just before each step on a row that has its column, and counts as having had
/// that value since the last such step.
#[derive(Clone, Debug)]
pub(super) struct Average {
    ramp: Ramp,
    /// For each column, the weighted sum up to its last reading, and the ramp's total then.
    cells: Vec<Pair>,
}

impl Setting {
    /// The setting that [`Stepper::averaged`](super::Stepper::averaged) reads. It is tuned.
    pub fn average() -> Self {
        Self::flag("average", true).about("Whether the model is a mean of the iterates.").tuned()
    }
}

impl Average {
    pub fn if_chosen(setup: &Setup<Linear>) -> Option<Self> {
        setup.flag("average").then_some(Self { ramp: Ramp::START, cells: Vec::new() })
    }

    pub fn grow(&mut self, features: usize) {
        self.cells.resize(features.max(self.cells.len()), Pair([0.0; 2]));
    }

    /// Precedes each step.
    #[inline(always)]
    pub fn observe(&mut self, row: Row, weight: impl Fn(usize) -> f64) {
        let total = self.ramp.total;
        for (column, _) in row.entries() {
            let Pair([sum, until]) = self.cells[column];
            self.cells[column] = Pair([sum + (total - until) * weight(column), total]);
        }
        self.ramp.climb();
    }

    /// The mean of a column whose weight is now `weight`.
    #[inline(always)]
    pub fn of(&self, column: usize, weight: f64) -> f64 {
        let total = self.ramp.total;
        let mean = |&Pair([sum, until]): &Pair| (sum + (total - until) * weight) / total;
        self.cells.get(column).filter(|_| total > 0.0).map_or(weight, mean)
    }

    pub fn shorten(&mut self, kept: f64) {
        if let Some(divisor) = self.ramp.shorten(kept) {
            self.cells.iter_mut().for_each(|cell| *cell = *cell / divisor);
        }
    }

    pub fn forget(&mut self, column: usize) {
        self.cells[column] = Pair([0.0; 2]);
    }

    pub fn save(&self, state: &mut State) {
        self.ramp.save(state);
        state.put("average", self.cells.iter().flat_map(|cell| cell.0));
    }

    pub fn restore(&mut self, state: &State) -> Option<()> {
        self.ramp = Ramp::restore(state)?;
        self.cells = state.groups("average")?.iter().copied().map(Pair).collect();
        Some(())
    }
}
