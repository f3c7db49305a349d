//! The size and the weight of a sample.

use super::State;
use crate::data::Row;

/// The number and the total weight of the rows in the sample T.
#[derive(Clone, Copy, Debug, Default)]
pub struct Sample {
    size: usize,
    total: f64,
    /// What rounding has left out of the total, which is all that remains when a heavy row retires.
    remainder: f64,
    /// One over the mean weight.
    unit: f64,
}

impl Sample {
    /// |T|.
    #[inline(always)]
    pub fn size(&self) -> usize {
        self.size
    }

    /// The sum of the rows' weights.
    #[inline(always)]
    pub fn total_weight(&self) -> f64 {
        self.total
    }

    /// The row's weight over the mean weight. Over uniform draws, gradients times this have the
    /// gradient of the risk as their mean.
    #[inline(always)]
    pub fn emphasis(&self, row: Row) -> f64 {
        row.weight() * self.unit
    }

    #[inline(always)]
    pub(super) fn mean_weight(&self) -> f64 {
        self.total / self.size as f64
    }

    /// The share of the rows that has stayed, just after `retired` have left.
    pub(super) fn share_kept(&self, retired: usize) -> f64 {
        self.size.max(1) as f64 / (self.size.max(1) + retired) as f64
    }

    #[inline(always)]
    pub(super) fn admit(&mut self, weight: f64) {
        self.size += 1;
        self.add(weight);
    }

    pub(super) fn retire(&mut self, row: Row) {
        self.size -= 1;
        self.add(-row.weight());
    }

    pub(super) fn save(&self, state: &mut State) {
        state.put("total_weight", [self.total, self.remainder]);
    }

    /// A state without a total is of rows that all have the weight 1.
    pub(super) fn restore(size: usize, state: &State) -> Self {
        let [total, remainder] = state.numbers("total_weight").unwrap_or([size as f64, 0.0]);
        Self { size, total, remainder, unit: size as f64 / total }
    }

    /// Knuth's exact sum of two numbers.
    #[inline(always)]
    fn add(&mut self, weight: f64) {
        let sum = self.total + weight;
        let taken = sum - self.total;
        let lost = self.remainder + ((self.total - (sum - taken)) + (weight - taken));
        self.total = sum + lost;
        self.remainder = lost - (self.total - sum);
        self.unit = self.size as f64 / self.total;
    }
}
