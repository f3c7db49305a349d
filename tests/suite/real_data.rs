//! Known optima, and the figures of an independent NumPy implementation, on public data.

use strsaga::Objective;
use strsaga::data::{self, Request, Source};
use strsaga::experiment::results::{Check, Measure, Results, Status};
use strsaga::model::{Linear, Loss, minimize};

use crate::setup::{PAPER, real_data_folder, run_on_real_data};

const A9A: &str = "a9a";
const REUTERS: &str = "reuters21578.tfidf.bz2";

fn median(results: &Results, label: &str, measure: &str) -> f64 {
    results.scoreboard().card(label).unwrap().spread(measure.parse().unwrap()).unwrap().median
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
        let request =
            Request::new(Source::File(real_data_folder().join(name)), Objective::Logistic);
        let data = data::load(&request, &|_, _| ()).unwrap();
        let (_, optimum) = minimize(Linear { loss: Loss::Logistic, l2 }, data.rows().view(), 1e-10);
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
        let step = |(kind, (step, _))| format!("algorithms.{kind}.step_size = {step}\n");
        let steps: String = PAPER.into_iter().zip(cells).map(step).collect();
        let config =
            format!("repeats = {repeats}\nmodel.l2 = {l2}\nbudget.ratio = {ratio}\n{steps}");
        let results = run_on_real_data(name, &config);
        assert!(results.record().reference.certified);
        for (kind, (_, expected)) in PAPER.into_iter().zip(cells) {
            assert_within_twofold(
                median(&results, kind, "suboptimality"),
                expected,
                (name, ratio, kind),
            );
        }
    }
}

#[test]
#[ignore = "needs STRSAGA_DATA"]
fn factorization_matches_an_independent_implementation() {
    for (ratio, strsaga, sgd) in [(1.0, 0.21, 0.18), (5.0, 0.096, 0.13)] {
        let config = format!(
            "repeats = 3\nmodel.loss = 'factorization'\nbudget.ratio = {ratio}\nalgorithms = {{ strsaga = {{}}, sgd = {{}} }}"
        );
        let results = run_on_real_data("ml-latest-small/ratings.csv", &config);
        assert_within_twofold(median(&results, "strsaga", "final_suboptimality"), strsaga, ratio);
        assert_within_twofold(median(&results, "sgd", "final_suboptimality"), sgd, ratio);
    }
}

#[test]
#[ignore = "needs STRSAGA_DATA"]
fn unscaled_data_gives_certified_optima_and_finite_curves_by_default() {
    for name in ["german.numer", "svmguide1", "mushrooms", "heart_scale"] {
        for loss in ["logistic", "squared"] {
            for (ratio, kind) in [(1, "poisson"), (5, "skewed")] {
                let config = format!(
                    "model.loss = '{loss}'\nbudget.ratio = {ratio}\narrivals.kind = '{kind}'"
                );
                let results = run_on_real_data(name, &config);
                let flawed = results.curves().iter().find(|row| row.status != Status::Ok);
                assert_eq!(flawed, None, "{name}, {loss}, ρ/λ = {ratio}");
            }
        }
    }
}

#[test]
#[ignore = "needs STRSAGA_DATA"]
fn a_check_on_a9a_agrees_with_its_paired_repeats_on_twenty_seeds() {
    let measure = Measure::LATE_SUBOPTIMALITY;
    let check = Check {
        algorithm: "strsaga".into(),
        versus: Some("sgd".into()),
        measure,
        at_most: Some(1.0),
        at_least: None,
    };
    for seed in 0..20 {
        let config = format!(
            "seed = {seed}\nmodel.l2 = 1e-3\nalgorithms = {{ strsaga = {{}}, sgd = {{}} }}"
        );
        let board = run_on_real_data(A9A, &config).scoreboard();
        let pairs = board.cards[0].scores(measure).zip(board.cards[1].scores(measure));
        let ratios: Vec<f64> =
            pairs.map(|(own, rival)| own.unwrap().value / rival.unwrap().value).collect();
        let verdict = check.judge(&board);
        assert_eq!(
            verdict.passed,
            ratios.iter().product::<f64>() <= 1.0,
            "seed {seed}: {ratios:?}"
        );
        assert_eq!(verdict.paired.unwrap().wins, ratios.iter().filter(|&&it| it < 1.0).count());
    }
}

#[test]
#[ignore = "needs STRSAGA_DATA"]
fn tuning_finds_a_schedule_for_ssvrg_that_comes_near_a_known_good_one() {
    let config = "repeats = 20\nmodel.l2 = 1e-3\nalgorithms.ssvrg = {}
        algorithms.known = { kind = 'ssvrg', first_batch = 500, batch_growth = 1.25, max_inner_steps = 500 }
        algorithms.start = { kind = 'ssvrg', first_batch = 100, batch_growth = 1.5, max_inner_steps = 1000 }";
    let cards = run_on_real_data(A9A, config).scoreboard().cards;
    let [known, start] =
        [1, 2].map(|it| cards[0].over(&cards[it], Measure::LATE_SUBOPTIMALITY).unwrap());
    assert!(known.ratio.unwrap() < 1.25 && start.ratio.unwrap() < 0.9, "{known}; {start}");
}

#[test]
#[ignore = "needs STRSAGA_DATA"]
fn drifting_tables_run_as_they_are_and_a_window_helps() {
    let config = "repeats = 2\ndata.shuffle = false\nbudget.ratio = 5\narrivals = { kind = 'constant', ticks = 200 }
        algorithms = { strsaga = {}, recent = { kind = 'strsaga', window = 500 } }";
    // Some of elec's columns barely vary in the half that scaling sees.
    for (name, scale) in
        [("elec.csv", "none"), ("sine1.arff", "standard"), ("weather.csv", "standard")]
    {
        let results = run_on_real_data(name, &format!("{config}\ndata.scale = '{scale}'"));
        let [all, recent] = ["strsaga", "recent"].map(|it| median(&results, it, "next_loss"));
        assert!(recent < results.record().setting.constant["next_loss"], "{name}: {recent}");
        assert!(recent < all, "{name}: {recent} against {all}");
    }
}

#[test]
#[ignore = "needs STRSAGA_DATA"]
fn ratings_arrive_by_their_own_timestamps() {
    let config = "repeats = 1\ndata.time = 'timestamp'\nmodel.loss = 'factorization'
        arrivals = { kind = 'timestamps', tick = '52w' }\nalgorithms.sgd.step_size = 0.02";
    let results = run_on_real_data("ml-latest-small/ratings.csv", config);
    let setting = &results.record().setting;
    assert_eq!(
        (setting.ticks, results.curves().last().unwrap().arrived),
        (22, setting.training_rows)
    );
    assert!(setting.unseen_share.unwrap() > 0.5);
}
