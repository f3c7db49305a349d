//! The sum of the sample's quadratics, as a function of the weights: wᵀHw/2 − bᵀw.

use super::quadratic::Quadratic;
use super::triangle::{Triangle, pack, unpack};
use crate::algorithm::State;
use crate::data::Row;
use crate::model::kernel;

/// A sum is worn once this many times its value has been taken out of it. Rounding errors follow
/// what has passed through, be it one outlier or many ordinary rows.
const WEAR: f64 = 1e5;

/// Each term is multiplied by its row's weight.
#[derive(Debug, Default)]
pub(super) struct Sums {
    /// H = Σ curvature·xxᵀ.
    hessian: Triangle,
    /// b = Σ offset·x.
    pull: Vec<f64>,
    /// The rows that have each feature.
    counts: Vec<u32>,
    /// What has been taken out of each diagonal entry of H since it was last added up.
    removed: Vec<f64>,
    /// Σ offset², and what has been taken out of it. An outlying label shows only here.
    offsets: f64,
    removed_offsets: f64,
    /// How many times a term of H has changed.
    changes: u64,
}

impl Sums {
    pub fn hessian(&self) -> &Triangle {
        &self.hessian
    }

    pub fn pull(&self) -> &[f64] {
        &self.pull
    }

    pub fn changes(&self) -> u64 {
        self.changes
    }

    pub fn features(&self) -> usize {
        self.pull.len()
    }

    /// The columns that some row has, in rising order.
    pub fn present(&self) -> impl Iterator<Item = usize> {
        self.counts.iter().enumerate().filter(|(_, count)| **count > 0).map(|(column, _)| column)
    }

    pub fn grow(&mut self, features: usize) {
        let features = features.max(self.features());
        self.hessian.grow(features);
        self.pull.resize(features, 0.0);
        self.counts.resize(features, 0);
        self.removed.resize(features, 0.0);
    }

    #[inline(always)]
    pub fn admit(&mut self, row: Row, quadratic: Quadratic) {
        row.columns().iter().for_each(|&column| self.counts[column as usize] += 1);
        self.replace(row, Quadratic::default(), quadratic);
    }

    #[inline(always)]
    pub fn replace(&mut self, row: Row, old: Quadratic, new: Quadratic) {
        let weight = row.weight();
        kernel::add(row, weight * (new.offset - old.offset), &mut self.pull);
        self.offsets += weight * (new.offset * new.offset - old.offset * old.offset);
        self.removed_offsets += weight * old.offset * old.offset;
        let change = weight * (new.curvature - old.curvature);
        if change != 0.0 {
            self.hessian.add(row, change);
            self.changes += 1;
        }
        if change < 0.0 {
            row.entries()
                .for_each(|(column, value)| self.removed[column] -= change * value * value);
        }
    }

    /// Takes a row out. Each column that no row has any more is cleared, and passed to `cleared`.
    pub fn retire(&mut self, row: Row, quadratic: Quadratic, mut cleared: impl FnMut(usize)) {
        self.replace(row, quadratic, Quadratic::default());
        for (column, _) in row.entries() {
            self.counts[column] -= 1;
            if self.counts[column] == 0 {
                self.hessian.clear(column);
                (self.pull[column], self.removed[column]) = (0.0, 0.0);
                cleared(column);
            }
        }
    }

    /// Finishes the changes so far. H may be read only after this.
    pub fn flush(&mut self) {
        self.hessian.flush();
    }

    /// Whether subtractions have cost too many digits, given that `penalty` joins H's diagonal.
    pub fn is_worn(&self, penalty: f64) -> bool {
        let is_worn = |(column, &removed): (usize, &f64)| {
            removed > WEAR * (self.hessian.diagonal(column) + penalty)
        };
        self.removed_offsets > WEAR * self.offsets || self.removed.iter().enumerate().any(is_worn)
    }

    /// Adds up the same terms afresh. No loss is evaluated, and only rounding errors change.
    pub fn recount<'a>(&mut self, sample: impl Iterator<Item = (Row<'a>, Quadratic)>) {
        self.hessian.clear_all();
        self.pull.fill(0.0);
        self.removed.fill(0.0);
        (self.offsets, self.removed_offsets) = (0.0, 0.0);
        sample.for_each(|(row, quadratic)| self.replace(row, Quadratic::default(), quadratic));
        self.flush();
    }

    pub fn save(&self, state: &mut State) {
        let column = |at: usize| [self.pull[at], self.counts[at].into(), self.removed[at]];
        state.put("sums.columns", (0..self.features()).flat_map(column));
        state.put("sums.hessian", pack(self.hessian.lower()));
        state.put("sums", [self.offsets, self.removed_offsets, self.changes as f64]);
    }

    pub fn restore(state: &State) -> Option<Self> {
        let columns = state.groups::<3>("sums.columns")?;
        let field = |field: usize| columns.iter().map(move |column| column[field]);
        let [offsets, removed_offsets, changes] = state.numbers("sums")?;
        Some(Self {
            hessian: Triangle::from_lower(unpack(columns.len(), state.list("sums.hessian")?)?),
            pull: field(0).collect(),
            counts: field(1).map(|count| count as u32).collect(),
            removed: field(2).collect(),
            offsets,
            removed_offsets,
            changes: changes as u64,
        })
    }
}
