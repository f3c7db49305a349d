//! Averaged SGD gives the dense version's model.

use ndarray::array;
use proptest::prelude::*;
use strsaga::data::Rows;
use strsaga::model::{AnyModel, Linear, Loss};

use super::{Case, bursts, dense, method};
use crate::samples::{Dense, distance, each_model, linear_rows};

fn assert_dense(case: Case, tolerance: f64) {
    for (actual, expected) in case.run(&method("asgd", &[])).iter().zip(dense::asgd(case)) {
        assert!(distance(actual, &expected) < tolerance, "{actual} is not {expected}");
    }
}

proptest! {
    #![proptest_config(crate::setup::seeded(24))]

    #[test]
    fn the_model_equals_the_dense_one(seed in 0..1000_u64, budget in 1..90_u64, arrived in bursts(120)) {
        for (model, rows) in each_model(seed, 120) {
            let problem = Dense { model, rows: rows.view() };
            assert_dense(Case { problem, step_size: 0.02, budget, arrived: &arrived }, 1e-12);
        }
    }
}

#[test]
fn any_decay_over_a_long_run_keeps_the_average_exact() {
    let rows = linear_rows(2, 80, 12, 5, Loss::Logistic);
    for decay in [1e-8, 1e-3, 0.5, 1.0 - 1e-12, 1.0, 1.5] {
        let model = AnyModel::Linear(Linear { loss: Loss::Logistic, l2: decay * 8.0 });
        let problem = Dense { model, rows: rows.view() };
        assert_dense(Case { problem, step_size: 0.125, budget: 30_000, arrived: &[10, 80] }, 1e-9);
    }
}

#[test]
fn the_average_is_the_one_worked_by_hand() {
    let mut rows = Rows::default();
    rows.push(2.0, [(0, 1.0)]);
    let model = AnyModel::Linear(Linear { loss: Loss::Squared, l2: 0.5 });
    let problem = Dense { model, rows: rows.view() };
    // The iterates are 1 and 1.25, with the weights 1 and 16.
    let models =
        Case { problem, step_size: 0.5, budget: 2, arrived: &[1] }.run(&method("asgd", &[]));
    assert!(distance(&models[0], &array![21.0 / 17.0]) < 1e-15);
}
