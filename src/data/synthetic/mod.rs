//! Seeded data that needs no download.

mod blueprint;
mod census;

pub use blueprint::Blueprint;
pub(super) use census::census;
pub use census::{CENSUS_FEATURES, CENSUS_ROWS, SYNTHETIC_CENSUS};

use crate::random::{Draws, Seed};

/// Draws taken one after another.
#[derive(Clone)]
struct Dice {
    draws: Draws,
    rolled: u64,
}

impl Dice {
    fn new(seed: u64, purpose: &str) -> Self {
        Self { draws: Seed::new(seed, 0).draws(purpose), rolled: 0 }
    }

    fn below(&mut self, bound: usize) -> usize {
        self.rolled += 1;
        self.draws.below(bound, self.rolled)
    }
}
