//! What tests of every topic share.

use std::path::PathBuf;

use proptest::test_runner::{Config, RngSeed};
use strsaga::algorithm::{Kind, Method};

/// A built-in algorithm.
pub fn kind(name: &str) -> Kind {
    Kind::named(name).unwrap()
}

/// One with its usual settings, but for these.
pub fn method(name: &str, settings: &[(&str, strsaga::algorithm::Choice)]) -> Method {
    let change =
        |method: Method, (name, value): &(&str, _)| method.with(name, Clone::clone(value)).unwrap();
    settings.iter().fold(kind(name).into(), change)
}

/// The same cases in every run.
pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

/// The folder of public data sets, for the tests that are ignored without it.
pub fn real_data_folder() -> PathBuf {
    std::path::absolute(std::env::var_os("STRSAGA_DATA").expect("STRSAGA_DATA is set")).unwrap()
}

pub const PAPER: [&str; 4] = ["strsaga", "dynasaga", "sgd", "ssvrg"];

pub fn entrant(name: &str, step_size: Option<f64>) -> strsaga::experiment::plan::Entrant {
    let given = Vec::from_iter(step_size.map(|it| ("step_size", it.into())));
    let tuned = kind(name).settings()[..1 - given.len()].to_vec();
    strsaga::experiment::plan::Entrant { label: name.into(), method: method(name, &given), tuned }
}
