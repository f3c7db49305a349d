//! The columns of a stream's ids, and which ids to forget when there are too many.

use std::cmp::Reverse;

use super::LiveError;
use crate::data::IdMap;
use crate::model::kernel::prefetch;

/// The column of the constant feature. An id's column is its key, which is never this.
pub(super) const INTERCEPT: u32 = 0;

#[derive(Clone, Debug, Default)]
pub(super) struct Features {
    pub ids: IdMap,
    /// The number of the last row that had each column, or 0. It is noted only once half the room
    /// for ids is taken, so most streams never pay for it.
    pub last_seen: Vec<u64>,
    /// The ids that have been forgotten for lack of room.
    pub forgotten: u64,
}

impl Features {
    /// Requests what [`Self::assign`] will need for these entries.
    #[inline(always)]
    pub fn prefetch(&self, entries: &[(u64, f64)]) {
        let table = self.ids.table();
        entries.iter().for_each(|&(id, _)| prefetch(table, id.min(table.len() as u64) as usize));
    }

    /// Whether the table of ids is too large to stay in the cache.
    pub fn is_large(&self) -> bool {
        self.ids.table().len() > 1 << 13
    }

    /// Appends the column of each entry.
    #[inline(always)]
    pub fn assign(
        &mut self,
        entries: &[(u64, f64)],
        columns: &mut Vec<u32>,
    ) -> Result<(), LiveError> {
        // Most ids are known and small. Without a call in it, the loop for those is much faster.
        let (start, table, mut has_all) = (columns.len(), self.ids.table(), true);
        columns.extend(entries.iter().map(|&(id, _)| {
            let column = if id < table.len() as u64 { table[id as usize] } else { INTERCEPT };
            has_all &= column != INTERCEPT;
            column
        }));
        if !has_all {
            let pairs = columns[start..].iter_mut().zip(entries);
            for (column, &(id, _)) in pairs.filter(|(column, _)| **column == INTERCEPT) {
                *column = self.ids.key(id).map_err(|_| LiveError::Full)?;
            }
        }
        Ok(())
    }

    #[inline(always)]
    pub fn see(&mut self, columns: &[u32], row: u64, most: usize) {
        if self.ids.len() > most / 2 {
            self.last_seen.resize(self.ids.bound(), 0);
            columns.iter().for_each(|&column| self.last_seen[column as usize] = row);
        }
    }

    /// Keeps three quarters of `most` ids, those seen last, and tells `forget` of the others.
    #[cold]
    pub fn make_room(&mut self, most: usize, mut forget: impl FnMut(usize)) {
        self.last_seen.resize(self.ids.bound(), 0);
        // Of ids that were last seen together, those that came early are likelier to be common.
        let seen = |(_, column): (u64, u32)| (self.last_seen[column as usize], Reverse(column));
        let mut columns: Vec<_> = self.ids.in_order().map(seen).collect();
        let excess = columns.len() - (most - most / 4);
        columns.select_nth_unstable(excess);
        columns.truncate(excess);
        // New ids then take the columns in rising order, which suits the cache.
        columns.sort_unstable_by_key(|&(_, column)| column);
        for (_, Reverse(column)) in columns {
            self.ids.remove(column);
            forget(column as usize);
        }
        self.forgotten += excess as u64;
    }
}
