//! The runner, through the library.

use strsaga::arrival::{Arrivals, Process};
use strsaga::data::{Dataset, Description, Rows};
use strsaga::experiment::plan::{Objective, Plan, Problem};
use strsaga::experiment::results::{CurveRow, Status};
use strsaga::experiment::runner::{Outcome, Runner};
use strsaga::model::Loss;

use crate::samples::{linear_rows, rating_rows};

fn dataset(rows: Rows) -> Dataset {
    let description = Description { rows: rows.view().len(), ..Description::default() };
    Dataset { rows, description }
}

use crate::setup::entrant;

/// 1800 of 2000 rows, in bursts, through the paper's four with tuned steps.
fn plan(objective: Objective) -> Plan {
    let problem = Problem {
        seed: 1,
        shuffle: true,
        training_rows: 1800,
        scale_by_max_abs: false,
        arrivals: Arrivals { process: Process::Skewed { skew: 1.5 }, rate: 30.0, ticks: 60 },
        objective,
        l2: 0.01,
        tolerance: if matches!(objective, Objective::Linear(_)) { 1e-10 } else { 1e-4 },
    };
    Plan {
        problem,
        repeats: 3,
        budget: 91,
        entrants: crate::setup::PAPER.map(|it| entrant(it, None)).into(),
    }
}

fn run(data: &Dataset, plan: &Plan) -> Outcome {
    Runner::new(data, &plan.problem).run(plan, &|_| ())
}

fn curve<'a>(outcome: &'a Outcome, kind: &str) -> Vec<&'a CurveRow> {
    outcome.curves.iter().filter(|row| &*row.algorithm == kind).collect()
}

const LOGISTIC: Objective = Objective::Linear(Loss::Logistic);

#[test]
fn the_number_of_threads_changes_no_digit() {
    let problems = [
        (LOGISTIC, linear_rows(1, 2000, 20, 5, Loss::Logistic)),
        (Objective::Linear(Loss::Squared), linear_rows(1, 2000, 500, 5, Loss::Squared)),
        (Objective::Factorization { rank: 2 }, rating_rows(1, 2000, 20, 30)),
    ];
    for (objective, rows) in problems {
        let (data, plan) = (dataset(rows), plan(objective));
        let [one, two, seven] = [1, 2, 7].map(|threads| {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            pool.install(|| run(&data, &plan))
        });
        assert!(one.curves == two.curves && one.curves == seven.curves, "{objective:?}");
        assert_eq!(one.reference.certified, matches!(objective, Objective::Linear(_)));
    }
}

#[test]
fn other_algorithms_and_earlier_plans_change_no_curve() {
    let (data, all) = (dataset(linear_rows(1, 2000, 20, 5, Loss::Logistic)), plan(LOGISTIC));
    let runner = Runner::new(&data, &all.problem);
    runner.run(&Plan { budget: 40, ..all.clone() }, &|_| ());
    let together = runner.run(&all, &|_| ());
    for kind in crate::setup::PAPER {
        let alone = run(&data, &Plan { entrants: vec![entrant(kind, None)], ..all.clone() });
        assert_eq!(curve(&alone, kind), curve(&together, kind));
    }
}

#[test]
fn a_diverging_algorithm_is_marked_and_the_rest_go_on() {
    let data = dataset(linear_rows(1, 2000, 20, 5, Loss::Squared));
    let entrants = vec![entrant("strsaga", Some(0.02)), entrant("sgd", Some(30.0))];
    let outcome = run(&data, &Plan { entrants, ..plan(Objective::Linear(Loss::Squared)) });
    for row in curve(&outcome, "sgd").into_iter().filter(|row| row.arrived > 0) {
        assert_eq!((row.status, row.suboptimality, row.test_loss), (Status::Diverged, None, None));
    }
    for row in curve(&outcome, "strsaga") {
        assert_eq!(row.status, Status::Ok);
        assert_eq!(row.suboptimality.is_some_and(|it| it > 0.0), row.arrived > 0);
    }
}

#[test]
fn an_optimum_that_cannot_be_certified_is_marked() {
    let (data, mut plan) = (dataset(linear_rows(1, 2000, 20, 5, Loss::Logistic)), plan(LOGISTIC));
    plan.problem.tolerance = 1e-60;
    let outcome = run(&data, &plan);
    assert!(!outcome.reference.certified);
    assert_eq!(outcome.curves.last().unwrap().status, Status::Uncertified);
}

#[test]
fn tuning_comes_near_the_best_step_of_a_full_grid() {
    let (data, plan) = (dataset(linear_rows(1, 2000, 20, 5, Loss::Logistic)), plan(LOGISTIC));
    let runner = Runner::new(&data, &plan.problem);
    for kind in crate::setup::PAPER {
        let score = |step_size| {
            let plan = Plan { entrants: vec![entrant(kind, step_size)], ..plan.clone() };
            let curves = runner.run(&plan, &|_| ()).curves;
            let late = curves.iter().filter(|row| row.time > 30);
            (late.map(|row| row.suboptimality.unwrap_or(f64::MAX).ln()).sum::<f64>() / 90.0).exp()
        };
        let best = (-12..4).map(|power| score(Some(2_f64.powi(power)))).fold(f64::MAX, f64::min);
        assert!(score(None) < 1.5 * best, "{kind:?}");
    }
}

#[test]
fn tuned_steps_survive_a_few_huge_rows() {
    let mut rows = Rows::default();
    for (index, row) in linear_rows(1, 2000, 8, 8, Loss::Squared).view().iter().enumerate() {
        let factor = if index % 700 == 0 { 30.0 } else { 1.0 };
        rows.push(
            row.label() * factor,
            row.entries().map(|(column, x)| (column as u32, x * factor)),
        );
    }
    let outcome =
        run(&dataset(rows), &Plan { repeats: 5, ..plan(Objective::Linear(Loss::Squared)) });
    assert_eq!(outcome.curves.iter().find(|row| row.status != Status::Ok), None);
}

#[test]
fn a_fixed_set_of_test_rows_influences_neither_tuning_nor_scaling() {
    let source = linear_rows(1, 2000, 20, 5, Loss::Logistic);
    let mut plan = plan(LOGISTIC);
    (plan.problem.shuffle, plan.problem.scale_by_max_abs) = (false, true);
    let [plain, spoilt] = [1.0, -1000.0].map(|spoil| {
        let mut rows = Rows::default();
        for (index, row) in source.view().iter().enumerate() {
            let factor = if index < 1800 { 1.0 } else { spoil };
            rows.push(row.label(), row.entries().map(|(column, x)| (column as u32, x * factor)));
        }
        run(&dataset(rows), &plan)
    });
    assert_eq!(plain.algorithms, spoilt.algorithms);
    assert!(plain.curves.iter().zip(&spoilt.curves).all(|(a, b)| a.risk == b.risk));
    assert_ne!(plain.curves.last().unwrap().test_loss, spoilt.curves.last().unwrap().test_loss);
}
