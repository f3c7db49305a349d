//! The optimum and its certificate, against dense versions and extended precision.

mod extended;

use ndarray::{Array1, Array2};
use proptest::prelude::*;
use rand::RngExt;
use strsaga::data::{Rows, RowsView};
use strsaga::model::{AnyModel, Evaluator, Linear, Loss, Optimum, minimize, prefix_optima};
use strsaga::random::Seed;

use crate::samples::{Dense, factorization, linear_rows, rating_rows};
use crate::setup::{on_threads, seeded};

const LOSSES: [Loss; 2] = [Loss::Logistic, Loss::Squared];

/// The rows with each label, and each pair (column, value), replaced.
fn mapped(
    rows: &Rows,
    label: impl Fn(f64) -> f64,
    entry: impl Fn(usize, f64) -> (u32, f64),
) -> Rows {
    let mut result = Rows::default();
    for row in rows.view().iter() {
        result.push(label(row.label()), row.entries().map(|(column, x)| entry(column, x)));
    }
    result
}

fn same_entry(column: usize, x: f64) -> (u32, f64) {
    (column as u32, x)
}

/// The risk of `weights` as an experiment would measure it.
fn measured(model: Linear, rows: RowsView, weights: Vec<f64>) -> f64 {
    let models = Array2::from_shape_vec((1, weights.len()), weights).unwrap();
    let mut evaluator = Evaluator::new(AnyModel::Linear(model), rows, rows.slice(0..0));
    evaluator.measure(models.view(), &[rows.len()])[0].risk
}

/// Holds optima of these rows to the minimum in extended precision.
fn assert_true(model: Linear, rows: RowsView, start: &Array1<f64>, optima: &[Optimum]) {
    let (weights, minimum) = extended::minimize(model, rows, start);
    for optimum in optima {
        let (gap, error) = (optimum.gap.unwrap(), (minimum - optimum.risk.into()).rounded());
        assert!(error.abs() <= gap, "{optimum:?} is {error:e} off");
        for nudge in (-4..=4).filter(|_| !rows.is_weighted()) {
            let near = weights.iter().map(|it| it * (1.0 + f64::from(nudge) * 3e-16)).collect();
            let suboptimality = measured(model, rows, near) - optimum.risk;
            assert!(suboptimality >= -gap, "{optimum:?} is beaten by {suboptimality:e}");
        }
    }
}

proptest! {
    #![proptest_config(seeded(200))]

    /// The tolerance of 0 leaves a gap of nothing but rounding.
    #[test]
    fn certificates_hold_in_extended_precision_at_every_scale(
        seed in any::<u64>(),
        loss in prop::sample::select(&LOSSES),
        (count, features) in prop::sample::select(&[(60, 5), (40, 16), (12, 24)]),
        // Spaced columns make enough features for dual ascent.
        spacing in prop::sample::select(&[1, 120]),
        units in (-9..=9_i32, -9..=9_i32),
        target in -9..=9,
        offset in prop::sample::select(&[0.0, 0.0, 1e3, 1e9]),
        l2 in -8..=0,
        weighted in any::<bool>(),
    ) {
        let mut rng = Seed::new(seed, 0).generator("units");
        let powers = units.0.min(units.1)..=units.0.max(units.1);
        let units: Vec<f64> =
            (0..features).map(|_| 10_f64.powi(rng.random_range(powers.clone()))).collect();
        let mut rows = Rows::default();
        for row in linear_rows(seed, count, features, 5, loss).view().iter() {
            let label = match loss {
                Loss::Logistic => row.label(),
                Loss::Squared => (row.label() + offset) * 10_f64.powi(target),
            };
            let weight = if weighted { rng.random_range(0.01..10.0) } else { 1.0 };
            let entries = row.entries().map(|(k, x)| (k as u32 * spacing, x * units[k]));
            rows.push_weighted(label, weight, entries.chain([(features * spacing, 1.0)]));
        }
        let model = Linear { loss, l2: 10_f64.powi(l2) };
        let lengths: Vec<usize> = (1..=12).map(|k| k * count / 12).collect();
        let optima = prefix_optima(AnyModel::Linear(model), rows.view(), &lengths, 1e-10);
        prop_assert!(optima.iter().all(|it| it.is_certified(1e-10)), "{optima:?}");
        for k in [seed as usize % 11, 11] {
            let prefix = rows.view().slice(0..lengths[k]);
            let (weights, finest) = minimize(model, prefix, 0.0);
            prop_assert!(finest.is_certified(1e-10), "{finest:?}");
            assert_true(model, prefix, &weights, &[optima[k], finest, minimize(model, prefix, 1e-3).1]);
        }
    }
}

