//! Turns feature ids into columns, in memory that follows the number of distinct ids.
//!
//! An id gets a 32-bit key at once. Its column, which is its rank, is known only at the end.

use foldhash::fast::RandomState;
use indexmap::IndexSet;

use super::DataFault;

/// An id below this is its own key, and is looked up in a table of at most 16 MiB.
const SMALL: u32 = 1 << 22;
/// A large id's share of the hash table while that doubles, and of the final sort.
const BYTES_PER_LARGE_ID: usize = 64;

/// The ids seen so far.
#[derive(Default)]
pub(super) struct Ids {
    /// 1 for each small id that has been seen.
    small: Vec<u32>,
    large: IndexSet<u64, RandomState>,
}

impl Ids {
    /// Replaces `keys` with a key for each entry.
    pub fn assign(&mut self, entries: &[(u64, f64)], keys: &mut Vec<u32>) -> Result<(), DataFault> {
        keys.try_reserve(entries.len().saturating_sub(keys.len()))?;
        keys.resize(entries.len(), 0);
        for (key, &(id, _)) in keys.iter_mut().zip(entries) {
            *key = match usize::try_from(id).ok().and_then(|id| self.small.get_mut(id)) {
                Some(seen) => {
                    *seen = 1;
                    id as u32
                }
                None => self.key_beyond_table(id)?,
            };
        }
        Ok(())
    }

    #[inline(never)]
    fn key_beyond_table(&mut self, id: u64) -> Result<u32, DataFault> {
        if id < u64::from(SMALL) {
            self.small.try_reserve(id as usize + 1 - self.small.len())?;
            self.small.resize(id as usize, 0);
            self.small.push(1);
            return Ok(id as u32);
        }
        self.large.try_reserve(1)?;
        let key = self.large.insert_full(id).0 + SMALL as usize;
        u32::try_from(key).ok().filter(|&key| key < u32::MAX).ok_or(DataFault::TooManyNonzeros)
    }

    pub fn has_zero(&self) -> bool {
        self.small.first() == Some(&1)
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.small[..]) + self.large.len() * BYTES_PER_LARGE_ID
    }

    /// The map from keys to columns.
    pub fn into_columns(self) -> impl Fn(u32) -> u32 + Sync {
        let Self { mut small, large } = self;
        let mut rank = 0;
        for slot in &mut small {
            rank += std::mem::replace(slot, rank);
        }
        let mut in_order: Vec<(u64, usize)> = large.into_iter().zip(0..).collect();
        in_order.sort_unstable();
        let mut large = vec![0; in_order.len()];
        for (column, (_, index)) in (rank..).zip(in_order) {
            large[index] = column;
        }
        move |key| match small.get(key as usize) {
            Some(&column) => column,
            None => large[(key - SMALL) as usize],
        }
    }
}
