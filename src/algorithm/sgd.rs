//! Streaming SGD: unseen points first, then uniform draws from all that has arrived.

use super::{Ability, Algorithm, Iterate, Kind, Setup, State};
use crate::data::{Row, RowsView};
use crate::model::Model;
use crate::model::kernel::vectorized;
use crate::random::Draws;

pub fn kind() -> Kind {
    Kind::new("sgd", Sgd::new)
        .titled("SGD")
        .about("Stochastic gradient descent, unseen points first.")
        .able_to(&[Ability::KeepWindow, Ability::Train])
        .factorizing(Sgd::new)
}

/// Steps by w ← w − η(∇loss(w) + μw), with a constant η.
#[derive(Clone, Debug)]
pub struct Sgd<M> {
    iterate: Iterate<M>,
    order: UnseenFirst,
}

/// The order in which SGD visits points.
#[derive(Clone, Debug)]
struct UnseenFirst {
    draws: Draws,
    pub seen: usize,
    pub visits: u64,
}

impl UnseenFirst {
    pub fn new(draws: Draws) -> Self {
        Self { draws, seen: 0, visits: 0 }
    }

    /// The points of one tick. Visit number k, counted from 0 over all ticks, uses draw k.
    #[inline(always)]
    pub fn tick(&mut self, arrived: usize, budget: u64) -> impl Iterator<Item = usize> + use<> {
        let Self { draws, seen, visits } = *self;
        let budget = if arrived == 0 { 0 } else { budget };
        let unseen = budget.min((arrived - seen) as u64);
        self.seen += unseen as usize;
        self.visits += budget;
        (0..budget).map(move |k| {
            if k < unseen { seen + k as usize } else { draws.below(arrived, visits + k) }
        })
    }
}

impl<M: Model> Sgd<M> {
    fn new(Setup { model, step_size, draws, .. }: Setup<M>) -> Self {
        Self { iterate: Iterate::new(model, step_size), order: UnseenFirst::new(draws) }
    }
}

impl<M: Model> Algorithm for Sgd<M> {
    fn advance(&mut self, arrived: RowsView, budget: u64) {
        let mut gradient = self.iterate.model.zero_gradient();
        self.iterate.grow(arrived.features());
        vectorized(
            #[inline(always)]
            || {
                for (_, row) in arrived
                    .visit(self.order.tick(arrived.len(), budget))
                    .with_weights(self.iterate.cells())
                {
                    self.iterate.gradient(row, &mut gradient);
                    self.iterate.step(row, &gradient, 0.0, 0.0);
                }
            },
        );
    }

    fn write_weights(&self, weights: &mut [f64]) {
        self.iterate.write_weights(weights);
    }

    fn sample_size(&self) -> usize {
        self.order.seen
    }

    fn gradients(&self) -> u64 {
        self.order.visits
    }

    fn retire(&mut self, oldest: RowsView) {
        self.order.seen -= oldest.len();
    }

    fn forget(&mut self, column: usize) {
        self.iterate.forget(column);
    }

    fn predict(&self, row: Row) -> f64 {
        self.iterate.predict(row)
    }

    fn save(&self, state: &mut State) {
        self.iterate.save(state);
        state.put("order", [self.order.seen as f64, self.order.visits as f64]);
    }

    fn restore(&mut self, state: &State) -> Option<()> {
        let [seen, visits] = state.numbers("order")?;
        (self.order.seen, self.order.visits) = (seen as usize, visits as u64);
        self.iterate.restore(state)
    }
}
