//! STRSAGA+: this project's variant of STRSAGA, for linear models.
//!
//! It admits a waiting point on every iteration, revisits in shuffled passes, takes implicit
//! steps whose size each feature sets for itself, and reports an average of its iterates.

mod feature;
mod iterate;

use super::{Ability, Algorithm, Kind, Order, Setup, State};
use crate::data::{Row, RowsView};
use crate::model::Linear;
use crate::model::kernel::{Prefetched, vectorized};
use iterate::Iterate;

pub fn kind() -> Kind {
    Kind::new("strsaga-plus", StrsagaPlus::new)
        .titled("STRSAGA+")
        .about("This project's variant of STRSAGA, with a step for each feature.")
        .usual_step_size(1.0)
        .able_to(&[Ability::GrowSample, Ability::KeepWindow, Ability::Train])
}

/// STRSAGA+. Past making room for them, only [`Algorithm::write_weights`] takes time in proportion
/// to the number of features, so ticks may be as small as one row.
#[derive(Clone, Debug)]
pub struct StrsagaPlus {
    iterate: Iterate,
    order: Order,
    /// The stored slope α of each point of T, after those of `retired` points that have left.
    stored: Vec<f64>,
    retired: usize,
}

impl StrsagaPlus {
    /// The step size has no unit: it scales steps that are computed from the rows seen so far.
    fn new(Setup { model, step_size, draws, .. }: Setup<Linear>) -> Self {
        let (iterate, order) = (Iterate::new(model, step_size), Order::shuffled(draws));
        Self { iterate, order, stored: Vec::new(), retired: 0 }
    }
}

impl Algorithm for StrsagaPlus {
    fn advance(&mut self, arrived: RowsView, budget: u64) {
        self.iterate.grow(arrived.features());
        if self.retired > self.order.sample_size() {
            self.stored.drain(..std::mem::take(&mut self.retired));
            self.iterate.recount(arrived.slice(0..self.stored.len()), &self.stored);
        }
        vectorized!(|| {
            let (admitted, revisited) = self.order.tick(arrived.len(), budget);
            for (point, row) in arrived.visit(admitted).with_weights(self.iterate.cells()) {
                self.stored.push(self.iterate.admit(row));
                self.iterate.deflate_if_due(arrived.slice(0..point + 1));
            }
            let stored = &mut self.stored[self.retired..];
            let picks = revisited.map(|point| (point, ()));
            for (point, row, ()) in
                Prefetched::with_table(arrived, picks, stored, 1).with_weights(self.iterate.cells())
            {
                stored[point] = self.iterate.revisit(row, stored[point]);
                self.iterate.deflate_if_due(arrived);
            }
        });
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

    fn retire(&mut self, oldest: RowsView) {
        for (row, &stored) in oldest.iter().zip(&self.stored[self.retired..][..oldest.len()]) {
            self.iterate.retire(row, stored);
        }
        self.order.retire(oldest.len());
        self.retired += oldest.len();
    }

    /// A column is cleared as the last row that has it retires.
    fn forget(&mut self, _: usize) {}

    fn predict(&self, row: Row) -> f64 {
        row.entries().fold(0.0, |sum, (column, value)| sum + self.iterate.average(column) * value)
    }

    fn save(&self, state: &mut State) {
        self.iterate.save(state);
        self.order.save(state);
        state.put("stored", self.stored.iter().copied());
        state.put("retired", [self.retired as f64]);
    }

    fn restore(&mut self, state: &State) -> Option<()> {
        [self.retired] = state.numbers("retired")?.map(|count| count as usize);
        self.stored = state.list("stored")?.to_vec();
        self.order.restore(state)?;
        self.iterate.restore(state)
    }
}
