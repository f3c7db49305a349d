//! The orders of visits: unseen points first, and then the sample again.

use std::ops::Range;

use super::State;
use crate::random::Draws;

/// Which point comes next. While any waits it is the oldest of those, which joins the sample.
#[derive(Clone, Debug)]
pub struct Order {
    draws: Draws,
    /// The sample, as positions in the whole stream.
    sample: Range<usize>,
    /// With passes, the positions that this one has yet to revisit. Some may have retired since.
    pending: Option<Vec<usize>>,
    visits: u64,
    draws_used: u64,
}

impl Order {
    /// Revisits by uniform draws. Visit number k, counted from 0 over all ticks, uses draw k.
    pub fn uniform(draws: Draws) -> Self {
        Self { draws, sample: 0..0, pending: None, visits: 0, draws_used: 0 }
    }

    /// Revisits in passes, each of which takes every point once, in random order. A point that
    /// is admitted during a pass joins it.
    pub fn shuffled(draws: Draws) -> Self {
        Self { pending: Some(Vec::new()), ..Self::uniform(draws) }
    }

    pub(super) fn sample_size(&self) -> usize {
        self.sample.len()
    }

    pub(super) fn visits(&self) -> u64 {
        self.visits
    }

    /// The points of one tick, counted from the oldest in the sample: those that it admits, and
    /// then those that it revisits.
    #[inline(always)]
    pub(super) fn tick(
        &mut self,
        arrived: usize,
        budget: u64,
    ) -> (Range<usize>, impl Iterator<Item = usize>) {
        let budget = if arrived == 0 { 0 } else { budget };
        let (seen, visits) = (self.sample.len(), self.visits);
        let unseen = budget.min((arrived - seen) as u64);
        self.admit(unseen as usize);
        self.visits += budget;
        (
            seen..self.sample.len(),
            Revisits { order: self, visits: visits + unseen..visits + budget },
        )
    }

    /// Adds the next `count` points to the sample.
    #[inline(always)]
    pub(super) fn admit(&mut self, count: usize) {
        if let Some(pending) = &mut self.pending {
            pending.extend(self.sample.end..self.sample.end + count);
        }
        self.sample.end += count;
    }

    /// Takes the oldest `count` points out of the sample.
    pub(super) fn retire(&mut self, count: usize) {
        self.sample.start += count;
        // Waiting until half are retired keeps the cost for each point constant.
        if let Some(pending) = self.pending.as_mut().filter(|it| it.len() > 2 * self.sample.len()) {
            pending.retain(|position| self.sample.contains(position));
        }
    }

    pub(super) fn save(&self, state: &mut State) {
        let (Range { start, end }, visits) = (self.sample.clone(), self.visits as f64);
        let Some(pending) = &self.pending else {
            return state.put("order", [self.sample.len() as f64, visits]);
        };
        state.put("passes", [start as f64, end as f64, visits, self.draws_used as f64]);
        state.put("passes.pending", pending.iter().map(|&position| position as f64));
    }

    pub(super) fn restore(&mut self, state: &State) -> Option<()> {
        let [start, end, visits, draws_used] = match &mut self.pending {
            None => state.numbers("order").map(|[seen, visits]| [0.0, seen, visits, 0.0])?,
            Some(pending) => {
                *pending = state.list("passes.pending")?.iter().map(|&at| at as usize).collect();
                state.numbers("passes")?
            }
        };
        self.sample = start as usize..end as usize;
        (self.visits, self.draws_used) = (visits as u64, draws_used as u64);
        Some(())
    }
}

struct Revisits<'a> {
    order: &'a mut Order,
    /// Their numbers among all visits.
    visits: Range<u64>,
}

impl Iterator for Revisits<'_> {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        let (visit, Order { draws, sample, pending, draws_used, .. }) =
            (self.visits.next()?, &mut *self.order);
        let Some(pending) = pending else { return Some(draws.below(sample.len(), visit)) };
        loop {
            if pending.is_empty() {
                pending.extend(sample.clone());
            }
            let place = draws.below(pending.len(), *draws_used);
            *draws_used += 1;
            if let Some(point) = pending.swap_remove(place).checked_sub(sample.start) {
                return Some(point);
            }
        }
    }
}
