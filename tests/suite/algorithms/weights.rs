//! What every algorithm promises about the weights of rows.

use ndarray::Array1;
use proptest::prelude::*;
use strsaga::algorithm::Choice;
use strsaga::data::Rows;
use strsaga::model::{AnyModel, Linear, Loss};

use super::{Case, SEED, bursts, every_method, fits_the_stated_objective, stepped};
use crate::samples::{Dense, distance, each_model, linear_rows, reweighted};

/// By gradient descent.
fn optimum(problem: Dense) -> Array1<f64> {
    (0..500).fold(problem.start(), |w, _| &w - problem.risk(problem.rows.len(), &w).1)
}

#[test]
fn every_algorithm_converges_to_the_weighted_optimum() {
    for loss in [Loss::Logistic, Loss::Squared] {
        let (model, plain) =
            (AnyModel::Linear(Linear { loss, l2: 0.05 }), linear_rows(3, 20, 6, 3, loss));
        let few = reweighted(plain.view(), |index, _| if index % 4 == 0 { 300.0 } else { 20.0 });
        let problem = Dense { model, rows: few.view() };
        let best = problem.risk(20, &optimum(problem)).0;
        let excess = |weights: &Array1<f64>| problem.risk(20, weights).0 - best;
        let unweighted = excess(&optimum(Dense { model, rows: plain.view() }));

        // Many copies have the same optimum, and serve an algorithm that uses each row once.
        let rows = few.select((0..20_000).map(|index| index % 20));
        let problem = Dense { model, rows: rows.view() };
        for method in every_method().into_iter().filter(fits_the_stated_objective) {
            let usual = method.settings().get("step_size").and_then(Choice::number);
            let step_size = usual.unwrap_or(0.01);
            let case = Case { problem, step_size, budget: 100_000, arrived: &[20_000] };
            let left = excess(&case.run(&method)[0]);
            assert!(left < 0.05 * unweighted, "{method:?} leaves {left:e} of {unweighted:e}");
        }
    }
}

#[test]
fn an_algorithm_with_its_own_objective_finds_the_weighted_mean() {
    for (loss, expected) in [(Loss::Logistic, 3_f64.ln()), (Loss::Squared, 0.5)] {
        let mut rows = Rows::default();
        for row in linear_rows(3, 10_000, 6, 3, Loss::Logistic).view().iter() {
            rows.push_weighted(row.label(), 2.0 + row.label(), [(0, 1.0)]);
        }
        let problem =
            Dense { model: AnyModel::Linear(Linear { loss, l2: 0.05 }), rows: rows.view() };
        for method in every_method().iter().filter(|it| !fits_the_stated_objective(it)) {
            let case = Case { problem, step_size: 0.01, budget: 10_000, arrived: &[10_000] };
            let mean = case.run(method)[0][0];
            assert!((mean / expected - 1.0).abs() < 0.05, "{method:?}, {loss:?}: {mean}");
        }
    }
}

#[test]
fn a_heavy_row_leaves_the_weight_of_the_others_intact() {
    let model = AnyModel::Linear(Linear { loss: Loss::Logistic, l2: 0.1 });
    let rows = linear_rows(3, 60, 6, 3, Loss::Logistic);
    let sgd = stepped(&crate::setup::method("sgd", &[]), 0.1);
    let [heavy, light] = [1e15, 1.0].map(|first| {
        let rows = reweighted(rows.view(), |index, _| if index == 0 { first } else { 0.3 });
        let (mut algorithm, mut weights) =
            (sgd.start_with_window(model, SEED, 10).unwrap(), vec![0.0; 6]);
        (1..=60).for_each(|arrived| algorithm.advance(rows.view().slice(0..arrived), 100));
        algorithm.write_weights(&mut weights);
        Array1::from(weights)
    });
    assert!(distance(&heavy, &light) < 1e-12);
}

proptest! {
    #![proptest_config(crate::setup::seeded(12))]

    #[test]
    fn only_the_ratios_of_the_weights_matter(
        budget in 1..90_u64, arrived in bursts(150), exponent in -12.0..12.0, spread in 0..3_usize,
    ) {
        for (model, rows) in each_model(4, 150) {
            let weighted = |unit: f64| reweighted(rows.view(), |index, _| unit * (1 + spread * (index % 3)) as f64);
            let (plain, scaled) = (weighted(1.0), weighted(10_f64.powf(exponent)));
            for method in every_method() {
                let run = |rows: &Rows| {
                    let problem = Dense { model, rows: rows.view() };
                    Case { problem, step_size: 0.01, budget, arrived: &arrived }.run(&method)
                };
                if matches!(model, AnyModel::Linear(_)) || method.kind().factorizes() {
                    for (actual, expected) in run(&scaled).iter().zip(run(&plain)) {
                        prop_assert!(distance(actual, &expected) < 1e-9, "{method:?}");
                    }
                }
            }
        }
    }
}
