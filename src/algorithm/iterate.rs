//! The stepping core: dense updates at the cost of a row's nonzeros.

use super::{Rule, State, Visit};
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
    pub step_size: f64,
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

    /// The rule that takes its steps with this function, which gets each row's gradient at w.
    /// Mark a closure `#[inline(always)]`, so that it is compiled for each instruction set.
    pub fn stepping<F>(self, step: F) -> impl Rule
    where
        F: FnMut(&mut Self, Visit, &mut M::Gradient) + Send + Sync,
    {
        Stepping { gradient: self.model.zero_gradient(), iterate: self, step }
    }

    /// Makes room for new features, at their initial weights.
    pub fn grow(&mut self, features: usize) {
        let new = self.cells.len()..self.model.dimension(features);
        self.cells.extend(new.map(|k| Pair([self.model.initial_weight(k) / self.scale, 0.0])));
    }

    /// What a step reads and writes, for prefetching.
    pub fn cells(&self) -> &[impl Sized] {
        &self.cells
    }

    /// Computes the gradient of the row's loss at w.
    #[inline(always)]
    pub fn gradient(&self, row: Row, gradient: &mut M::Gradient) {
        self.model.gradient(row, &self.cells, self.mix(), gradient);
    }

    /// w ← w − η(`emphasis`·g + μw).
    #[inline(always)]
    pub fn step(&mut self, row: Row, gradient: &M::Gradient, emphasis: f64) {
        self.step_with_sum(row, gradient, emphasis, 0.0, 0.0);
    }

    /// w ← w − η(`emphasis`·g + `pull`·G + μw), and then G ← G + `tally`·g.
    #[inline(always)]
    pub fn step_with_sum(
        &mut self,
        row: Row,
        gradient: &M::Gradient,
        emphasis: f64,
        pull: f64,
        tally: f64,
    ) {
        let step = self.decay();
        self.drift += step * pull;
        let mix = Pair([self.drift * tally - step * emphasis, tally]);
        self.model.add(row, gradient, mix, &mut self.cells);
    }

    /// G ← G + `tally`·g, leaving w as it is.
    #[inline(always)]
    pub fn accumulate(&mut self, row: Row, gradient: &M::Gradient, tally: f64) {
        self.model.add(row, gradient, Pair([self.drift * tally, tally]), &mut self.cells);
    }

    /// w ← w − η(G + μw), and then G ← 0, where G is 0 outside these columns.
    pub(super) fn spend_sum(&mut self, columns: impl Iterator<Item = u32>) {
        let step = self.decay() + self.drift;
        for column in columns.map(|column| column as usize) {
            let weights = self.model.dimension(column)..self.model.dimension(column + 1);
            for Pair([v, sum]) in &mut self.cells[weights] {
                *v -= step * std::mem::take(sum);
            }
        }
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

    /// Weight number `index`, or 0 if there is no room for it yet.
    #[inline(always)]
    pub fn weight(&self, index: usize) -> f64 {
        self.cells.get(index).map_or(0.0, |&cell| (cell * self.mix()).total())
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

    /// w ← (1 − ημ)w. Returns η in the units of v.
    #[inline(always)]
    fn decay(&mut self) -> f64 {
        self.scale *= 1.0 - self.step_size * self.model.weight_decay();
        self.steps_since_fold += 1;
        // The drift costs digits in proportion to the steps behind it; folding after as many
        // steps as there are weights keeps the cost of a step constant. At ημ = 1 the scale is 0.
        let overdue = self.steps_since_fold > self.cells.len().max(1 << 12);
        if overdue || !(1e-100..1e100).contains(&self.scale.abs()) {
            self.fold();
        }
        self.step_size / self.scale
    }

    /// Makes v equal to w.
    #[inline(always)]
    fn fold(&mut self) {
        let mix = self.mix();
        self.cells.iter_mut().for_each(|cell| cell.0[0] = (*cell * mix).total());
        (self.scale, self.drift, self.steps_since_fold) = (1.0, 0.0, 0);
    }
}

struct Stepping<M: Model, F> {
    iterate: Iterate<M>,
    gradient: M::Gradient,
    step: F,
}

impl<M: Model, F> Rule for Stepping<M, F>
where
    F: FnMut(&mut Iterate<M>, Visit, &mut M::Gradient) + Send + Sync,
{
    fn grow(&mut self, features: usize) {
        self.iterate.grow(features);
    }

    fn cells(&self) -> &[impl Sized] {
        self.iterate.cells()
    }

    #[inline(always)]
    fn step(&mut self, visit: Visit) {
        self.iterate.gradient(visit.row, &mut self.gradient);
        (self.step)(&mut self.iterate, visit, &mut self.gradient);
    }

    #[inline(always)]
    fn weight(&self, index: usize) -> f64 {
        self.iterate.weight(index)
    }

    fn forget(&mut self, column: usize) {
        self.iterate.forget(column);
    }

    fn save(&self, state: &mut State) {
        self.iterate.save(state);
    }

    fn restore(&mut self, state: &State) -> Option<()> {
        self.iterate.restore(state)
    }
}
