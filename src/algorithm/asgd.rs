//! Averaged SGD: streaming SGD that reports a polynomial-decay average of its iterates.

use super::passes::Passes;
use super::{Algorithm, Kind, Setup};
use crate::data::{Row, RowsView};
use crate::model::Model;
use crate::model::kernel::{Lanes, Pair, vectorized};

pub fn kind() -> Kind {
    Kind::new("asgd", Asgd::new)
        .titled("Averaged SGD")
        .about("Streaming SGD with polynomial-decay averaging.")
        .factorizing(Asgd::new)
}

/// Steps by w ← w − η(∇loss(w) + μw), on unseen points first and then in shuffled passes.
/// The model is the mean of the iterates, in which iterate number t has the weight t⁴.
#[derive(Clone, Debug)]
pub struct Asgd<M> {
    iterate: Averaged<M>,
    order: Passes,
}

/// w = `scale`·v, and the weighted sum of the iterates is u + `share`·v.
#[derive(Clone, Debug)]
struct Averaged<M> {
    model: M,
    /// η.
    step_size: f64,
    /// v and u, side by side.
    cells: Vec<Pair>,
    scale: f64,
    share: f64,
    /// t.
    steps: f64,
    /// The sum of the iterates' weights.
    total: f64,
}

impl<M: Model> Averaged<M> {
    /// Makes room for new features, which have had their initial weights in every iterate.
    fn grow(&mut self, features: usize) {
        let new = self.cells.len()..self.model.dimension(features);
        let unit = Pair([1.0 / self.scale, self.total - self.share / self.scale]);
        self.cells.extend(new.map(|index| unit * self.model.initial_weight(index)));
    }

    #[inline(always)]
    fn step(&mut self, row: Row, gradient: &mut M::Gradient) {
        self.model.gradient(row, &self.cells, Pair([self.scale, 0.0]), gradient);
        self.scale *= 1.0 - self.step_size * self.model.weight_decay();
        // As the scale shrinks, u and `share`·v grow and cancel, which costs digits.
        if !(1e-5..1e5).contains(&self.scale.abs()) {
            self.fold();
        }
        let step = self.step_size / self.scale;
        self.model.add(row, gradient, Pair([-step, step * self.share]), &mut self.cells);
        self.steps += 1.0;
        let weight = (self.steps * self.steps) * (self.steps * self.steps);
        self.share += weight * self.scale;
        self.total += weight;
    }

    /// Makes v equal to w, and u to the sum.
    fn fold(&mut self) {
        for Pair([v, u]) in &mut self.cells {
            (*v, *u) = (self.scale * *v, *u + self.share * *v);
        }
        (self.scale, self.share) = (1.0, 0.0);
    }
}

impl<M: Model> Asgd<M> {
    fn new(Setup { model, step_size, draws, .. }: Setup<M>) -> Self {
        let cells = Vec::new();
        let iterate =
            Averaged { model, step_size, cells, scale: 1.0, share: 0.0, steps: 0.0, total: 0.0 };
        Self { iterate, order: Passes::new(draws) }
    }
}

impl<M: Model> Algorithm for Asgd<M> {
    fn advance(&mut self, arrived: RowsView, budget: u64) {
        let mut gradient = self.iterate.model.zero_gradient();
        self.iterate.grow(arrived.features());
        vectorized(
            #[inline(always)]
            || {
                let (admitted, revisited) = self.order.tick(arrived.len(), budget);
                for (_, row) in
                    arrived.visit(admitted.chain(revisited)).with_weights(&self.iterate.cells)
                {
                    self.iterate.step(row, &mut gradient);
                }
            },
        );
    }

    fn write_weights(&self, weights: &mut [f64]) {
        let Averaged { share, total, ref cells, .. } = self.iterate;
        let mix = if total > 0.0 { Pair([share, 1.0]) / total } else { Pair([1.0, 0.0]) };
        for (weight, &cell) in weights.iter_mut().zip(cells) {
            *weight = (cell * mix).total();
        }
    }

    fn sample_size(&self) -> usize {
        self.order.sample_size()
    }

    fn gradients(&self) -> u64 {
        self.order.visits()
    }
}
