//! Weights that are kept in two parts, so that changing their mix moves all at once.

use std::ops::Range;

use bytemuck::{Zeroable, cast_slice, cast_slice_mut};

use crate::model::Model;
use crate::model::kernel::{Batch, Lanes, Parts, keep_loop_as_written, vectorized};

/// The two parts of a weight, or what to multiply them by.
pub(super) type Cell<M> = Parts<<M as Model>::Number, 2>;

/// For each column, the first part of its weights and then their second.
#[derive(Clone, Debug)]
pub(super) struct Cells<M: Model> {
    model: M,
    pub list: Vec<Cell<M>>,
}

impl<M: Model> Cells<M> {
    pub fn new(model: M) -> Self {
        Self { model, list: Vec::new() }
    }

    /// The weights of one column.
    #[inline(always)]
    pub fn width(&self) -> usize {
        self.model.dimension(1)
    }

    #[inline(always)]
    pub fn columns(&self) -> usize {
        self.list.len() / self.width()
    }

    /// Makes room for this many columns, and returns the new ones.
    pub fn grow(&mut self, features: usize) -> Range<usize> {
        let new = self.columns()..features;
        self.list.resize(self.list.len().max(self.model.dimension(features)), Parts::zeroed());
        new
    }

    /// A column's first parts, and its second ones.
    #[inline(always)]
    pub fn column(&mut self, column: usize) -> (&mut [M::Number], &mut [M::Number]) {
        let width = self.width();
        cast_slice_mut(&mut self.list[column * width..][..width]).split_at_mut(width)
    }

    /// Sets a column's parts to these multiples of its initial weights.
    pub fn reset(&mut self, column: usize, Parts([first, second]): Cell<M>) {
        let model = self.model;
        let (firsts, seconds) = self.column(column);
        for (k, index) in (model.dimension(column)..model.dimension(column + 1)).enumerate() {
            let weight = model.initial_weight(index);
            (firsts[k], seconds[k]) = (first * weight, second * weight);
        }
    }

    /// Replaces each weight's parts by two mixes of them. It is rare, so no kernel holds a copy.
    #[cold]
    #[inline(never)]
    pub fn remix(&mut self, [first, second]: [Cell<M>; 2]) {
        let width = self.width();
        for column in cast_slice_mut(&mut self.list).chunks_exact_mut(2 * width) {
            for k in 0..width {
                let cell = Parts([column[k], column[width + k]]);
                (column[k], column[width + k]) = (cell.mixed(first), cell.mixed(second));
            }
        }
    }

    /// Weight number `index`, or 0 if there is no room for it yet.
    #[inline(always)]
    pub fn weight(&self, index: usize, mix: Cell<M>) -> f64 {
        let (numbers, width) = (cast_slice(&self.list), self.width());
        let first = index + index / width * width;
        numbers.get(first + width).map_or(0.0, |&it| Parts([numbers[first], it]).mixed(mix).last())
    }

    /// Writes the weights, and for a model that stands for several, those of one after another.
    pub fn write_weights(&self, mix: Cell<M>, weights: &mut [f64]) {
        let length = (weights.len() / M::Number::COUNT).max(1);
        for (lane, weights) in weights.chunks_mut(length).enumerate() {
            let mix = Parts(mix.0.map(|part| part.lane(lane)));
            weights.get_mut(self.list.len()..).unwrap_or_default().fill(0.0);
            vectorized!(|| {
                let width = self.width();
                let columns = cast_slice::<_, M::Number>(&self.list).chunks_exact(2 * width);
                for (weights, column) in weights.chunks_exact_mut(width).zip(columns) {
                    if width > 1 {
                        keep_loop_as_written();
                    }
                    let part = |first: usize| Batch::from_fn(|k| column[first + k].lane(lane));
                    let (eights, rest) = weights.as_chunks_mut();
                    for (k, eight) in eights.iter_mut().enumerate() {
                        *eight = (part(8 * k) * mix.0[0] + part(width + 8 * k) * mix.0[1]).0;
                    }
                    for (k, weight) in (width / 8 * 8..).zip(rest) {
                        *weight =
                            Parts([column[k].lane(lane), column[width + k].lane(lane)]).mixed(mix);
                    }
                }
            });
        }
    }

    /// All its numbers, to be saved.
    pub fn numbers(&self) -> impl Iterator<Item = f64> {
        cast_slice(&self.list).iter().copied()
    }

    pub fn restore(&mut self, pairs: &[[f64; 2]]) {
        self.list = pairs.iter().map(|pair| Parts(pair.map(Lanes::splat))).collect();
    }
}
