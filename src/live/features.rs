//! Gives each feature id a column for as long as some row in memory has it.

use std::collections::HashMap;

use foldhash::fast::RandomState;
use serde::{Deserialize, Serialize};

use crate::data::Row;

/// The column of the constant feature, which no id gets.
pub(super) const INTERCEPT: u32 = 0;
/// An id below this is looked up in a table, of at most 16 MiB, and any other by its hash.
const SMALL: u64 = 1 << 22;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Features {
    /// For each column, its id and the rows in memory that have it.
    ids: Vec<u64>,
    counts: Vec<u32>,
    free: Vec<u32>,
    /// The column of each small id, or [`INTERCEPT`] for none.
    #[serde(skip)]
    small: Vec<u32>,
    #[serde(skip)]
    large: HashMap<u64, u32, RandomState>,
}

impl Features {
    pub fn new() -> Self {
        let (free, small, large) = Default::default();
        Self { ids: vec![0], counts: vec![0], free, small, large }
    }

    /// Restores what is not stored.
    pub fn reindex(&mut self) {
        let in_use: Vec<_> = self.in_use().collect();
        in_use.into_iter().for_each(|(id, column)| self.index(id, column));
    }

    /// The number of ids that have a column.
    pub fn len(&self) -> usize {
        self.width() - 1 - self.free.len()
    }

    /// A bound on the columns.
    pub fn width(&self) -> usize {
        self.ids.len()
    }

    /// The pairs (id, column).
    pub fn in_use(&self) -> impl Iterator<Item = (u64, u32)> {
        self.ids.iter().copied().zip(0..).filter(|&(_, column)| self.counts[column as usize] > 0)
    }

    #[inline(always)]
    pub fn find(&self, id: u64) -> Option<u32> {
        if id < SMALL {
            return self.small.get(id as usize).copied().filter(|&column| column != INTERCEPT);
        }
        self.large.get(&id).copied()
    }

    /// The column of an id that one more row has.
    #[inline(always)]
    pub fn acquire(&mut self, id: u64) -> u32 {
        let column = self.find(id).unwrap_or_else(|| self.add(id));
        self.counts[column as usize] += 1;
        column
    }

    /// Notes that a row has left, and tells `freed` of each column that it was the last to have.
    pub fn release(&mut self, row: Row, mut freed: impl FnMut(usize)) {
        for &column in row.columns().iter().filter(|&&column| column != INTERCEPT) {
            self.counts[column as usize] -= 1;
            if self.counts[column as usize] == 0 {
                match self.ids[column as usize] {
                    id @ ..SMALL => self.small[id as usize] = INTERCEPT,
                    id => _ = self.large.remove(&id),
                }
                self.free.push(column);
                freed(column as usize);
            }
        }
    }

    #[inline(never)]
    fn add(&mut self, id: u64) -> u32 {
        let column = self.free.pop().unwrap_or_else(|| {
            self.ids.push(0);
            self.counts.push(0);
            self.ids.len() as u32 - 1
        });
        self.ids[column as usize] = id;
        self.index(id, column);
        column
    }

    fn index(&mut self, id: u64, column: u32) {
        if id < SMALL {
            self.small.resize(self.small.len().max(id as usize + 1), INTERCEPT);
            self.small[id as usize] = column;
        } else {
            self.large.insert(id, column);
        }
    }
}
