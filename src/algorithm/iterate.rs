//! The stepping core: dense updates at the cost of a row's nonzeros.

use super::State;
use crate::data::Row;
use crate::model::Model;
use crate::model::kernel::{Lanes, Pair};

/// The weights w, and a sum of gradients G that every step may move against.
///
/// They are stored as w = `scale`·(v − `drift`·G). Decaying w changes only `scale`, and moving it
/// against G changes only `drift`.
#[derive(Clone, Debug)]
pub struct Iterate<M> {
    /// The objective.
    pub model: M,
    /// η.
    step_size: f64,
    /// v and G, side by side.
    cells: Vec<Pair>,
    scale: f64,
    drift: f64,
    steps_since_fold: usize,
}

impl<M: Model> Iterate<M> {
    /// The model at its start, with G = 0.
    pub fn new(model: M, step_size: f64) -> Self {
        Self { model, step_size, cells: Vec::new(), scale: 1.0, drift: 0.0, steps_since_fold: 0 }
    }

    /// Makes room for new features, at their initial weights.
    pub fn grow(&mut self, features: usize) {
        let new = self.cells.len()..self.model.dimension(features);
        self.cells.extend(new.map(|k| Pair([self.model.initial_weight(k) / self.scale, 0.0])));
    }

    /// What a step reads and writes, for prefetching.
    pub fn cells(&self) -> &[Pair] {
        &self.cells
    }

    /// Computes the gradient of the row's loss at w.
    #[inline(always)]
    pub fn gradient(&self, row: Row, gradient: &mut M::Gradient) {
        self.model.gradient(row, &self.cells, self.mix(), gradient);
    }

    /// w ← w − η(g + `pull`·G + μw), and then G ← G + `tally`·g.
    #[inline(always)]
    pub fn step(&mut self, row: Row, gradient: &M::Gradient, pull: f64, tally: f64) {
        self.scale *= 1.0 - self.step_size * self.model.weight_decay();
        self.steps_since_fold += 1;
        // The drift costs digits in proportion to the steps behind it; folding after as many
        // steps as there are weights keeps the cost of a step constant. At ημ = 1 the scale is 0.
        let overdue = self.steps_since_fold > self.cells.len().max(1 << 12);
        if overdue || !(1e-100..1e100).contains(&self.scale.abs()) {
            self.fold();
        }
        let step = self.step_size / self.scale;
        self.drift += step * pull;
        self.model.add(row, gradient, Pair([self.drift * tally - step, tally]), &mut self.cells);
    }

    /// G ← G + g, leaving w as it is.
    #[inline(always)]
    pub fn accumulate(&mut self, row: Row, gradient: &M::Gradient) {
        self.model.add(row, gradient, Pair([self.drift, 1.0]), &mut self.cells);
    }

    /// G ← 0, leaving w as it is.
    pub fn clear_sum(&mut self) {
        self.fold();
        self.cells.iter_mut().for_each(|cell| cell.0[1] = 0.0);
    }

    /// Reads w without disturbing the state.
    pub fn write_weights(&self, weights: &mut [f64]) {
        let mix = self.mix();
        for (weight, &cell) in weights.iter_mut().zip(&self.cells) {
            *weight = (cell * mix).total();
        }
    }

    /// xᵀw for a linear model. Columns that it has not seen count as 0.
    pub fn predict(&self, row: Row) -> f64 {
        let mix = self.mix();
        let weight = |column| self.cells.get(column).map_or(0.0, |&it: &Pair| (it * mix).total());
        row.entries().fold(0.0, |sum, (column, value)| sum + weight(column) * value)
    }

    /// Takes a column's weights back to their start, and their part of G to zero.
    pub fn forget(&mut self, column: usize) {
        for index in self.model.dimension(column)..self.model.dimension(column + 1) {
            self.cells[index] = Pair([self.model.initial_weight(index) / self.scale, 0.0]);
        }
    }

    /// Writes itself down, under names that begin with `iterate`.
    pub fn save(&self, state: &mut State) {
        state.put("iterate.cells", self.cells.iter().flat_map(|cell| cell.0));
        state.put("iterate", [self.scale, self.drift, self.steps_since_fold as f64]);
    }

    /// Goes on from what [`Iterate::save`] wrote.
    pub fn restore(&mut self, state: &State) -> Option<()> {
        let [scale, drift, steps] = state.numbers("iterate")?;
        (self.scale, self.drift, self.steps_since_fold) = (scale, drift, steps as usize);
        self.cells = state.groups("iterate.cells")?.iter().copied().map(Pair).collect();
        Some(())
    }

    #[inline(always)]
    fn mix(&self) -> Pair {
        Pair([self.scale, -self.scale * self.drift])
    }

    /// Makes v equal to w.
    #[inline(always)]
    fn fold(&mut self) {
        let mix = self.mix();
        self.cells.iter_mut().for_each(|cell| cell.0[0] = (*cell * mix).total());
        (self.scale, self.drift, self.steps_since_fold) = (1.0, 0.0, 0);
    }
}
