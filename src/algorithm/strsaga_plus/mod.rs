//! STRSAGA+: this project's variant of STRSAGA, for linear models.
//!
//! It admits a waiting point on every iteration, revisits in shuffled passes, takes implicit
//! steps whose size each feature sets for itself, and reports an average of its iterates.

mod feature;
mod iterate;

use serde::{Deserialize, Serialize};

use super::Algorithm;
use super::passes::Passes;
use crate::data::{Row, RowsView};
use crate::model::Linear;
use crate::model::kernel::{Prefetched, vectorized};
use crate::random::Draws;
use iterate::Iterate;

/// STRSAGA+. Past making room for them, only [`Algorithm::write_weights`] takes time in proportion
/// to the number of features, so ticks may be as small as one row.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct StrsagaPlus {
    iterate: Iterate,
    order: Passes,
    /// The stored slope α of each point of T, after those of `retired` points that have left.
    stored: Vec<f64>,
    retired: usize,
}

impl StrsagaPlus {
    /// The step size for when there is no pilot run to tune it on.
    pub const UNTUNED_STEP_SIZE: f64 = 1.0;

    /// The algorithm before any point has arrived.
    ///
    /// `step_size` has no unit: it scales steps that are computed from the rows seen so far.
    /// The model's μ must be positive.
    pub fn new(model: Linear, step_size: f64, draws: Draws) -> Self {
        let (iterate, order) = (Iterate::new(model, step_size), Passes::new(draws));
        Self { iterate, order, stored: Vec::new(), retired: 0 }
    }

    /// xᵀw for the reported model. Columns that it has not seen count as 0.
    pub fn predict(&self, row: Row) -> f64 {
        row.entries().fold(0.0, |sum, (column, value)| sum + self.iterate.average(column) * value)
    }

    /// Takes the oldest `count` points out of T, with their stored gradients. `rows` begins with
    /// those points, and the rows of later calls begin after them.
    ///
    /// # Panics
    /// If T or `rows` has fewer points.
    pub fn retire(&mut self, rows: RowsView, count: usize) {
        let stored = &self.stored[self.retired..][..count];
        for (row, &stored) in rows.slice(0..count).iter().zip(stored) {
            self.iterate.retire(row, stored);
        }
        self.order.retire(count);
        self.retired += count;
    }
}

impl Algorithm for StrsagaPlus {
    fn advance(&mut self, arrived: RowsView, budget: u64) {
        self.iterate.grow(arrived.features());
        if self.retired > self.order.sample_size() {
            self.stored.drain(..std::mem::take(&mut self.retired));
            self.iterate.recount(arrived.slice(0..self.stored.len()), &self.stored);
        }
        vectorized(
            #[inline(always)]
            || {
                let (admitted, revisited) = self.order.tick(arrived.len(), budget);
                for (point, row) in arrived.visit(admitted).with_weights(self.iterate.cells()) {
                    self.stored.push(self.iterate.admit(row));
                    self.iterate.deflate_if_due(arrived.slice(0..point + 1));
                }
                let stored = &mut self.stored[self.retired..];
                let picks = revisited.map(|point| (point, ()));
                for (point, row, ()) in Prefetched::with_table(arrived, picks, stored, 1)
                    .with_weights(self.iterate.cells())
                {
                    stored[point] = self.iterate.revisit(row, stored[point]);
                    self.iterate.deflate_if_due(arrived);
                }
            },
        );
    }

    fn write_weights(&self, weights: &mut [f64]) {
        for (column, weight) in weights.iter_mut().enumerate() {
            *weight = self.iterate.average(column);
        }
    }

    fn sample_size(&self) -> usize {
        self.order.sample_size()
    }

    fn gradients(&self) -> u64 {
        self.order.visits()
    }
}
