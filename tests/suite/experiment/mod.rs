//! Configs, results folders, `strsaga run` and `strsaga sweep`.

mod config;
mod folder;
mod paper;
mod run;
mod slurm;
mod sweep;
mod theory;
pub mod workspace;

use proptest::test_runner::{Config, RngSeed};

/// The same cases in every run.
pub fn seeded() -> Config {
    Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}
