//! Figures, tables and reports, from made-up results.

mod chart;
mod command;
mod compare;
mod curves;
mod figure;
mod folders;
mod scores;
mod simulation;
mod table;

use std::path::Path;

use strsaga::data::Description;
use strsaga::experiment::results::{
    AlgorithmRecord, CurveRow, Program, Reference, Results, RunRecord, Setting, Status,
};
use strsaga::model::Scores;

const TOLERANCE: f64 = 1e-10;
/// Alternating least squares, which has no certificate.
const ALS: Reference = Reference { certified: false, tolerance: TOLERANCE, largest_gap: None };

/// The paper's four algorithms, with a suboptimality for each (repeat, time, algorithm).
/// Infinity stands for divergence, and NaN for a tick before the first arrival.
fn results(repeats: usize, ticks: usize, value: impl Fn(usize, usize, usize) -> f64) -> Results {
    let algorithms = ["strsaga", "dynasaga", "sgd", "ssvrg"].map(|kind| AlgorithmRecord {
        label: kind.into(),
        kind: Some(kind.into()),
        step_size: Some(0.01),
        tuned: kind != "sgd",
        ..AlgorithmRecord::default()
    });
    let mut curves = Vec::new();
    for repeat in 0..repeats {
        for time in 1..=ticks {
            for (index, algorithm) in algorithms.iter().enumerate() {
                let value = value(repeat, time, index);
                let measured = value.is_finite().then_some(value);
                let arrived = if value.is_nan() { 0 } else { 40 * time.div_ceil(4) };
                curves.push(CurveRow {
                    repeat,
                    time,
                    algorithm: algorithm.label.as_str().into(),
                    arrived,
                    sample_size: arrived / 2,
                    gradients: 50 * time as u64,
                    risk: measured.map(|value| 0.3 + value),
                    optimum: measured.map(|_| 0.3),
                    optimum_gap: measured.map(|_| TOLERANCE),
                    suboptimality: measured,
                    test: Scores {
                        loss: measured.map(|value| 0.32 + value),
                        error: measured.map(|_| 0.15),
                        auc: measured.map(|_| 0.9),
                    },
                    status: if value.is_infinite() { Status::Diverged } else { Status::Ok },
                    ..CurveRow::default()
                });
            }
        }
    }
    let record = RunRecord {
        program: Program::current(),
        config: serde_json::json!({ "seed": 1 }),
        data: Description { name: "synthetic".to_owned(), ..Description::default() },
        setting: Setting {
            l2: 1e-3,
            arrivals: "skewed arrivals (M = 4λ)".to_owned(),
            rate: 10.0,
            budget: 50,
            ticks,
            repeats,
            training_rows: 10 * ticks,
            test_rows: 100,
            ..Setting::default()
        },
        algorithms: algorithms.into(),
        reference: Reference {
            certified: true,
            tolerance: TOLERANCE,
            largest_gap: Some(TOLERANCE),
        },
        seconds: Default::default(),
    };
    Results::new(record, curves, Vec::new()).unwrap()
}

/// The same curves under a changed record.
fn changed(results: Results, change: impl FnOnce(&mut RunRecord)) -> Results {
    let mut record = results.record().clone();
    change(&mut record);
    Results::new(record, results.curves().into(), Vec::new()).unwrap()
}

/// The same curves, as if no optimum had a certificate.
fn against_als(results: Results) -> Results {
    let curves = results.curves().iter().map(|row| CurveRow { optimum_gap: None, ..row.clone() });
    Results::new(
        RunRecord { reference: ALS, ..results.record().clone() },
        curves.collect(),
        Vec::new(),
    )
    .unwrap()
}

fn decaying(repeat: usize, time: usize, algorithm: usize) -> f64 {
    [2e-2, 1e-2, 8e-2, 0.3][algorithm] * (1.0 + 0.2 * repeat as f64) / time as f64
}

/// SGD grows a hundredfold in each tick, and diverges at tick 20.
fn exploding(repeat: usize, time: usize, algorithm: usize) -> f64 {
    match (algorithm, time) {
        (2, 20..) => f64::INFINITY,
        (2, _) => 1e-3 * 100_f64.powi(time as i32),
        _ => decaying(repeat, time, algorithm),
    }
}

/// The pieces of text in an SVG file.
fn texts(svg: &str) -> Vec<&str> {
    svg.lines().filter_map(|line| line.strip_suffix("</text>")?.rsplit('>').next()).collect()
}

fn read(folder: &Path, name: &str) -> String {
    std::fs::read_to_string(folder.join(name)).unwrap()
}
