//! Evaluation and the optimum, against dense versions.

use ndarray::{Array1, Array2};
use rand::RngExt;
use strsaga::data::Rows;
use strsaga::model::{AnyModel, Evaluator, Linear, Loss, minimize, prefix_optima};
use strsaga::random::Seed;

use crate::samples::{Dense, dense_row, each_model, factorization, linear_rows, rating_rows};

fn random_models(count: usize, dimension: usize) -> Array2<f64> {
    let mut rng = Seed::new(1, 0).generator("models");
    Array2::from_shape_simple_fn((count, dimension), || rng.random_range(-2.0..2.0))
}

#[test]
fn batched_measurements_equal_dense_ones() {
    for (model, rows) in each_model(1, 2600) {
        let (training, test) = (rows.view().slice(0..2500), rows.view().slice(2500..2600));
        let mut evaluator = Evaluator::new(model, training, test);
        let models = random_models(8, model.dimension(training.features()));
        for lengths in [&[90, 90, 91, 999, 1000, 1001, 2001, 2500][..], &[300, 700, 700], &[2500]] {
            let measured = evaluator.measure(models.view(), lengths);
            assert_eq!(measured.len(), lengths.len());
            for ((w, &length), measured) in models.rows().into_iter().zip(lengths).zip(measured) {
                let w = w.to_owned();
                assert!(
                    (measured.risk - Dense { model, rows: training }.risk(length, &w).0).abs()
                        < 1e-12
                );
                let unpenalised = match model {
                    AnyModel::Linear(it) => AnyModel::Linear(Linear { l2: 0.0, ..it }),
                    AnyModel::Factorization(it) => factorization(it.rank, 0.0),
                };
                let loss = Dense { model: unpenalised, rows: test }.risk(100, &w).0;
                let error = match model {
                    AnyModel::Linear(Linear { loss: Loss::Logistic, .. }) => {
                        let positive = |row| dense_row(row, w.len()).dot(&w) > 0.0;
                        test.iter().filter(|&it| positive(it) != (it.label() > 0.0)).count() as f64
                            / 100.0
                    }
                    _ => (2.0 * loss).sqrt(),
                };
                assert!((measured.test_loss.unwrap() - loss).abs() < 1e-12);
                assert!((measured.test_error.unwrap() - error).abs() < 1e-12);
            }
        }
    }
}

#[test]
fn a_rating_of_an_unseen_user_or_item_is_predicted_by_the_mean() {
    let mut rows = Rows::default();
    for (rating, user, item) in [(1.0, 0, 2), (4.0, 1, 2), (5.0, 1, 2), (3.0, 0, 3)] {
        rows.push(rating, [(user, 1.0), (item, 1.0)]);
    }
    let (training, test) = (rows.view().slice(0..2), rows.view().slice(2..4));
    let models = Array2::from_elem((2, 4), 2.0);
    let measured =
        Evaluator::new(factorization(1, 0.1), training, test).measure(models.view(), &[1, 2]);
    // First both are guessed as 1. Then user 1 is known and gets 2·2, and item 3 gets 2.5.
    assert_eq!(measured[0].test_loss, Some((16.0 + 4.0) / 4.0));
    assert_eq!(measured[1].test_loss, Some((1.0 + 0.25) / 4.0));
}

/// The algorithms are held to the dense gradients, and this holds those to the losses.
#[test]
fn gradients_pass_a_finite_difference_test() {
    for (model, rows) in each_model(2, 10) {
        let problem = Dense { model, rows: rows.view() };
        let w = random_models(1, problem.start().len()).row(0).to_owned();
        let gradient = problem.risk(10, &w).1;
        let mut evaluator = Evaluator::new(model, rows.view(), rows.view().slice(0..0));
        for k in 0..w.len() {
            let nudge = |side: usize, j| if j == k { [1e-5, -1e-5][side] } else { 0.0 };
            let nudged = Array2::from_shape_fn((2, w.len()), |(side, j)| w[j] + nudge(side, j));
            let risks = evaluator.measure(nudged.view(), &[10, 10]);
            assert!(((risks[0].risk - risks[1].risk) / 2e-5 - gradient[k]).abs() < 1e-7);
        }
    }
}

/// Plain gradient descent, for a well-conditioned problem whose rows have norm about 1.
fn descend(problem: Dense, length: usize) -> f64 {
    let mut w = problem.start();
    loop {
        let (risk, gradient) = problem.risk(length, &w);
        if gradient.dot(&gradient) / (2.0 * problem.decay()) < 1e-14 {
            return risk;
        }
        w.scaled_add(-0.5, &gradient);
    }
}