#[test]
fn wide_data_in_any_units_is_certified_and_never_worse_than_zero() {
    let lengths: Vec<usize> = (1..=24).map(|k| k * 5).collect();
    for loss in LOSSES {
        let plain = linear_rows(7, 120, 600, 60, loss);
        for (powers, l2) in [(1, 1e-10), (1, 1e-4), (13, 1e-10), (13, 1e-4), (13, 1.0)] {
            let stretch = |k, x| (k as u32, x * 10_f64.powi(7 - k as i32 % powers));
            let (rows, model) = (mapped(&plain, |y| y, stretch), Linear { loss, l2 });
            let optima = prefix_optima(AnyModel::Linear(model), rows.view(), &lengths, 1e-10);
            for (optimum, &length) in optima.iter().zip(&lengths) {
                let at_zero = measured(model, rows.view().slice(0..length), vec![0.0; 600]);
                assert!(optimum.is_certified(1e-10), "{model:?}, {powers} units: {optimum:?}");
                assert!(optimum.risk < at_zero);
            }
        }
    }
}

#[test]
fn scaling_the_targets_scales_risk_and_gap_and_nothing_else() {
    let model = AnyModel::Linear(Linear { loss: Loss::Squared, l2: 1e-4 });
    let lengths: Vec<usize> = (1..=20).map(|k| k * 20).collect();
    for features in [6, 450] {
        let plain = linear_rows(8, 400, features, 6, Loss::Squared);
        let solve = |scale: f64| {
            let rows = mapped(&plain, |y| (y + 10.0) * scale, same_entry);
            let optima = prefix_optima(model, rows.view(), &lengths, 1e-10);
            assert!(optima.iter().all(|it| it.is_certified(1e-10)));
            let parts = |it: Optimum| [it.risk, it.gap.unwrap(), it.accuracy(1e-10)];
            optima.into_iter().flat_map(parts).map(|it| it / (scale * scale)).collect::<Vec<_>>()
        };
        // Powers of two round alike, so every digit must agree.
        for power in [-30, 15, 30] {
            assert_eq!(solve(2_f64.powi(power)), solve(1.0));
        }
    }
}

#[test]
fn an_offset_that_the_intercept_absorbs_does_not_loosen_the_tolerance() {
    let mut rows = Rows::default();
    for row in linear_rows(9, 400, 6, 6, Loss::Squared).view().iter() {
        rows.push(
            2e5 + 1e3 * row.label(),
            row.entries().map(|(k, x)| (k as u32, x)).chain([(6, 1.0)]),
        );
    }
    let (_, optimum) = minimize(Linear { loss: Loss::Squared, l2: 1e-8 }, rows.view(), 1e-10);
    assert!(optimum.is_certified(1e-10) && optimum.accuracy(1e-10) < 1e-8 * optimum.risk);
}

#[test]
fn targets_that_are_all_zero_are_certified() {
    let rows = mapped(&linear_rows(9, 40, 6, 6, Loss::Squared), |_| 0.0, same_entry);
    let (_, optimum) = minimize(Linear { loss: Loss::Squared, l2: 1e-4 }, rows.view(), 1e-10);
    assert!(optimum.is_certified(1e-10) && optimum.risk == 0.0);
}

