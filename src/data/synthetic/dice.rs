//! What the generators share.

use crate::random::{Draws, Seed};

pub const BATCH_ROWS: usize = 1000;

/// Draws taken one after another.
#[derive(Clone)]
pub struct Dice {
    draws: Draws,
    rolled: u64,
}

impl Dice {
    pub fn new(seed: u64, purpose: &str) -> Self {
        Self { draws: Seed::new(seed, 0).draws(purpose), rolled: 0 }
    }

    pub fn below(&mut self, bound: usize) -> usize {
        self.rolled += 1;
        self.draws.below(bound, self.rolled)
    }
}
