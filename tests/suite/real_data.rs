//! Known optima, and the figures of an independent NumPy implementation, on public data.

use strsaga::arrival::{Arrivals, Process};
use strsaga::data::{self, Dataset, Request, Source, Task};
use strsaga::experiment::plan::{Objective, Plan, Problem};
use strsaga::experiment::results::{CurveRow, Quartiles, Status};
use strsaga::experiment::runner::{Outcome, Runner};
use strsaga::model::{Linear, Loss, minimize};

const A9A: &str = "a9a";
const REUTERS: &str = "reuters21578.tfidf.bz2";
const LOGISTIC: Objective = Objective::Linear(Loss::Logistic);

fn load(name: &str, objective: Objective, intercept: bool) -> Dataset {
    let folder = crate::setup::real_data_folder();
    let task = match objective {
        Objective::Linear(Loss::Logistic) => Task::Classes { positive: None },
        Objective::Linear(Loss::Squared) => Task::Values,
        Objective::Factorization { .. } => Task::Ratings,
    };
    let source = Source::File(folder.join(name));
    let request = Request { source, test: None, task, unit_rows: false, intercept };
    data::load(&request, &|_, _| ()).unwrap()
}

/// Skewed arrivals with M = 8λ over 100 ticks, and a tenth of the rows held out.
fn skewed(data: &Dataset, objective: Objective, l2: f64) -> Problem {
    let training_rows = data.description.rows - data.description.rows / 10;
    let rate = training_rows as f64 / 100.0;
    let arrivals = Arrivals { process: Process::Skewed { skew: 8.0 }, rate, ticks: 100 };
    let tolerance = if matches!(objective, Objective::Linear(_)) { 1e-10 } else { 1e-4 };
    Problem {
        seed: 0,
        shuffle: true,
        training_rows,
        scale_by_max_abs: false,
        arrivals,
        objective,
        l2,
        tolerance,
    }
}

fn run(
    data: &Dataset,
    problem: &Problem,
    repeats: usize,
    ratio: f64,
    steps: [Option<f64>; 4],
) -> Outcome {
    let entrant = |(kind, step)| crate::setup::entrant(kind, step);
    let entrants = crate::setup::PAPER.into_iter().zip(steps).map(entrant).collect();
    let budget = (ratio * problem.arrivals.rate).round() as u64;
    let plan = Plan { problem: problem.clone(), repeats, budget, entrants };
    Runner::new(data, problem).run(&plan, &|_| ())
}

/// The median over repeats of the geometric mean of suboptimality after tick `after`.
fn score(outcome: &Outcome, kind: &str, after: usize) -> f64 {
    let repeat = |rows: &[CurveRow]| {
        let late = rows.iter().filter(|row| &*row.algorithm == kind && row.time > after);
        let logs: Vec<f64> = late.filter_map(|row| row.suboptimality).map(f64::ln).collect();
        (logs.iter().sum::<f64>() / logs.len() as f64).exp()
    };
    Quartiles::of(outcome.curves.chunks(400).map(repeat)).unwrap().median
}

fn assert_within_twofold(actual: f64, expected: f64, what: impl std::fmt::Debug) {
    assert!((0.5..2.0).contains(&(actual / expected)), "{what:?}: {actual:e}, not {expected:e}");
}

#[test]
#[ignore = "needs STRSAGA_DATA"]
fn the_optima_of_a9a_and_reuters_are_the_known_ones() {
    for (name, l2, known) in
        [(A9A, 1e-3, 0.333_340_752_068_716), (REUTERS, 1e-5, 0.160_360_753_363_492)]
    {
        let data = load(name, LOGISTIC, false);
        let (_, optimum) = minimize(Linear { loss: Loss::Logistic, l2 }, data.rows.view(), 1e-10);
        assert!(optimum.is_certified(1e-10) && (optimum.risk - known).abs() < 1e-10, "{optimum:?}");
    }
}

#[test]
#[ignore = "needs STRSAGA_DATA"]
fn late_suboptimality_matches_an_independent_implementation() {
    let table = [
        (A9A, 1e-3, 20, 1.0, [(0.01, 4.4e-3), (0.01, 3.7e-3), (0.01, 4.8e-3), (0.1, 6.3e-3)]),
        (A9A, 1e-3, 20, 5.0, [(0.01, 6.2e-4), (0.01, 9.4e-5), (0.002, 2.6e-3), (0.05, 3.9e-3)]),
        (REUTERS, 1e-5, 10, 1.0, [(1.0, 9.8e-2), (1.0, 8.9e-2), (2.0, 5.6e-2), (4.0, 2.2e-1)]),
        (REUTERS, 1e-5, 10, 5.0, [(1.0, 2.5e-2), (1.0, 8.2e-3), (1.0, 2.4e-2), (4.0, 1.7e-1)]),
    ];
    for (name, l2, repeats, ratio, cells) in table {
        let data = load(name, LOGISTIC, true);
        let steps = cells.map(|(step, _)| Some(step));
        let outcome = run(&data, &skewed(&data, LOGISTIC, l2), repeats, ratio, steps);
        assert!(outcome.reference.certified);
        for (kind, (_, expected)) in crate::setup::PAPER.into_iter().zip(cells) {
            assert_within_twofold(score(&outcome, kind, 50), expected, (name, ratio, kind));
        }
    }
}

#[test]
#[ignore = "needs STRSAGA_DATA"]
fn factorization_matches_an_independent_implementation() {
    let objective = Objective::Factorization { rank: 10 };
    let data = load("ml-latest-small/ratings.csv", objective, false);
    for (ratio, strsaga, sgd) in [(1.0, 0.21, 0.18), (5.0, 0.096, 0.13)] {
        let outcome = run(&data, &skewed(&data, objective, 0.1), 3, ratio, [None; 4]);
        assert_within_twofold(score(&outcome, "strsaga", 99), strsaga, ratio);
        assert_within_twofold(score(&outcome, "sgd", 99), sgd, ratio);
    }
}

#[test]
#[ignore = "needs STRSAGA_DATA"]
fn unscaled_data_gives_certified_optima_and_finite_curves_by_default() {
    for name in ["german.numer", "svmguide1", "mushrooms", "heart_scale"] {
        for objective in [LOGISTIC, Objective::Linear(Loss::Squared)] {
            let data = load(name, objective, true);
            for (ratio, process) in [(1.0, Process::Poisson), (5.0, Process::Skewed { skew: 8.0 })]
            {
                let mut problem = skewed(&data, objective, 1e-4);
                problem.arrivals.process = process;
                let outcome = run(&data, &problem, 5, ratio, [None; 4]);
                let flawed = outcome.curves.iter().find(|row| row.status != Status::Ok);
                assert_eq!(flawed, None, "{name}, {objective:?}, ρ/λ = {ratio}");
            }
        }
    }
}
