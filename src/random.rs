//! Every random number derives from (seed, repeat, purpose), so that no part of an experiment
//! can disturb another.

use rand::rngs::ChaCha8Rng;
use rand::{Rng, SeedableRng};
use xxhash_rust::xxh3::xxh3_128;

/// Names one stream of an experiment.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Seed {
    /// The config's `seed`.
    pub seed: u64,
    /// Counts from 0.
    pub repeat: u64,
    /// Pilot streams serve tuning, and share no numbers with the reported repeats.
    pub pilot: bool,
}

impl Seed {
    /// The seed of a reported repeat.
    pub fn new(seed: u64, repeat: u64) -> Self {
        Self { seed, repeat, pilot: false }
    }

    /// The generator for one purpose, such as an algorithm's name.
    pub fn generator(self, purpose: &str) -> ChaCha8Rng {
        let mut key = [0; 32];
        key[..8].copy_from_slice(&self.seed.to_le_bytes());
        key[8..16].copy_from_slice(&self.repeat.to_le_bytes());
        key[16] = u8::from(self.pilot);
        let room = &mut key[17..];
        match room.get_mut(..purpose.len()) {
            Some(start) => start.copy_from_slice(purpose.as_bytes()),
            None => room.copy_from_slice(&xxh3_128(purpose.as_bytes()).to_le_bytes()[1..]),
        }
        ChaCha8Rng::from_seed(key)
    }

    /// The draws for one purpose.
    pub fn draws(self, purpose: &str) -> Draws {
        Draws(self.generator(purpose).next_u64())
    }
}

/// Uniform draws that can be read in any order (SplitMix64, indexed by its counter).
///
/// Iteration j always gets the same number. That lets a step prefetch the rows of later steps,
/// and lets DynaSAGA's restarts share their common beginning.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Draws(u64);

impl Draws {
    /// Draw number `iteration`, uniform on `0..bound`.
    #[inline(always)]
    pub fn below(self, bound: usize, iteration: u64) -> usize {
        let mut bits = self.0.wrapping_add(iteration.wrapping_mul(0x9e37_79b9_7f4a_7c15));
        bits = (bits ^ (bits >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        ((u128::from(bits ^ (bits >> 31)) * bound as u128) >> 64) as usize
    }
}
