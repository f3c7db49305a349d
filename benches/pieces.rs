//! Each piece of a run, on generated data of several shapes and on one thread.

use std::fs;
use std::path::PathBuf;

use divan::Bencher;
use divan::counter::{BytesCount, ItemsCount};
use ndarray::Array2;
use strsaga::algorithm::{Method, built_in};
use strsaga::data::{self, Blueprint, Dataset, Request, Source};
use strsaga::experiment::config::Config;
use strsaga::model::{AnyModel, Evaluator, Linear, Loss, minimize, prefix_optima};
use strsaga::random::Seed;
use strsaga::report::Illustrated;
use strsaga::{Objective, experiment};

const LOGISTIC: Linear = Linear { loss: Loss::Logistic, l2: 1e-3 };
const MODEL: AnyModel = AnyModel::Linear(LOGISTIC);
const ROWS: usize = 20_000;

#[derive(Clone, Copy, Debug)]
enum Shape {
    OneHot,
    Text,
    Dense,
}

const SHAPES: [Shape; 3] = [Shape::OneHot, Shape::Text, Shape::Dense];

impl Shape {
    fn write(self) -> PathBuf {
        let (features, nonzeros, binary) = match self {
            Self::OneHot => (120, 14, true),
            Self::Text => (40_000, 70, false),
            Self::Dense => (54, 54, false),
        };
        let blueprint =
            Blueprint { rows: ROWS as u64, features, nonzeros, binary, regression: false, seed: 1 };
        let path = PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join(format!("{self:?}.svm"));
        fs::write(&path, blueprint.lines().collect::<String>()).unwrap();
        path
    }
}

fn load(path: PathBuf) -> Dataset {
    let request =
        Request { intercept: true, ..Request::new(Source::File(path), Objective::Logistic) };
    data::load(&request, &|_, _| ()).unwrap()
}

fn main() {
    rayon::ThreadPoolBuilder::new().num_threads(1).use_current_thread().build_global().unwrap();
    divan::Divan::default().sample_count(20).config_with_args().main();
}

#[divan::bench(args = SHAPES)]
fn parse(bencher: Bencher, shape: Shape) {
    let path = shape.write();
    bencher.counter(BytesCount::new(path.metadata().unwrap().len())).bench(|| load(path.clone()));
}

/// A budget of three gradients a row, all rows having arrived.
#[divan::bench(args = SHAPES.iter().flat_map(|&shape| (0..built_in().len()).map(move |place| (shape, built_in()[place].name()))))]
fn steps(bencher: Bencher, (shape, kind): (Shape, &str)) {
    let data = load(shape.write());
    let usual = Method::from(strsaga::algorithm::Kind::named(kind).unwrap());
    let method = usual.clone().with("step_size", 0.01).unwrap_or(usual);
    let run = || {
        let mut algorithm = method.start(MODEL, Seed::new(0, 0)).unwrap();
        algorithm.advance(data.rows().view(), 3 * ROWS as u64);
        algorithm.gradients()
    };
    bencher.counter(ItemsCount::new(run())).bench(run);
}

#[divan::bench(args = SHAPES)]
fn risks_of_eight_models(bencher: Bencher, shape: Shape) {
    let data = load(shape.write());
    let rows = data.rows().view();
    let models = Array2::from_elem((Evaluator::BATCH, rows.features()), 0.01);
    let mut evaluator = Evaluator::new(MODEL, rows, rows.slice(0..0));
    bencher.bench_local(|| evaluator.measure(models.view(), &[ROWS; Evaluator::BATCH]));
}

#[divan::bench(args = SHAPES)]
fn cold_optimum(bencher: Bencher, shape: Shape) {
    let data = load(shape.write());
    bencher.bench(|| minimize(LOGISTIC, data.rows().view(), 1e-10));
}

#[divan::bench(args = SHAPES, sample_count = 3)]
fn optima_of_a_hundred_prefixes(bencher: Bencher, shape: Shape) {
    let data = load(shape.write());
    let lengths: Vec<usize> = (1..=100).map(|tick| tick * ROWS / 100).collect();
    bencher.bench(|| prefix_optima(MODEL, data.rows().view(), &lengths, 1e-10));
}

fn starter_config() -> Config {
    include_str!("../configs/skewed.toml").parse().unwrap()
}

#[divan::bench(sample_count = 3)]
fn whole_run_with_tuning(bencher: Bencher) {
    let config = starter_config();
    bencher.bench(|| experiment::run(&config).unwrap());
}

#[divan::bench]
fn figures_and_report(bencher: Bencher) {
    let (results, folder) =
        (experiment::run(&starter_config()).unwrap(), tempfile::tempdir().unwrap());
    bencher.bench(|| results.draw(folder.path()).unwrap());
}
