//! Evaluation, against a dense version.

use ndarray::Array2;
use rand::RngExt;
use strsaga::data::Rows;
use strsaga::model::{AnyModel, Evaluator, Linear, Loss};
use strsaga::random::Seed;

use crate::samples::{Dense, dense_row, each_model, factorization};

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
                assert!((measured.test.loss.unwrap() - loss).abs() < 1e-12);
                assert!((measured.test.error.unwrap() - error).abs() < 1e-12);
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
    assert_eq!(measured[0].test.loss, Some((16.0 + 4.0) / 4.0));
    assert_eq!(measured[1].test.loss, Some((1.0 + 0.25) / 4.0));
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

proptest::proptest! {
    #![proptest_config(crate::setup::seeded(200))]

    #[test]
    fn the_auc_counts_ordered_pairs(
        rows in proptest::collection::vec((proptest::bool::ANY, -20..20_i32, 1..4_i32), 2..90),
        far in proptest::sample::select(vec![0.0, 1e3, 1e300]),
    ) {
        let class = |wanted| -> Vec<(f64, f64)> {
            let rows = rows.iter().filter(|row| row.0 == wanted);
            rows.map(|&(_, score, weight)| (if score == 19 { far } else { f64::from(score) }, f64::from(weight))).collect()
        };
        let (positives, negatives, mut ordered, mut all) = (class(true), class(false), 0.0, 0.0);
        for (high, weight) in &positives {
            for (low, other) in &negatives {
                ordered += weight * other * if high == low { 0.5 } else { f64::from(high > low) };
                all += weight * other;
            }
        }
        match strsaga::model::auc(&positives, &negatives) {
            Some(auc) => proptest::prop_assert!((auc - ordered / all).abs() < 1e-12),
            None => proptest::prop_assert_eq!(all, 0.0),
        }
    }
}
