//! Looks at the free memory as a learner grows.

use super::batch::Batch;
use crate::data::available_memory;
use crate::live::{Learner, LiveError, Status};

/// The growth in entries, or in ids, between two looks.
const GROWTH_PER_LOOK: usize = 500_000;
/// An id takes about as much memory as this many entries.
const ENTRIES_PER_ID: usize = 25;

pub(super) struct MemoryWatch {
    /// Since the last look.
    growth: usize,
}

impl MemoryWatch {
    pub fn new(learner: &Learner) -> Self {
        let ids = learner.features.ids.len();
        Self { growth: ids * ENTRIES_PER_ID + learner.held.view().nonzeros() }
    }

    /// Counts a batch that the learner has taken, before which it knew `ids_before` ids.
    pub fn add(&mut self, learner: &Learner, ids_before: usize, batch: &Batch) {
        self.growth += learner.features.ids.len().saturating_sub(ids_before) * ENTRIES_PER_ID;
        if learner.settings.keeps_rows() {
            self.growth += batch.rows().map(|row| row.len() + 8).sum::<usize>();
        }
    }

    /// Stops while there is still room for the algorithm's tables to double, and for saving.
    pub fn check(&mut self, learner: &Learner) -> Result<(), LiveError> {
        if self.growth < GROWTH_PER_LOOK {
            return Ok(());
        }
        self.growth = 0;
        let Status { sample_size, features, .. } = learner.status();
        let per_id = if learner.settings.keeps_rows() { 250 } else { 500 };
        let needed = (32 << 20) + 48 * sample_size + per_id * features;
        if available_memory() < needed as u64 { Err(LiveError::Full) } else { Ok(()) }
    }
}
