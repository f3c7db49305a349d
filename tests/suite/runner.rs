//! The runner, through the library: its streams, its tuning and its budgets.

use strsaga::Objective;
use strsaga::data::{Dataset, Preparation, Rows};
use strsaga::experiment::results::{CurveRow, Measure, Results, Status};
use strsaga::experiment::{Job, JobError};
use strsaga::model::Loss;

use crate::samples::{linear_rows, rating_rows};
use crate::setup::{PAPER, on_threads, run_on};

/// 1800 of 2000 rows, in bursts.
const BASE: &str = "seed = 1\nmodel.l2 = 0.01\nbudget.rho = 91
    arrivals = { kind = 'skewed', skew = 1.5, ticks = 60 }";

fn run(rows: &Rows, more: &str) -> Results {
    run_on(rows, &format!("{BASE}\nrepeats = 3\n{more}"))
}

fn classes() -> Rows {
    linear_rows(1, 2000, 20, 5, Loss::Logistic)
}

fn curve<'a>(results: &'a Results, label: &str) -> Vec<&'a CurveRow> {
    results.curves().iter().filter(|row| &*row.algorithm == label).collect()
}

/// The same rows, but with those that `spoilt` picks far out of range.
fn spoil(source: &Rows, spoilt: impl Fn(usize) -> bool) -> Rows {
    let mut rows = Rows::default();
    for (index, row) in source.view().iter().enumerate() {
        let factor = if spoilt(index) { -30.0 } else { 1.0 };
        rows.push(row.label(), row.entries().map(|(column, x)| (column as u32, x * factor)));
    }
    rows
}

#[test]
fn the_number_of_threads_changes_no_digit() {
    let problems = [
        ("", classes()),
        ("model.loss = 'squared'", linear_rows(1, 2000, 500, 5, Loss::Squared)),
        ("model.loss = 'factorization'\nmodel.rank = 2", rating_rows(1, 2000, 20, 30)),
    ];
    for (model, rows) in problems {
        let [one, seven] = [1, 7].map(|threads| on_threads(threads, || run(&rows, model)));
        assert!(one.curves() == seven.curves() && one.tuning() == seven.tuning(), "{model}");
        assert_eq!(one.record().reference.certified, !model.contains("rank"));
    }
}

#[test]
fn other_algorithms_change_no_curve() {
    let together = run(&classes(), "");
    for kind in PAPER {
        let alone = run(&classes(), &format!("algorithms.{kind} = {{}}"));
        assert_eq!(curve(&alone, kind), curve(&together, kind));
    }
}

#[test]
fn a_diverging_algorithm_is_marked_and_the_rest_go_on() {
    let steps =
        "model.loss = 'squared'\nalgorithms = { strsaga.step_size = 0.02, sgd.step_size = 30 }";
    let results = run(&linear_rows(1, 2000, 20, 5, Loss::Squared), steps);
    for row in curve(&results, "sgd").into_iter().filter(|row| row.arrived > 0) {
        assert_eq!((row.status, row.suboptimality, row.test.loss), (Status::Diverged, None, None));
    }
    for row in curve(&results, "strsaga") {
        assert_eq!(row.status, Status::Ok);
        assert_eq!(row.suboptimality.is_some_and(|it| it > 0.0), row.arrived > 0);
    }
}

#[test]
fn tuning_comes_near_the_best_step_of_a_full_grid_and_saves_what_it_tried() {
    for kind in PAPER {
        let grid = (-12..4).map(|power| {
            format!(
                "algorithms.'at{power}' = {{ kind = '{kind}', step_size = {:e} }}\n",
                2_f64.powi(power)
            )
        });
        let results =
            run(&classes(), &format!("algorithms.{kind} = {{}}\n{}", grid.collect::<String>()));
        let cards = results.scoreboard().cards;
        let late = |index: usize| cards[index].estimate(Measure::LATE_SUBOPTIMALITY).unwrap().value;
        assert!(late(0) < 1.5 * (1..cards.len()).map(late).fold(f64::MAX, f64::min), "{kind}");

        let tried: Vec<_> = results.tuning().iter().filter(|it| it.algorithm == kind).collect();
        let best = tried.iter().min_by(|a, b| a.score.total_cmp(&b.score)).unwrap();
        assert!(tried.len() > 3 && tried.iter().any(|it| it.chosen && it.score == best.score));
    }
}

#[test]
fn the_whole_schedule_of_ssvrg_is_tuned() {
    let chosen = run(&classes(), "algorithms.ssvrg = {}").record().algorithms[0].chosen.clone();
    assert_eq!(Vec::from_iter(chosen.keys()), ["batch_growth", "first_batch", "max_inner_steps"]);
}

#[test]
fn a_loose_tolerance_does_not_steer_tuning() {
    let [tight, loose] =
        ["1e-10", "0.5"].map(|it| run(&classes(), &format!("optimum.tolerance = {it}")));
    assert_eq!(tight.tuning(), loose.tuning());
}

#[test]
fn tuned_steps_survive_a_few_huge_rows() {
    let rows = spoil(&linear_rows(1, 2000, 8, 8, Loss::Squared), |index| index % 700 == 0);
    let results = run(&rows, "model.loss = 'squared'");
    assert_eq!(results.curves().iter().find(|row| row.status != Status::Ok), None);
}

