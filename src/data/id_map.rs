//! Gives feature ids small numbers, in memory that follows the number of distinct ids.

use std::collections::{HashMap, TryReserveError};

use foldhash::fast::RandomState;

/// The smallest ids are looked up in a table, and any other by its hash. The table may always have
/// the first of these lengths, and grows up to the second, which is 16 MiB, as it fills.
const SMALL: [usize; 2] = [1 << 16, 1 << 22];
/// The table's room for each id that is known. Clearing more would take longer than hashing.
const SPREAD: usize = 64;
/// A large id's share of the hash table while that doubles, and of a sort.
const BYTES_PER_LARGE_ID: usize = 64;
/// No id gets this key.
const NONE: u32 = 0;

/// A key from 1 up for each id, in the order of their arrival. A removed id's key is used again.
#[derive(Clone, Debug, Default)]
pub(crate) struct IdMap {
    /// The id that has, or last had, each key from 1.
    ids: Vec<u64>,
    free: Vec<u32>,
    small: Vec<u32>,
    large: HashMap<u64, u32, RandomState>,
}

/// There is no memory, or no key, for another id.
#[derive(Clone, Copy, Debug)]
pub(crate) struct NoRoom;

impl From<TryReserveError> for NoRoom {
    fn from(_: TryReserveError) -> Self {
        Self
    }
}

impl IdMap {
    /// The map that has these [`parts`](Self::parts), unless they are at odds or do not fit.
    pub fn from_parts(ids: Vec<u64>, free: Vec<u32>) -> Option<Self> {
        let mut is_free = vec![false; ids.len()];
        for &key in &free {
            *is_free.get_mut((key as usize).checked_sub(1)?).filter(|known| !**known)? = true;
        }
        let mut map = Self { free, ..Self::default() };
        map.large.try_reserve(ids.iter().filter(|&&id| id >= SMALL[1] as u64).count()).ok()?;
        for ((&id, key), _) in ids.iter().zip(1..).zip(is_free).filter(|(_, is_free)| !is_free) {
            map.index(id, key).ok()?;
        }
        Some(Self { ids, ..map })
    }

    /// The id of each key, and the keys that are free.
    pub fn parts(&self) -> (&[u64], &[u32]) {
        (&self.ids, &self.free)
    }

    /// The number of ids.
    pub fn len(&self) -> usize {
        self.ids.len() - self.free.len()
    }

    /// One more than the largest key.
    pub fn bound(&self) -> usize {
        self.ids.len() + 1
    }

    #[inline(always)]
    pub fn find(&self, id: u64) -> Option<u32> {
        if id < self.small.len() as u64 {
            return Some(self.small[id as usize]).filter(|&key| key != NONE);
        }
        self.large.get(&id).copied()
    }

    /// The table of the smallest ids' keys, for a caller who fetches its items ahead of time.
    pub fn table(&self) -> &[u32] {
        &self.small
    }

    /// The id's key, which is new if it had none.
    #[inline(always)]
    pub fn key(&mut self, id: u64) -> Result<u32, NoRoom> {
        self.find(id).map_or_else(|| self.add(id), Ok)
    }

    /// Replaces `keys` with the key of each entry's id.
    #[inline(always)]
    pub fn assign(&mut self, entries: &[(u64, f64)], keys: &mut Vec<u32>) -> Result<(), NoRoom> {
        keys.try_reserve(entries.len().saturating_sub(keys.len()))?;
        keys.resize(entries.len(), NONE);
        for (key, &(id, _)) in keys.iter_mut().zip(entries) {
            *key = self.key(id)?;
        }
        Ok(())
    }

    /// The most memory that it takes while it grows or is put in order.
    pub fn bytes(&self) -> usize {
        let lists = size_of_val(&self.small[..]) + 2 * size_of_val(&self.ids[..]);
        lists + self.large.len() * BYTES_PER_LARGE_ID
    }

    /// Removes the id that has this key.
    pub fn remove(&mut self, key: u32) {
        match self.ids[key as usize - 1] {
            id if id < self.small.len() as u64 => self.small[id as usize] = NONE,
            id => _ = self.large.remove(&id),
        }
        self.free.push(key);
    }

    /// The pairs (id, key), in the order of the ids.
    pub fn in_order(&self) -> impl Iterator<Item = (u64, u32)> {
        let mut large: Vec<_> = self.large.iter().map(|(&id, &key)| (id, key)).collect();
        large.sort_unstable();
        (0..).zip(self.small.iter().copied()).filter(|&(_, key)| key != NONE).chain(large)
    }

    #[inline(never)]
    fn add(&mut self, id: u64) -> Result<u32, NoRoom> {
        let key = match self.free.last() {
            Some(&key) => key,
            None => u32::try_from(self.bound() + 1).map_err(|_| NoRoom)? - 1,
        };
        self.ids.try_reserve(1)?;
        self.index(id, key)?;
        match self.free.pop() {
            Some(_) => self.ids[key as usize - 1] = id,
            None => self.ids.push(id),
        }
        Ok(key)
    }

    fn index(&mut self, id: u64, key: u32) -> Result<(), NoRoom> {
        let room = SPREAD.saturating_mul(key as usize).clamp(SMALL[0], SMALL[1]);
        if (self.small.len() as u64..1 << room.ilog2()).contains(&id) {
            let length = (id as usize + 1).next_power_of_two();
            self.small.try_reserve_exact(length - self.small.len())?;
            self.small.resize(length, NONE);
            for (id, key) in self.large.extract_if(|&id, _| id < length as u64) {
                self.small[id as usize] = key;
            }
        }
        if id < self.small.len() as u64 {
            self.small[id as usize] = key;
        } else {
            self.large.try_reserve(1)?;
            self.large.insert(id, key);
        }
        Ok(())
    }
}
