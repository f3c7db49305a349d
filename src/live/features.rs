//! Gives each feature id a column for as long as some row in memory has it.

use std::collections::HashMap;

use foldhash::fast::RandomState;
use serde::{Deserialize, Serialize};

use crate::data::Row;

/// The column of the constant feature, which no id gets.
pub(super) const INTERCEPT: u32 = 0;

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
struct Column {
    id: u64,
    /// The rows in memory that have it.
    rows: u32,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Features {
    columns: Vec<Column>,
    free: Vec<u32>,
    /// Not stored, since its order differs from run to run.
    #[serde(skip)]
    by_id: HashMap<u64, u32, RandomState>,
}

impl Features {
    pub fn new() -> Self {
        Self { columns: vec![Column::default()], free: Vec::new(), by_id: HashMap::default() }
    }

    /// Restores what is not stored.
    pub fn reindex(&mut self) {
        self.by_id = self.in_use().collect();
    }

    /// The number of ids that have a column.
    pub fn len(&self) -> usize {
        self.by_id.len()
    }

    /// A bound on the columns.
    pub fn width(&self) -> usize {
        self.columns.len()
    }

    /// The pairs (id, column).
    pub fn in_use(&self) -> impl Iterator<Item = (u64, u32)> {
        self.columns.iter().zip(0..).filter(|(it, _)| it.rows > 0).map(|(it, index)| (it.id, index))
    }

    pub fn find(&self, id: u64) -> Option<u32> {
        self.by_id.get(&id).copied()
    }

    /// The column of an id that one more row has.
    #[inline]
    pub fn acquire(&mut self, id: u64) -> u32 {
        let column = self.find(id).unwrap_or_else(|| self.add(id));
        self.columns[column as usize].rows += 1;
        column
    }

    #[inline(never)]
    fn add(&mut self, id: u64) -> u32 {
        let column = self.free.pop().unwrap_or_else(|| {
            self.columns.push(Column::default());
            self.columns.len() as u32 - 1
        });
        self.columns[column as usize].id = id;
        self.by_id.insert(id, column);
        column
    }

    /// Notes that a row has left, and tells `freed` of each column that it was the last to have.
    pub fn release(&mut self, row: Row, mut freed: impl FnMut(usize)) {
        for &index in row.columns().iter().filter(|&&index| index != INTERCEPT) {
            let column = &mut self.columns[index as usize];
            column.rows -= 1;
            if column.rows == 0 {
                self.by_id.remove(&column.id);
                self.free.push(index);
                freed(index as usize);
            }
        }
    }
}