#[test]
fn no_test_row_reaches_tuning_scaling_or_training() {
    let config =
        "data.scale = 'max-abs'\nalgorithms.sgd = {}\narrivals = { kind = 'constant', ticks = 4 }";
    let source = linear_rows(1, 40, 3, 3, Loss::Logistic);
    let plain = run_on(&source, config);
    let leaves_no_trace = |&row: &usize| {
        let spoilt = run_on(&spoil(&source, |index| index == row), config);
        let same_risks = plain.curves().iter().zip(spoilt.curves()).all(|(a, b)| a.risk == b.risk);
        same_risks && plain.tuning() == spoilt.tuning()
    };
    assert_eq!((0..40).filter(leaves_no_trace).count(), 4);
}

#[test]
fn in_a_fixed_order_tuning_and_scaling_see_only_the_unscored_half() {
    for scale in ["max-abs", "standard"] {
        let config = format!("data.shuffle = false\ndata.scale = '{scale}'");
        let (plain, spoilt) =
            (run(&classes(), &config), run(&spoil(&classes(), |row| row >= 900), &config));
        assert_eq!(plain.record().setting.unscored_rows, Some(900));
        assert_eq!(plain.tuning(), spoilt.tuning());
        for (plain, spoilt) in
            plain.curves().iter().zip(spoilt.curves()).filter(|it| it.0.arrived > 0)
        {
            let same = (plain.optimum.unwrap() - spoilt.optimum.unwrap()).abs() < 2e-10;
            assert_eq!(same, plain.arrived <= 900);
        }
    }
}

#[test]
fn next_scores_are_those_of_the_model_before_the_tick() {
    // With the last tenth held out, the model of tick 9 is tested on what would be tick 10.
    let config = |more| {
        format!(
            "repeats = 1\ndata.shuffle = false\nbudget.rho = 300\nalgorithms.sgd.step_size = 0.1\narrivals.kind = 'constant'\n{more}"
        )
    };
    let short = run_on(&classes(), &config("arrivals.ticks = 9"));
    let long = run_on(&classes(), &config("arrivals.ticks = 10\ndata.test_fraction = 0"));
    let (test, next) = (short.row(0, 9, 0).test, long.row(0, 10, 0).next);
    assert!((test.loss.unwrap() - next.loss.unwrap()).abs() < 1e-12 && test.error == next.error);
    assert!((long.row(0, 1, 0).next.loss.unwrap() - 2_f64.ln()).abs() < 1e-12);
    let later: f64 = (6..=10).map(|time| long.row(0, time, 0).next.loss.unwrap()).sum();
    assert!((long.score(0).spread(Measure::NEXT_LOSS).unwrap().median - later / 5.0).abs() < 1e-12);
}

#[test]
fn a_budget_of_time_gives_a_costly_algorithm_fewer_gradients() {
    let timed = |cost: &str| {
        let entries =
            format!("algorithms = {{ sgd.step_size = 0.1, adam = {{ step_size = 0.01{cost} }} }}");
        run_on(
            &classes(),
            &format!(
                "repeats = 1\nbudget = {{ rho = 100, unit = 'time' }}\narrivals.kind = 'constant'\n{entries}"
            ),
        )
    };
    let pinned = timed(", cost = 8");
    assert_eq!([0, 1].map(|index| pinned.row(0, 100, index).gradients), [10_000, 1250]);
    let measured = timed("");
    let [unit, cost] = [0, 1].map(|index| measured.record().algorithms[index].cost.unwrap());
    assert_eq!((unit, measured.row(0, 100, 1).gradients), (1.0, (10_000.0 / cost) as u64));
    assert_eq!(timed(&format!(", cost = {cost}")).curves(), measured.curves());
}

#[test]
fn a_long_trace_ends_where_the_rows_do_and_says_so() {
    let config = "algorithms.sgd.step_size = 0.1\narrivals = { kind = 'trace', counts = [1000, 0, 1000, 5, 5] }";
    let setting = run_on(&classes(), config).record().setting.clone();
    assert_eq!((setting.ticks, setting.rate), (3, 600.0));
    assert!(setting.notes[0].contains("ends at tick 3 of its 5"), "{:?}", setting.notes);
}

#[test]
fn running_out_of_rows_and_a_rounded_budget_are_noted() {
    let notes = |more| {
        run_on(&classes(), &format!("algorithms.sgd.step_size = 0.1\n{more}"))
            .record()
            .setting
            .notes
            .join(" ")
    };
    assert!(
        notes("arrivals = { kind = 'constant', rate = 36 }").contains("first at tick 50 of 100")
    );
    assert!(
        notes("arrivals = { kind = 'constant', rate = 1.4 }").contains("ρ/λ is 0.714 and not 1")
    );
    assert_eq!(notes("arrivals.kind = 'constant'"), "");
    assert!(
        notes("data.shuffle = false\narrivals = { kind = 'constant', rate = 9 }")
            .contains("900 of the 1800")
    );
}

#[test]
fn test_ratings_of_strangers_are_counted_and_a_constant_is_scored() {
    let mut rows = Rows::default();
    for index in 0..100_u32 {
        let user = if index >= 97 { 5 } else { index % 5 };
        rows.push(f64::from(1 + index % 2 * 4), [(user, 1.0), (6 + index % 7, 1.0)]);
    }
    let config = "model.loss = 'factorization'\ndata.shuffle = false\narrivals.kind = 'constant'\nalgorithms.sgd.step_size = 0.01";
    let setting = run_on(&rows, config).record().setting.clone();
    assert_eq!((setting.unseen_share, setting.constant["test_error"]), (Some(0.3), 2.0));
}

#[test]
fn a_job_refuses_data_that_was_prepared_for_another_config() {
    let data = Dataset::from_rows(classes(), &Preparation::new(Objective::Squared)).unwrap();
    let config = "data.path = 'unread'\nmodel.intercept = false".parse().unwrap();
    assert!(matches!(Job::new(&config, &data), Err(JobError::OtherData)));
}
