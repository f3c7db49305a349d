//! The loop of every algorithm that takes one step on each row that it visits.

use super::average::Average;
use super::{Algorithm, Order, Sample, Setup, State};
use crate::data::{Row, RowsView};
use crate::model::Linear;
use crate::model::kernel::vectorized;

/// A row whose turn it is.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Visit<'a> {
    /// The row.
    pub row: Row<'a>,
    /// Its place in the sample, from the oldest. On a first visit it is one past all earlier ones.
    pub point: usize,
    /// What to multiply its gradient by: see [`Sample::emphasis`].
    pub emphasis: f64,
    /// The sample, which has the row.
    pub sample: &'a Sample,
}

/// Weights, and a way to step. [`Iterate::stepping`](super::Iterate::stepping) makes one of a
/// closure.
pub trait Rule: Send + Sync {
    /// Makes room for this many features, if it has less.
    fn grow(&mut self, features: usize);

    /// What it keeps for the columns, in their order. This is fetched into the cache ahead of time.
    fn cells(&self) -> &[impl Sized];

    /// Takes one step, for one gradient computation. Mark it `#[inline(always)]`, so that it is
    /// compiled for each instruction set.
    fn step(&mut self, visit: Visit);

    /// Weight number `index`, or 0 if it has no room for that.
    fn weight(&self, index: usize) -> f64;

    /// All the weights. Replace this only to make it quicker.
    fn write_weights(&self, weights: &mut [f64]) {
        weights.iter_mut().enumerate().for_each(|(index, weight)| *weight = self.weight(index));
    }

    /// Learns that the oldest rows have left the sample.
    fn retire(&mut self, _oldest: RowsView, _remaining: &Sample) {}

    /// See [`Algorithm::forget`].
    fn forget(&mut self, column: usize);

    /// See [`Algorithm::save`].
    fn save(&self, state: &mut State);

    /// See [`Algorithm::restore`].
    fn restore(&mut self, state: &State) -> Option<()>;
}

/// Makes an [`Algorithm`] of a [`Rule`] and an [`Order`], which can keep a window and train.
///
/// It requests each row from memory well before its turn, and runs the steps with the widest
/// instructions that the processor has.
#[derive(Clone, Debug)]
pub struct Stepper<R> {
    rule: R,
    order: Order,
    sample: Sample,
    average: Option<Average>,
}

impl<R: Rule> Stepper<R> {
    /// Its model is the last iterate.
    pub fn new(rule: R, order: Order) -> Self {
        Self { rule, order, sample: Sample::default(), average: None }
    }

    /// Makes its model a mean of the iterates if the setup says so. The kind must declare
    /// [`Setting::average`](super::Setting::average).
    pub fn averaged(self, setup: &Setup<Linear>) -> Self {
        Self { average: Average::if_chosen(setup), ..self }
    }

    #[inline(always)]
    fn weight(&self, index: usize) -> f64 {
        let weight = self.rule.weight(index);
        self.average.as_ref().map_or(weight, |average| average.of(index, weight))
    }
}

impl<R: Rule> Algorithm for Stepper<R> {
    fn advance(&mut self, arrived: RowsView, budget: u64) {
        let Self { rule, order, sample, average } = self;
        rule.grow(arrived.features());
        average.iter_mut().for_each(|average| average.grow(arrived.features()));
        vectorized!(|| {
            let (admitted, revisited) = order.tick(arrived.len(), budget);
            for (point, row) in arrived.visit(admitted.chain(revisited)).with_weights(rule.cells())
            {
                if point == sample.size() {
                    sample.admit(row.weight());
                }
                if let Some(average) = average {
                    average.observe(row, |column| rule.weight(column));
                }
                rule.step(Visit { row, point, emphasis: sample.emphasis(row), sample });
            }
        });
    }

    fn write_weights(&self, weights: &mut [f64]) {
        self.rule.write_weights(weights);
        if let Some(average) = &self.average {
            weights.iter_mut().enumerate().for_each(|(index, it)| *it = average.of(index, *it));
        }
    }

    fn sample_size(&self) -> usize {
        self.sample.size()
    }

    fn gradients(&self) -> u64 {
        self.order.visits()
    }

    fn retire(&mut self, oldest: RowsView) {
        self.order.retire(oldest.len());
        oldest.iter().for_each(|row| self.sample.retire(row));
        self.rule.retire(oldest, &self.sample);
        self.average.iter_mut().for_each(|it| it.shorten(self.sample.share_kept(oldest.len())));
    }

    fn forget(&mut self, column: usize) {
        self.rule.forget(column);
        self.average.iter_mut().for_each(|average| average.forget(column));
    }

    fn predict(&self, row: Row) -> f64 {
        row.entries().fold(0.0, |sum, (column, value)| sum + self.weight(column) * value)
    }

    fn save(&self, state: &mut State) {
        self.rule.save(state);
        self.order.save(state);
        self.sample.save(state);
        self.average.iter().for_each(|average| average.save(state));
    }

    fn restore(&mut self, state: &State) -> Option<()> {
        self.rule.restore(state)?;
        self.order.restore(state)?;
        self.sample = Sample::restore(self.order.sample_size(), state);
        self.average.iter_mut().try_for_each(|average| average.restore(state))
    }
}
