//! Ticks of wall time, in which training goes on between bursts.

use std::time::{Duration, Instant};

use crate::live::Learner;
use crate::live::engine::Hurry;

/// Each row earns this many gradient computations for idle moments. Once they are spent the
/// process sleeps, so that its use of the processor follows the traffic.
const SPARE_PER_ROW: u64 = 100;
/// The gradient computations between two looks at the input.
const SLICE: u64 = 2000;
/// With this many rows waiting, reading stops, and the pipe slows the producer.
const MAX_BACKLOG: usize = 10_000;

pub(super) struct Clock {
    interval: Duration,
    /// ρ.
    budget: u64,
    tick_ends: Instant,
    /// What this tick may still spend.
    left: u64,
    spare: u64,
}

impl Clock {
    pub fn new(interval: Duration, budget: Option<u64>) -> Self {
        let budget = budget.unwrap_or(u64::MAX);
        Self { interval, budget, tick_ends: Instant::now() + interval, left: budget, spare: 0 }
    }

    /// Starts a new tick if it is time to, and tells whether it was.
    pub fn tick(&mut self) -> bool {
        let now = Instant::now();
        let due = now >= self.tick_ends;
        if due {
            (self.tick_ends, self.left) = ((self.tick_ends + self.interval).max(now), self.budget);
        }
        due
    }

    /// Whether the backlog has room for more rows.
    pub fn accepts_rows(&self, learner: &Learner) -> bool {
        learner.status().backlog < MAX_BACKLOG
    }

    /// How long there is nothing to do but wait for rows.
    pub fn rest(&self, learner: &Learner) -> Duration {
        if self.left > 0 && (self.spare > 0 || learner.status().backlog > 0) {
            return Duration::ZERO;
        }
        self.tick_ends.saturating_duration_since(Instant::now())
    }

    /// Follows new rows. Within a burst, rows get the budget that ticks of rows give them.
    pub fn after_rows(&mut self, rows: usize, learner: &mut Learner, hurry: Hurry) {
        let (status, settings) = (learner.status(), learner.settings());
        let held = (status.sample_size + status.backlog) as u64;
        self.spare = (self.spare + SPARE_PER_ROW * rows as u64).min(SPARE_PER_ROW * held);
        if status.backlog >= settings.tick_rows {
            self.spend(learner, learner.budget_for_backlog(), hurry);
        }
    }

    /// Uses a moment without new rows.
    pub fn idle(&mut self, learner: &mut Learner, hurry: Hurry) {
        let wanted = self.spare.max(learner.status().backlog as u64).min(SLICE);
        self.spare = self.spare.saturating_sub(self.spend(learner, wanted, hurry));
    }

    fn spend(&mut self, learner: &mut Learner, wanted: u64, hurry: Hurry) -> u64 {
        let budget = wanted.min(self.left);
        if budget > 0 {
            learner.spend(budget, hurry);
            self.left -= budget;
        }
        budget
    }
}
