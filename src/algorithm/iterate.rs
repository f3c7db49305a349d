//! The stepping core: dense updates at the cost of a row's nonzeros.

use super::State;
use super::cells::{Cell, Cells};
use crate::data::{Row, RowsView};
use crate::model::Model;
use crate::model::kernel::{Lanes, Parts, vectorized};

/// The weights w, and a sum of gradients G that every step may move against.
///
/// They are stored as w = `scale`·(v − `drift`·G). Decaying w changes only `scale`, and moving it
/// against G changes only `drift`.
#[derive(Clone, Debug)]
pub struct Iterate<M: Model> {
    /// The objective.
    pub model: M,
    /// η.
    pub step_size: M::Number,
    /// v and G.
    cells: Cells<M>,
    scale: M::Number,
    drift: M::Number,
    steps_since_fold: usize,
}

impl<M: Model> Iterate<M> {
    /// The model at its start, with G = 0.
    pub fn new(model: M, step_size: f64) -> Self {
        let (step_size, [scale, drift]) =
            (model.step_sizes(step_size), [1.0, 0.0].map(Lanes::splat));
        Self { model, step_size, cells: Cells::new(model), scale, drift, steps_since_fold: 0 }
    }

    /// Makes room for new features, at their initial weights.
    pub fn grow(&mut self, features: usize) {
        self.cells.grow(features).for_each(|column| self.forget(column));
    }

    /// What a step reads and writes, for prefetching.
    pub fn cells(&self) -> &[impl Sized] {
        &self.cells.list
    }

    /// Computes the gradient of the row's loss at w.
    #[inline(always)]
    pub fn gradient(&self, row: Row, gradient: &mut M::Gradient) {
        self.model.gradient(row, &self.cells.list, self.mix(), gradient);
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
        self.drift = self.drift + step * pull;
        let mix = Parts([self.drift * tally - step * emphasis, Lanes::splat(tally)]);
        self.model.add(row, gradient, mix, &mut self.cells.list);
    }

    /// G ← G + `tally`·g, leaving w as it is.
    #[inline(always)]
    pub fn accumulate(&mut self, row: Row, gradient: &M::Gradient, tally: f64) {
        self.model.add(
            row,
            gradient,
            Parts([self.drift * tally, Lanes::splat(tally)]),
            &mut self.cells.list,
        );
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
    pub(super) fn settle(
        &mut self,
        rows: RowsView,
        steps: usize,
        copy: &mut [M::Number],
    ) -> M::Number {
        let few = steps == self.steps_since_fold && rows.nonzeros() < rows.features();
        let touched = few.then(|| Vec::from_iter(rows.iter().flat_map(Row::columns).copied()));
        vectorized!(|| {
            let (width, drift) = (self.cells.width(), self.drift);
            for place in 0..touched.as_ref().map_or(self.cells.columns(), Vec::len) {
                let column = touched.as_ref().map_or(place, |columns| columns[place] as usize);
                self.move_against_sum(column, drift);
                copy[column * width..][..width].copy_from_slice(self.cells.column(column).0);
            }
        });
        (self.drift, self.steps_since_fold) = (Lanes::splat(0.0), 0);
        self.scale
    }

    /// Reads w without disturbing the state.
    pub fn write_weights(&self, weights: &mut [f64]) {
        self.cells.write_weights(self.mix(), weights);
    }

    /// Weight number `index`, or 0 if there is no room for it yet.
    #[inline(always)]
    pub fn weight(&self, index: usize) -> f64 {
        self.cells.weight(index, self.mix())
    }

    /// Takes a column's weights back to their start, and their part of G to zero.
    pub fn forget(&mut self, column: usize) {
        self.cells.reset(column, Parts([M::Number::splat(1.0) / self.scale, Lanes::splat(0.0)]));
    }

    /// Writes itself down, under names that begin with `iterate`.
    pub fn save(&self, state: &mut State) {
        state.put("iterate.cells", self.cells.numbers());
        state.put("iterate", [self.scale.last(), self.drift.last(), self.steps_since_fold as f64]);
    }

    /// Goes on from what [`Iterate::save`] wrote.
    pub fn restore(&mut self, state: &State) -> Option<()> {
        let [scale, drift, steps] = state.numbers("iterate")?;
        (self.scale, self.drift, self.steps_since_fold) =
            (Lanes::splat(scale), Lanes::splat(drift), steps as usize);
        self.cells.restore(state.groups("iterate.cells")?);
        Some(())
    }

    /// v ← v − `step`·G, and then G ← 0, in one column.
    #[inline(always)]
    fn move_against_sum(&mut self, column: usize, step: M::Number) {
        let (vs, sums) = self.cells.column(column);
        for (v, sum) in vs.iter_mut().zip(sums) {
            *v = *v - step * std::mem::replace(sum, Lanes::splat(0.0));
        }
    }

    #[inline(always)]
    fn mix(&self) -> Cell<M> {
        Parts([self.scale, self.scale * -1.0 * self.drift])
    }

    /// w ← (1 − ημ)w. Returns η in the units of v.
    #[inline(always)]
    fn decay(&mut self) -> M::Number {
        self.scale = self.scale * (self.step_size * -self.model.weight_decay() + 1.0);
        self.steps_since_fold += 1;
        // The drift costs digits in proportion to the steps behind it; folding after as many
        // steps as there are weights keeps the cost of a step constant. At ημ = 1 the scale is 0.
        let overdue = self.steps_since_fold > self.cells.list.len().max(1 << 12);
        let ([least, most], size) =
            ([1e-100, 1e100].map(M::Number::splat), self.scale.map(f64::abs));
        if overdue || !(least.all_within(size) & size.all_within(most)) {
            self.fold();
        }
        self.step_size / self.scale
    }

    /// Makes v equal to w.
    #[inline(always)]
    fn fold(&mut self) {
        self.cells.remix([self.mix(), Parts([0.0, 1.0].map(Lanes::splat))]);
        (self.scale, self.drift, self.steps_since_fold) = (Lanes::splat(1.0), Lanes::splat(0.0), 0);
    }
}