#[test]
fn every_prefix_optimum_is_within_its_certificate_of_the_true_one() {
    let lengths: Vec<usize> = (1..=30).map(|k| k * 2 - 1).collect();
    for (loss, features) in
        [(Loss::Logistic, 9), (Loss::Squared, 9), (Loss::Logistic, 450), (Loss::Squared, 450)]
    {
        let rows = linear_rows(4, 60, features, 6, loss);
        let model = AnyModel::Linear(Linear { loss, l2: 0.5 });
        let truths: Vec<f64> =
            lengths.iter().map(|&it| descend(Dense { model, rows: rows.view() }, it)).collect();
        for tolerance in [1e-3, 1e-10] {
            for (optimum, truth) in
                prefix_optima(model, rows.view(), &lengths, tolerance).iter().zip(&truths)
            {
                assert!(optimum.is_certified(tolerance));
                assert!((-1e-13..=optimum.gap.unwrap() + 1e-13).contains(&(optimum.risk - truth)));
            }
        }
    }
}

#[test]
fn badly_scaled_and_collinear_features_are_still_certified() {
    for (loss, features) in
        [(Loss::Logistic, 20), (Loss::Squared, 20), (Loss::Logistic, 410), (Loss::Squared, 410)]
    {
        let mut rows = Rows::default();
        for row in linear_rows(5, 300, features, 10, loss).view().iter() {
            let stretch =
                |(k, x): (usize, f64)| (k as u32, (x + 1.0) * 10_f64.powi(k as i32 % 6 - 1));
            rows.push(
                row.label(),
                row.entries().map(stretch).chain([(features, 7e3), (features + 1, 7e3)]),
            );
        }
        let model = Linear { loss, l2: 1e-4 };
        let problem = Dense { model: AnyModel::Linear(model), rows: rows.view() };
        let (weights, optimum) = minimize(model, rows.view(), 1e-10);
        let (risk, gradient) = problem.risk(300, &weights);
        assert!(optimum.is_certified(1e-10), "{loss:?} on {features} features: {optimum:?}");
        assert!((risk - optimum.risk).abs() < 1e-11 && gradient.dot(&gradient) / 2e-4 < 2e-10);
        let lengths: Vec<usize> = (1..=10).map(|k| k * 30).collect();
        let optima = prefix_optima(problem.model, rows.view(), &lengths, 1e-10);
        assert!(
            optima.iter().all(|it| it.is_certified(1e-10)),
            "{loss:?} on {features}: {optima:?}"
        );
    }
}

#[test]
fn an_unreachable_tolerance_is_reported_and_not_claimed() {
    for features in [9, 450] {
        let rows = linear_rows(6, 60, features, 6, Loss::Logistic);
        let (_, optimum) = minimize(Linear { loss: Loss::Logistic, l2: 0.01 }, rows.view(), 1e-60);
        assert!(!optimum.is_certified(1e-60) && optimum.is_certified(1e-14), "{optimum:?}");
    }
}

#[test]
fn alternating_least_squares_reaches_what_gradient_descent_does() {
    let (model, rows) = (factorization(3, 0.1), rating_rows(1, 200, 5, 7));
    let problem = Dense { model, rows: rows.view() };
    let lengths = [120, 130, 140, 150, 160, 170, 180, 190, 200];
    let optima = prefix_optima(model, rows.view(), &lengths, 1e-10);
    for k in [0, 4, 8] {
        let step = |w: Array1<f64>, _| &w - 0.5 * problem.risk(lengths[k], &w).1;
        let descended = problem.risk(lengths[k], &(0..4000).fold(problem.start(), step)).0;
        assert!((optima[k].risk - descended).abs() < 1e-5, "{:?} against {descended}", optima[k]);
        assert_eq!(optima[k].gap, None);
    }
}

#[test]
fn ratings_on_any_scale_have_a_finite_reference() {
    for scale in [1e-3, 20.0, 1e9] {
        let mut rows = Rows::default();
        for row in rating_rows(1, 300, 40, 60).view().iter() {
            rows.push(row.label() * scale, row.columns().iter().map(|&column| (column, 1.0)));
        }
        let lengths: Vec<usize> = (1..=20).map(|k| k * 15).collect();
        for optimum in prefix_optima(factorization(10, 0.1), rows.view(), &lengths, 1e-4) {
            assert!(optimum.risk < 12.5 * scale * scale, "{optimum:?} at scale {scale}");
        }
    }
}