/// The optima on ten prefixes with every fourth row at a weight of 3, and then in three copies.
fn weighted_and_copied(model: AnyModel, plain: &Rows) -> impl Iterator<Item = (Optimum, Optimum)> {
    let (mut weighted, mut copied) = (Rows::default(), Rows::default());
    for (index, row) in plain.view().iter().enumerate() {
        let copies = if index % 4 == 0 { 3 } else { 1 };
        let entries = row.entries().map(|(column, x)| same_entry(column, x));
        weighted.push_weighted(row.label(), copies.into(), entries.clone());
        (0..copies).for_each(|_| copied.push(row.label(), entries.clone()));
    }
    let solve = |rows: &Rows| {
        let lengths: Vec<usize> = (1..=10).map(|k| k * rows.view().len() / 10).collect();
        prefix_optima(model, rows.view(), &lengths, 1e-10)
    };
    solve(&weighted).into_iter().zip(solve(&copied))
}

#[test]
fn a_weight_of_three_has_the_optimum_of_three_copies() {
    for (loss, features) in LOSSES.into_iter().flat_map(|loss| [(loss, 9), (loss, 450)]) {
        let model = AnyModel::Linear(Linear { loss, l2: 0.01 });
        for (weighted, copied) in
            weighted_and_copied(model, &linear_rows(3, 200, features, 6, loss))
        {
            assert!(weighted.is_certified(1e-10) && copied.is_certified(1e-10));
            assert!(
                (weighted.risk - copied.risk).abs() <= weighted.gap.unwrap() + copied.gap.unwrap()
            );
        }
    }
}

#[test]
fn a_rating_of_weight_three_has_the_reference_of_three_copies() {
    for (weighted, copied) in weighted_and_copied(factorization(3, 0.1), &rating_rows(1, 200, 5, 7))
    {
        assert!((weighted.risk - copied.risk).abs() < 1e-8, "{weighted:?} against {copied:?}");
    }
}

#[test]
#[should_panic(expected = "the logistic loss needs labels of -1 and 1")]
fn logistic_labels_of_zero_and_one_are_refused() {
    let rows = mapped(&linear_rows(1, 40, 6, 6, Loss::Logistic), |y| y.max(0.0), same_entry);
    minimize(Linear { loss: Loss::Logistic, l2: 0.01 }, rows.view(), 1e-10);
}

#[test]
fn the_number_of_threads_changes_no_digit() {
    let rows = linear_rows(2, 600, 450, 6, Loss::Logistic);
    let model = AnyModel::Linear(Linear { loss: Loss::Logistic, l2: 1e-4 });
    let lengths: Vec<usize> = (1..=100).map(|k| k * 6).collect();
    let [one, three] = [1, 3]
        .map(|threads| on_threads(threads, || prefix_optima(model, rows.view(), &lengths, 1e-10)));
    assert_eq!(one, three);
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
                assert!((optimum.risk - truth).abs() <= optimum.gap.unwrap() + 1e-14);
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
        let (risk, _) = problem.risk(300, &weights);
        assert!(optimum.is_certified(1e-10), "{loss:?} on {features} features: {optimum:?}");
        assert!((risk - optimum.risk).abs() < 1e-11);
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
        assert!(!optimum.is_certified(1e-60) && optimum.is_certified(1e-13), "{optimum:?}");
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

/// Ratings times c with μ times c is the same problem, with c² times the risk.
#[test]
fn small_ratings_are_fitted_as_closely_as_usual_ones() {
    let solve = |scale: f64| {
        let rows = mapped(&rating_rows(1, 300, 10, 15), |y| y * scale, same_entry);
        prefix_optima(factorization(3, 0.1 * scale), rows.view(), &[300], 1e-6)[0].risk
            / scale.powi(2)
    };
    for scale in [1e-9, 1e-3, 1e3, 1e9] {
        assert!((solve(scale) / solve(1.0) - 1.0).abs() < 1e-3, "{} at {scale}", solve(scale));
    }
}
