//! What tests of every topic share.

use std::path::PathBuf;

use proptest::test_runner::{Config, RngSeed};
use strsaga::algorithm::{Kind, Method};
use strsaga::data::{Dataset, Preparation, Rows};
use strsaga::experiment::results::Results;
use strsaga::experiment::{self, Job};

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

/// The results of a config on rows in memory.
pub fn run_on(rows: &Rows, config: &str) -> Results {
    let intercept = if config.contains("factorization") { "" } else { "model.intercept = false" };
    let config = format!("data.path = 'unread'\n{intercept}\n{config}");
    let config: experiment::config::Config = config.parse().unwrap();
    let data = Dataset::from_rows(rows.clone(), &Preparation::new(config.request().objective));
    Job::new(&config, &data.unwrap()).unwrap().run(&|_| ())
}

/// The results of a config on a file of the public data.
pub fn run_on_real_data(name: &str, config: &str) -> Results {
    let path = toml::Value::from(real_data_folder().join(name).to_str().unwrap());
    experiment::run(&format!("data.path = {path}\n{config}").parse().unwrap()).unwrap()
}

pub fn on_threads<T: Send>(threads: usize, work: impl FnOnce() -> T + Send) -> T {
    rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(work)
}
