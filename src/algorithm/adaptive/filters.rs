//! The filters' beliefs about all the weights, in two groups of columns.
//!
//! A filter's model is Σ mean·z, where z = (x − centre) / unit. A column that most rows have is
//! [`Common`], and so is every column while there are few. The others are [`Sparse`].

use super::common::{Common, MOST_LINKED};
use super::evidence::{Evidence, Forecast};
use super::priors::Priors;
use super::sparse::Sparse;
use crate::algorithm::State;
use crate::data::Row;
use crate::model::kernel::{Batch, Lanes, prefetch};

/// In wide data a column becomes common above the first share of the rows, and sparse below the
/// second.
const COMMON_ABOVE: f64 = 0.6;
const SPARSE_BELOW: f64 = 0.5;

/// So many columns stay near the processor by themselves.
const CACHED_COLUMNS: usize = 4096;

#[derive(Clone, Debug)]
pub struct Filters {
    common: Common,
    sparse: Sparse,
    /// For each column, its slot among the common ones, or 0 if it is sparse.
    slots: Vec<u32>,
    /// Whether there have been more columns than can be linked.
    wide: bool,
    /// The first `entry_count` are the sparse entries of the row in hand.
    entries: Vec<(usize, f64)>,
    entry_count: usize,
}

impl Filters {
    pub fn new(priors: &'static Priors) -> Self {
        Self {
            common: Common::new(priors),
            sparse: Sparse::new(priors),
            slots: Vec::new(),
            wide: false,
            entries: Vec::new(),
            entry_count: 0,
        }
    }

    pub fn grow(&mut self, features: usize) {
        if features > self.slots.len() {
            self.slots.resize(features, 0);
            self.sparse.grow(features);
        }
    }

    /// Requests from memory what a coming row will need.
    #[inline(always)]
    pub fn expect(&self, row: Row) {
        if self.slots.len() > CACHED_COLUMNS {
            for &column in row.columns() {
                prefetch(&self.slots, column as usize);
                prefetch(self.sparse.columns(), column as usize);
            }
        }
    }

    /// Each filter's weight for a column as it is given.
    #[inline(always)]
    pub fn weight(&self, column: usize) -> Batch {
        match self.slots.get(column) {
            None => Batch::splat(0.0),
            Some(0) => self.sparse.weight(column),
            Some(&slot) => self.common.weight(slot),
        }
    }

    /// Each filter's xᵀw.
    #[inline(always)]
    pub fn margin(&self, row: Row) -> Batch {
        let mut margin = Batch::splat(0.0);
        for (column, x) in row.entries() {
            margin = margin + self.weight(column) * x;
        }
        margin
    }

    /// Makes the first row's columns common, and expects a margin of `intercept` for it.
    #[cold]
    pub fn begin(&mut self, row: Row, intercept: f64) {
        self.common.begin(row, intercept);
        self.wide = self.common.slots().len() > MOST_LINKED;
        self.number_slots();
    }

    /// Takes a row in hand. Returns [`Filters::margin`] as it was until now, and the forecast.
    #[inline(always)]
    pub fn forecast(&mut self, row: Row) -> (Batch, Forecast) {
        self.sort_entries(row);
        if !self.wide && self.entry_count > 0 {
            self.admit_newcomers();
        }
        let earlier = self.common.has_lost_anchor().then(|| self.replace_anchor(row));
        let common = self.common.forecast();
        let sparse = self.sparse.forecast(&mut self.entries[..self.entry_count]);
        let margin = common.margin + sparse.margin;
        (earlier.unwrap_or(margin), Forecast { margin, doubt: common.doubt + sparse.doubt })
    }

    /// Learns from the row in hand.
    #[inline(always)]
    pub fn absorb(&mut self, evidence: Evidence) {
        self.common.absorb(evidence);
        self.sparse.absorb(&self.entries[..self.entry_count], evidence);
    }

    /// Counts the row in hand, which is number `rows`, towards units, centres and groups.
    #[inline(always)]
    pub fn measure(&mut self, rows: u64) {
        self.common.measure(rows);
        self.sparse.measure(&self.entries[..self.entry_count]);
        if self.wide && rows.is_power_of_two() {
            self.regroup(rows as f64);
        }
    }

    /// Leaves the column as if it had never been seen.
    pub fn forget(&mut self, column: usize) {
        match self.slots.get_mut(column).map(std::mem::take) {
            None => {}
            Some(0) => _ = self.sparse.take(column),
            Some(slot) => {
                if let Some(moved) = self.common.forget(slot) {
                    self.slots[moved] = slot;
                }
            }
        }
    }

    #[inline(always)]
    fn sort_entries(&mut self, row: Row) {
        if self.entries.len() < row.columns().len() {
            self.entries.resize(row.columns().len(), (0, 0.0));
        }
        self.entry_count = deal(row, &self.slots, self.common.blank_row(), &mut self.entries);
    }

    /// Makes common the new columns of the row in hand, if all can be linked.
    #[cold]
    fn admit_newcomers(&mut self) {
        self.wide = self.common.slots().len() + self.entry_count > MOST_LINKED;
        if !self.wide {
            for &(column, x) in &self.entries[..std::mem::take(&mut self.entry_count)] {
                self.common.admit(column, self.sparse.take(column), x);
            }
            self.number_slots();
        }
    }

    /// Returns the row's margins under the old anchor.
    #[cold]
    #[inline(never)]
    fn replace_anchor(&mut self, row: Row) -> Batch {
        let margin = self.margin(row);
        self.common.replace_anchor();
        self.number_slots();
        margin
    }

    /// Moves columns between the groups, by their shares of the `rows` so far.
    #[cold]
    fn regroup(&mut self, rows: f64) {
        for (column, belief) in self.common.dismiss_rarer_than(SPARSE_BELOW * rows) {
            self.sparse.put(column, belief);
            self.slots[column] = 0;
        }
        for column in self.sparse.more_frequent_than(COMMON_ABOVE * rows) {
            self.common.admit(column, self.sparse.take(column), 0.0);
        }
        self.number_slots();
    }

    fn number_slots(&mut self) {
        self.common.slots().for_each(|(column, slot)| self.slots[column] = slot);
    }

    pub fn save(&self, state: &mut State) {
        self.common.save(state);
        self.sparse.save(state);
        state.put("wide", [self.wide.into()]);
    }

    pub fn restore(&mut self, state: &State) -> Option<()> {
        self.common.restore(state)?;
        self.sparse.restore(state)?;
        self.wide = state.numbers("wide")? != [0.0];
        self.slots = vec![0; self.sparse.columns().len()];
        for (column, slot) in self.common.slots() {
            *self.slots.get_mut(column).filter(|taken| **taken == 0)? = slot;
        }
        Some(())
    }
}

/// Writes each entry to both groups, and keeps it in one, which spares a branch. Returns the number
/// of sparse ones. Inlined, its loop would run out of registers.
#[inline(never)]
fn deal(row: Row, slots: &[u32], common: &mut [f64], sparse: &mut [(usize, f64)]) -> usize {
    let mut count = 0;
    for (column, x) in row.entries() {
        let slot = slots[column] as usize;
        (common[slot], sparse[count]) = (x, (column, x));
        count += usize::from((slot == 0) & (x != 0.0));
    }
    count
}
