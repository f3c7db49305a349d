//! What tests of every topic share.

use std::path::PathBuf;

use proptest::test_runner::{Config, RngSeed};

/// The same cases in every run.
pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

/// The folder of public data sets, for the tests that are ignored without it.
pub fn real_data_folder() -> PathBuf {
    std::path::absolute(std::env::var_os("STRSAGA_DATA").expect("STRSAGA_DATA is set")).unwrap()
}
