//! The stepping core: dense updates at the cost of a row's nonzeros.

use bytemuck::{cast_slice, cast_slice_mut};

use super::{Rule, State, Visit};
use crate::data::{Row, RowsView};
use crate::model::Model;
use crate::model::kernel::{Lanes, Pair, vectorized};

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
    /// For each column, the v of its weights and then their G.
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
        let new = self.cells.len() / self.width()..features;
        self.cells.resize(self.cells.len().max(self.model.dimension(features)), Pair([0.0; 2]));
        new.for_each(|column| self.forget(column));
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
        columns.for_each(|column| self.move_against_sum(column as usize, step));
    }

    /// G ← 0, leaving w as it is, and makes w equal to `copy` times the number returned.
    ///
    /// Since the last call, `copy` has not changed and the iterate has met only these rows, in so
    /// many steps. If they are few, the time is that of their nonzeros.
    pub(super) fn settle(&mut self, rows: RowsView, steps: usize, copy: &mut [f64]) -> f64 {
        let width = self.width();
        let mut settle = |this: &mut Self, column: usize| {
            this.move_against_sum(column, this.drift);
            copy[column * width..][..width].copy_from_slice(this.column(column).0);
        };
        if steps == self.steps_since_fold && rows.nonzeros() < rows.features() {
            let columns = rows.iter().flat_map(Row::columns);
            columns.for_each(|&column| settle(self, column as usize));
        } else {
            (0..self.cells.len() / width).for_each(|column| settle(self, column));
        }
        (self.drift, self.steps_since_fold) = (0.0, 0);
        self.scale
    }

    /// Reads w without disturbing the state.
    pub fn write_weights(&self, weights: &mut [f64]) {
        vectorized!(|| {
            let (width, Pair([scale, drift])) = (self.width(), self.mix());
            let columns = cast_slice::<_, f64>(&self.cells).chunks_exact(2 * width);
            for (weights, column) in weights.chunks_exact_mut(width).zip(columns) {
                for k in 0..width {
                    weights[k] = column[k] * scale + column[width + k] * drift;
                }
            }
        });
    }

    /// Weight number `index`, or 0 if there is no room for it yet.
    #[inline(always)]
    pub fn weight(&self, index: usize) -> f64 {
        if index >= self.cells.len() {
            return 0.0;
        }
        let (first, width) = (index + index / self.width() * self.width(), self.width());
        let numbers: &[f64] = cast_slice(&self.cells);
        (Pair([numbers[first], numbers[first + width]]) * self.mix()).total()
    }

    /// Takes a column's weights back to their start, and their part of G to zero.
    pub fn forget(&mut self, column: usize) {
        let Self { model, scale, .. } = *self;
        let (vs, sums) = self.column(column);
        for (v, index) in vs.iter_mut().zip(model.dimension(column)..) {
            *v = model.initial_weight(index) / scale;
        }
        sums.fill(0.0);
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

    /// The weights of one column.
    #[inline(always)]
    fn width(&self) -> usize {
        self.model.dimension(1)
    }

    /// A column's v and G.
    #[inline(always)]
    fn column(&mut self, column: usize) -> (&mut [f64], &mut [f64]) {
        let width = self.width();
        cast_slice_mut(&mut self.cells[column * width..][..width]).split_at_mut(width)
    }

    /// v ← v − `step`·G, and then G ← 0, in one column.
    #[inline(always)]
    fn move_against_sum(&mut self, column: usize, step: f64) {
        let (vs, sums) = self.column(column);
        for (v, sum) in vs.iter_mut().zip(sums) {
            *v -= step * std::mem::take(sum);
        }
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
        fold(self.model, self.mix(), &mut self.cells);
        (self.scale, self.drift, self.steps_since_fold) = (1.0, 0.0, 0);
    }
}

/// Out of line, because it is rare and every kernel would hold a copy.
#[inline(never)]
fn fold(model: impl Model, Pair([scale, drift]): Pair, cells: &mut [Pair]) {
    let width = model.dimension(1);
    for column in cast_slice_mut::<_, f64>(cells).chunks_exact_mut(2 * width) {
        for k in 0..width {
            column[k] = column[k] * scale + column[width + k] * drift;
        }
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
