//! Whether some rows count their ids from 0 or from 1, for whole data sets and streams alike.

use super::RowsView;

/// What some rows show of how their ids are numbered.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Numbering {
    pub rows: u64,
    /// The rows that have id 0, and those that have id 1.
    pub with_id: [u64; 2],
    pub highest_id: u64,
}

impl Numbering {
    /// For rows whose columns stand for their ids, and rise.
    pub fn of_columns(rows: RowsView) -> Self {
        let mut numbering = Self::default();
        rows.iter().for_each(|row| numbering.add_ids(row.columns().iter().map(|&it| it.into())));
        numbering
    }

    /// The entries are in the order of their ids.
    #[inline(always)]
    pub fn add(&mut self, entries: &[(u64, f64)]) {
        self.add_ids(entries.iter().map(|&(id, _)| id));
    }

    #[inline(always)]
    fn add_ids(&mut self, mut ids: impl DoubleEndedIterator<Item = u64> + Clone) {
        self.rows += 1;
        for id in ids.clone().take(2) {
            self.with_id[0] += u64::from(id == 0);
            self.with_id[1] += u64::from(id == 1);
        }
        self.highest_id = self.highest_id.max(ids.next_back().unwrap_or(0));
    }

    /// The share of the rows that have the id 0, or 1.
    pub fn share(&self, id: usize) -> f64 {
        self.with_id[id] as f64 / self.rows.max(1) as f64
    }

    /// Whether it lacks the id 0, which is too common in `other` for that to be chance.
    pub fn misses_zero_of(&self, other: &Self) -> bool {
        self.with_id[0] == 0 && other.share(0) * self.rows as f64 >= 10.0
    }
}
