//! The paper's four algorithms give the textbook's weights.

use ndarray::array;
use proptest::prelude::*;
use strsaga::algorithm::Method;
use strsaga::data::Rows;
use strsaga::model::{AnyModel, Linear, Loss};

use super::{Case, alternating, bursts, method, ssvrg, textbook};
use crate::samples::{Dense, distance, each_model, factorization, linear_rows, rating_rows};

fn methods() -> [Method; 6] {
    let [strsaga, dynasaga, sgd] = ["strsaga", "dynasaga", "sgd"].map(|kind| method(kind, &[]));
    [strsaga, alternating("strsaga"), dynasaga, alternating("dynasaga"), sgd, ssvrg(3.0, 1.5, 12.0)]
}

fn assert_textbook(case: Case, method: &Method, tolerance: f64) {
    let (actual, expected) = (case.run(method), textbook::run(case, method));
    for (tick, (actual, expected)) in actual.iter().zip(&expected).enumerate() {
        let distance = distance(actual, expected);
        assert!(distance < tolerance, "{method:?} is {distance:e} off at tick {tick}");
    }
}

proptest! {
    #![proptest_config(crate::setup::seeded(24))]

    #[test]
    fn weights_equal_the_textbook(seed in 0..1000_u64, budget in 1..40_u64, arrived in bursts(120)) {
        for (model, rows) in each_model(seed, 120) {
            let problem = Dense { model, rows: rows.view() };
            for method in &methods() {
                assert_textbook(Case { problem, step_size: 0.02, budget, arrived: &arrived }, method, 1e-12);
            }
        }
    }

    #[test]
    fn the_shared_trunk_equals_true_restarts_bit_for_bit(budget in 1..900_u64, arrived in bursts(300)) {
        for (model, rows) in each_model(1, 300) {
            let case = Case { problem: Dense { model, rows: rows.view() }, step_size: 0.02, budget, arrived: &arrived };
            for method in &methods()[2..4] {
                for (tick, shared) in case.run(method).into_iter().enumerate() {
                    let restart = Case { budget: budget * (tick as u64 + 1), arrived: &arrived[tick..=tick], ..case };
                    prop_assert_eq!(shared, restart.run(method).remove(0));
                }
            }
        }
    }
}

#[test]
fn strong_decay_keeps_the_weights_exact() {
    let rows = linear_rows(2, 80, 12, 5, Loss::Logistic);
    for decay in [0.5, 0.999, 1.0 - 1e-12, 1.0, 1.0 + 1e-12, 1.001, 1.5, 1.9, 2.05] {
        let model = AnyModel::Linear(Linear { loss: Loss::Logistic, l2: decay * 8.0 });
        let problem = Dense { model, rows: rows.view() };
        let case = Case { problem, step_size: 0.125, budget: 150, arrived: &[10, 10, 70, 80] };
        methods().iter().for_each(|method| assert_textbook(case, method, 1e-10));
    }
}

/// A stage then visits only the columns of its rows, unless strong decay has touched all.
#[test]
fn short_stages_on_wide_data_equal_the_textbook() {
    let linear = |l2| AnyModel::Linear(Linear { loss: Loss::Logistic, l2 });
    let (classes, ratings) =
        (linear_rows(2, 600, 150, 3, Loss::Logistic), rating_rows(2, 600, 30, 50));
    let strong = [0.01, 5.0, 50.0 - 1e-9, 50.0].map(|l2| (linear(l2), &classes));
    for (model, rows) in
        strong.into_iter().chain([3, 10].map(|it| (factorization(it, 0.1), &ratings)))
    {
        let problem = Dense { model, rows: rows.view() };
        let case = Case { problem, step_size: 0.02, budget: 300, arrived: &[100, 100, 450, 600] };
        assert_textbook(case, &ssvrg(2.0, 1.1, 20.0), 1e-11);
    }
}

#[test]
fn millions_of_steps_lose_no_digits() {
    let rows = linear_rows(3, 8, 5, 3, Loss::Logistic);
    let methods = methods();
    for (l2, method) in [(1e-7, &methods[0]), (1e-2, &methods[1]), (1e-2, &methods[4])] {
        let model = AnyModel::Linear(Linear { loss: Loss::Logistic, l2 });
        let problem = Dense { model, rows: rows.view() };
        let case = Case { problem, step_size: 0.1, budget: 1_000_000, arrived: &[5, 8] };
        assert_textbook(case, method, 1e-9);
    }
}

#[test]
fn strsaga_takes_the_steps_worked_by_hand() {
    let mut rows = Rows::default();
    rows.push(2.0, [(0, 1.0)]);
    let model = AnyModel::Linear(Linear { loss: Loss::Squared, l2: 0.5 });
    let problem = Dense { model, rows: rows.view() };
    let case = Case { problem, step_size: 0.5, budget: 1, arrived: &[1, 1, 1] };
    // j = 1 finds T empty. j = 2 has g = −2, so w = 1. j = 3 has g = −1, so w = 1 − (−1 + 0.5)/2.
    let weights = case.run(&methods()[0]).iter().map(|w| w[0]).collect();
    assert!(distance(&weights, &array![0.0, 1.0, 1.25]) < 1e-15);
}
