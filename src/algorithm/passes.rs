//! An order of visits: unseen points first, then shuffled passes over the sample.

use std::ops::Range;

use super::State;
use crate::random::Draws;

/// A pass revisits each point once, in random order. A point that is admitted during a pass
/// joins it.
#[derive(Clone, Debug)]
pub(super) struct Passes {
    draws: Draws,
    /// The sample, as positions in the whole stream.
    sample: Range<usize>,
    /// The positions that this pass has yet to revisit. Some may have been retired since.
    pending: Vec<usize>,
    visits: u64,
    draws_used: u64,
}

impl Passes {
    pub fn new(draws: Draws) -> Self {
        Self { draws, sample: 0..0, pending: Vec::new(), visits: 0, draws_used: 0 }
    }

    pub fn sample_size(&self) -> usize {
        self.sample.len()
    }

    pub fn visits(&self) -> u64 {
        self.visits
    }

    /// The points of one tick, counted from the oldest in the sample: those that it admits, and
    /// then those that it revisits.
    #[inline(always)]
    pub fn tick(
        &mut self,
        arrived: usize,
        budget: u64,
    ) -> (Range<usize>, impl Iterator<Item = usize>) {
        let budget = if arrived == 0 { 0 } else { budget };
        let seen = self.sample.len();
        let unseen = budget.min((arrived - seen) as u64);
        self.pending.extend(self.sample.end..self.sample.end + unseen as usize);
        self.sample.end += unseen as usize;
        self.visits += budget;
        (seen..self.sample.len(), (unseen..budget).map(|_| self.revisit()))
    }

    /// Takes the oldest `count` points out of the sample.
    pub fn retire(&mut self, count: usize) {
        self.sample.start += count;
        // Waiting until half are retired keeps the cost for each point constant.
        if self.pending.len() > 2 * self.sample.len() {
            self.pending.retain(|position| self.sample.contains(position));
        }
    }

    pub fn save(&self, state: &mut State) {
        let Range { start, end } = self.sample;
        state.put("passes", [start as f64, end as f64, self.visits as f64, self.draws_used as f64]);
        state.put("passes.pending", self.pending.iter().map(|&position| position as f64));
    }

    pub fn restore(&mut self, state: &State) -> Option<()> {
        let [start, end, visits, draws_used] = state.numbers("passes")?;
        self.sample = start as usize..end as usize;
        (self.visits, self.draws_used) = (visits as u64, draws_used as u64);
        self.pending = state.list("passes.pending")?.iter().map(|&at| at as usize).collect();
        Some(())
    }

    #[inline(always)]
    fn revisit(&mut self) -> usize {
        loop {
            if self.pending.is_empty() {
                self.pending.extend(self.sample.clone());
            }
            let place = self.draws.below(self.pending.len(), self.draws_used);
            self.draws_used += 1;
            if let Some(point) = self.pending.swap_remove(place).checked_sub(self.sample.start) {
                return point;
            }
        }
    }
}
