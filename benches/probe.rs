//! Times one piece of strsaga on a file of your choice, on one thread, for
//! `scripts/compare_peers.py`. Prints the best of several runs, in seconds.

use std::hint::black_box;
use std::path::PathBuf;
use std::time::Instant;

use clap::{Parser, ValueEnum};
use strsaga::algorithm::{Algorithm, Kind, Method};
use strsaga::data::{self, Request, RowsView, Source};
use strsaga::model::{AnyModel, Factorization, Linear, Loss, minimize};
use strsaga::random::Seed;

#[derive(Parser)]
struct Arguments {
    #[arg(requires = "file")]
    piece: Option<Piece>,
    file: Option<PathBuf>,
    #[arg(default_value_t = 1e-4)]
    l2: f64,
    /// Passed by `cargo bench`.
    #[arg(long, hide = true)]
    bench: bool,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Piece {
    /// Reading the file into rows.
    Parse,
    /// One logistic optimum from a cold start, certified to 1e-10.
    Optimum,
    /// One SAGA step on the logistic loss, with all rows in the sample.
    SagaStep,
    /// One SGD step of rank-10 factorization.
    FactorizationStep,
    /// A table of the time for one gradient of the newer algorithms, over STRSAGA's.
    Algorithms,
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let Arguments { piece: Some(piece), file: Some(file), l2, .. } = Arguments::parse() else {
        return Ok(());
    };
    rayon::ThreadPoolBuilder::new().num_threads(1).use_current_thread().build_global()?;
    let objective = match piece {
        Piece::FactorizationStep => strsaga::Objective::Factorization,
        _ => strsaga::Objective::Logistic,
    };
    let request = Request::new(Source::File(file), objective);
    let load = || data::load(&request, &|_, _| ());
    let data = load()?;
    let (rows, linear) = (data.rows().view(), Linear { loss: Loss::Logistic, l2 });
    let seconds = match piece {
        Piece::Algorithms => {
            compare_algorithms(AnyModel::Linear(linear), rows);
            return Ok(());
        }
        Piece::Parse => best_time(|| drop(black_box(load()))),
        Piece::Optimum => {
            best_time(|| assert!(minimize(linear, rows, 1e-10).1.is_certified(1e-10)))
        }
        Piece::SagaStep => step_time("strsaga", AnyModel::Linear(linear), rows),
        Piece::FactorizationStep => {
            let model = Factorization { rank: 10, l2, start: Seed::new(0, 0).draws("start") };
            step_time("sgd", AnyModel::Factorization(model), rows)
        }
    };
    println!("{seconds:e}");
    Ok(())
}

/// Streams the rows evenly over 100 ticks.
fn compare_algorithms(model: AnyModel, rows: RowsView) {
    let rate = rows.len() / 100;
    for ratio in [1, 5] {
        let [strsaga, asgd, plus] = ["strsaga", "asgd", "strsaga-plus"].map(|kind| {
            best_time(|| {
                let mut algorithm = start(kind, model);
                (1..=100).for_each(|tick| {
                    algorithm.advance(rows.slice(0..tick * rate), ratio * rate as u64)
                });
            })
        });
        println!("ρ/λ = {ratio}: asgd {:.2}, strsaga-plus {:.2}", asgd / strsaga, plus / strsaga);
    }
}

fn start(kind: &str, model: AnyModel) -> Box<dyn Algorithm> {
    let method = Method::from(Kind::named(kind).unwrap()).with("step_size", 0.01).unwrap();
    method.start(model, Seed::new(0, 0)).unwrap()
}

fn step_time(kind: &str, model: AnyModel, rows: RowsView) -> f64 {
    let mut algorithm = start(kind, model);
    let steps = 2 * rows.len() as u64;
    algorithm.advance(rows, steps);
    best_time(|| algorithm.advance(rows, steps)) / steps as f64
}

fn best_time(mut work: impl FnMut()) -> f64 {
    let time = |_| {
        let start = Instant::now();
        work();
        start.elapsed().as_secs_f64()
    };
    (0..7).map(time).fold(f64::INFINITY, f64::min)
}
