//! What a program can do to an experiment: give it data, stop it, and identify its own code.

use std::fs;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use strsaga::algorithm::{Algorithm, Kind, Setup};
use strsaga::data::{self, RowsView, Source};
use strsaga::experiment::config::Document;
use strsaga::experiment::sweep::{Options, Sweep};
use strsaga::experiment::{Job, Stop};
use strsaga::model::Linear;

use crate::setup::on_threads;

const TICKS: usize = 4;
const CONFIG: &str = "repeats = 1\narrivals.ticks = 4\nalgorithms.idle.step_size = 1
    data.path = 'absent'\nsweep = { 'budget.rho' = [1, 2] }";

/// Learns nothing, and tells of each tick's budget.
struct Idle(Arc<dyn Fn(u64) + Send + Sync>);

impl Algorithm for Idle {
    fn advance(&mut self, _: RowsView, budget: u64) {
        (self.0)(budget);
    }

    fn write_weights(&self, weights: &mut [f64]) {
        weights.fill(0.0);
    }

    fn sample_size(&self) -> usize {
        0
    }

    fn gradients(&self) -> u64 {
        0
    }
}

fn document(source: &str, on_tick: impl Fn(u64) + Send + Sync + 'static) -> Document {
    let on_tick = Arc::new(on_tick);
    let kind = Kind::new("idle", move |_: Setup<Linear>| Idle(on_tick.clone())).with_source(source);
    let mut document = Document::from_table(&CONFIG.parse().unwrap(), &[kind]).unwrap();
    document.set_data(Source::Named(data::SYNTHETIC_CENSUS.into()));
    document
}

#[test]
fn a_stopped_job_takes_no_further_tick_and_gives_nothing() {
    for last in [1, TICKS] {
        let (stop, ticks) = (Stop::default(), Arc::new(AtomicUsize::new(0)));
        let (stopper, counter) = (stop.clone(), ticks.clone());
        let on_tick = move |_| {
            if counter.fetch_add(1, Ordering::Relaxed) + 1 == last {
                stopper.request();
            }
        };
        let config = document("", on_tick).config().unwrap();
        let data = data::load(config.request(), &|_, _| {}).unwrap();
        assert!(Job::new(&config, &data).unwrap().run_unless(&stop, &|_| {}).is_none());
        assert_eq!(ticks.load(Ordering::Relaxed), last);
    }
}

#[test]
fn a_stopped_sweep_keeps_whole_cells_which_serve_only_the_same_source() {
    let (dir, stop) = (tempfile::tempdir().unwrap(), Stop::default());
    let stopper = stop.clone();
    let stopping = document("first", move |budget| {
        if budget == 2 {
            stopper.request();
        }
    });

    let sweep = Sweep::new(stopping).unwrap();
    let outcome = on_threads(1, || sweep.run_unless(&stop, dir.path(), &Options::default()));
    assert!(outcome.is_none());
    assert_eq!(fs::read_dir(dir.path().join("cells")).unwrap().count(), 1);

    let computed = |source| {
        Sweep::new(document(source, |_| ())).unwrap().run(dir.path(), &Options::default()).computed
    };
    assert_eq!(["first", "first", "second"].map(computed), [1, 0, 2]);
}

#[test]
fn given_data_replaces_the_keys_and_counts_as_input() {
    let text = "data = { name = 'synthetic-census', test_fraction = 0.5 }";
    let mut document = Document::from_table(&text.parse().unwrap(), &[]).unwrap();
    document.set_data(Source::File("rows".into()));
    document.set_test_data(Source::File("tests".into()));
    let config = document.config().unwrap();
    assert_eq!(config.inputs(), ["rows", "tests"].map(std::path::PathBuf::from));
    assert!(config.resolved()["data"].as_table().unwrap().is_empty());

    let error = Document::from_table(&"repeats = 0".parse().unwrap(), &[]).unwrap_err();
    assert!(error.to_string().starts_with("config: repeats must be"), "{error}");
}
