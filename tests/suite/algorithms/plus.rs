//! STRSAGA+ gives the dense version's model, and is fit for a live stream.

use std::ops::Range;

use ndarray::Array1;
use proptest::prelude::*;
use strsaga::algorithm::Algorithm;
use strsaga::data::{Rows, RowsView};
use strsaga::model::{AnyModel, Linear, Loss, minimize};

use super::{SEED, bursts, dense, method};
use crate::samples::{Dense, dense_row, distance, linear_rows};

const LOSSES: [Loss; 2] = [Loss::Logistic, Loss::Squared];

/// The algorithm on a window that slides along `rows`.
struct Live<'a> {
    algorithm: Box<dyn Algorithm>,
    rows: RowsView<'a>,
    retired: usize,
}

impl<'a> Live<'a> {
    fn new(model: Linear, step_size: f64, rows: RowsView<'a>) -> Self {
        let method = method("strsaga-plus", &[("step_size", step_size.into())]);
        Self { algorithm: method.start(AnyModel::Linear(model), SEED).unwrap(), rows, retired: 0 }
    }

    /// Advances, and then keeps at most `window` points. Returns how many it retired.
    fn tick(&mut self, arrived: usize, budget: u64, window: usize) -> usize {
        let rows = self.rows.slice(self.retired..arrived);
        self.algorithm.advance(rows, budget);
        let excess = self.algorithm.sample_size().saturating_sub(window);
        self.algorithm.retire(rows.slice(0..excess));
        self.retired += excess;
        excess
    }

    fn weights(&self) -> Array1<f64> {
        let mut weights = vec![f64::NAN; self.rows.features()];
        self.algorithm.write_weights(&mut weights);
        weights.into()
    }

    fn suboptimality(&self, model: Linear, points: Range<usize>) -> f64 {
        let rows = self.rows.slice(points);
        let problem = Dense { model: AnyModel::Linear(model), rows };
        problem.risk(rows.len(), &self.weights()).0 - minimize(model, rows, 1e-13).1.risk
    }
}

/// The rows with each value replaced by `change(column, value)`.
fn changed(rows: &Rows, mut change: impl FnMut(usize, f64) -> f64) -> Rows {
    let mut changed = Rows::default();
    for row in rows.view().iter() {
        changed.push(row.label(), row.entries().map(|(k, x)| (k as u32, change(k, x))));
    }
    changed
}

fn assert_dense(mut live: Live, mut dense: dense::StrsagaPlus, ticks: &[(usize, u64, usize)]) {
    for &(arrived, budget, window) in ticks {
        dense.advance(arrived, budget);
        dense.retire(live.tick(arrived, budget, window));
        let distance = distance(&live.weights(), &dense.average);
        assert!(distance < 1e-11, "{distance:e} off after {arrived} points");
    }
}

fn windows() -> impl Strategy<Value = usize> {
    prop_oneof![0..3_usize, 0..40_usize, Just(usize::MAX)]
}

proptest! {
    #![proptest_config(crate::setup::seeded(48))]

    #[test]
    fn the_model_equals_the_dense_one(
        seed in 0..1000_u64, budget in 1..90_u64, arrived in bursts(150), window in windows(),
        step_size in 0.1..10.0, l2_exponent in -5..0, features in 6..60_u32,
    ) {
        for loss in LOSSES {
            let model = Linear { loss, l2: 10_f64.powi(l2_exponent) };
            let rows = linear_rows(seed, 150, features, 5, loss);
            let ticks: Vec<_> = arrived.iter().map(|&arrived| (arrived, budget, window)).collect();
            let dense = dense::StrsagaPlus::new(model, step_size, rows.view());
            assert_dense(Live::new(model, step_size, rows.view()), dense, &ticks);
        }
    }

    #[test]
    fn a_checkpoint_resumes_bit_for_bit(budget in 1..90_u64, arrived in bursts(150), window in windows()) {
        let rows = linear_rows(1, 150, 30, 5, Loss::Logistic);
        let start = || Live::new(Linear { loss: Loss::Logistic, l2: 1e-4 }, 1.0, rows.view());
        let (mut steady, mut resumed) = (start(), start());
        for arrived in arrived {
            let mut state = strsaga::algorithm::State::default();
            resumed.algorithm.save(&mut state);
            resumed.algorithm = start().algorithm;
            resumed.algorithm.restore(&state).unwrap();
            steady.tick(arrived, budget, window);
            resumed.tick(arrived, budget, window);
            prop_assert_eq!(steady.weights(), resumed.weights());
        }
    }

    #[test]
    fn no_step_size_diverges_on_unscaled_rows(seed in 0..1000_u64, exponent in -6..=6, offset in 0.0..50.0) {
        for loss in LOSSES {
            let model = Linear { loss, l2: 1e-4 };
            let unscale = |k: usize, x| (x + offset * (k % 2) as f64) * 10_f64.powi(k as i32 - 4);
            let rows = changed(&linear_rows(seed, 300, 12, 9, loss), unscale);
            let mut live = Live::new(model, 10_f64.powi(exponent), rows.view());
            (1..=30).for_each(|tick| _ = live.tick(10 * tick, 100, usize::MAX));
            let problem = Dense { model: AnyModel::Linear(model), rows: rows.view() };
            let growth = problem.risk(300, &live.weights()).0 / problem.risk(300, &problem.start()).0;
            prop_assert!(growth < 1e3, "the risk grew {growth:e} times for {loss:?}");
        }
    }
}

#[test]
fn many_passes_over_few_points_keep_the_average_exact() {
    let (model, rows) =
        (Linear { loss: Loss::Logistic, l2: 1e-6 }, linear_rows(4, 9, 12, 5, Loss::Logistic));
    let ticks: Vec<_> = (0..900).map(|tick| (1 + tick / 100, 37, 4)).collect();
    let dense = dense::StrsagaPlus::new(model, 0.01, rows.view());
    assert_dense(Live::new(model, 0.01, rows.view()), dense, &ticks);
}

#[test]
fn it_converges_to_the_optimum_of_the_points_that_remain() {
    for loss in LOSSES {
        for window in [400, 100, 3] {
            let (model, rows) = (Linear { loss, l2: 1e-2 }, linear_rows(6, 400, 40, 5, loss));
            let mut live = Live::new(model, 1.0, rows.view());
            (1..=400).for_each(|arrived| _ = live.tick(arrived, 2, window));
            live.tick(400, 40_000, window);
            let left = live.suboptimality(model, 400 - window..400);
            assert!(left.abs() < 1e-12, "{left:e} for {loss:?} in a window of {window}");
        }
    }
}

#[test]
fn predictions_do_not_depend_on_the_features_units() {
    // The penalty does depend on them, so it is negligible here.
    let model = Linear { loss: Loss::Logistic, l2: 1e-60 };
    let predictions = |rows: &Rows| -> Array1<f64> {
        let mut live = Live::new(model, 1.0, rows.view());
        live.tick(200, 500, usize::MAX);
        rows.view().iter().map(|row| live.algorithm.predict(row)).collect()
    };
    let rows = linear_rows(8, 200, 12, 5, Loss::Logistic);
    let rescaled = changed(&rows, |k, x| x * 1e8_f64.powi(k as i32 - 2));
    assert!(distance(&predictions(&rescaled), &predictions(&rows)) < 1e-10);
}

#[test]
fn an_outlier_and_explicit_zeros_leave_no_trace_in_a_window() {
    for loss in LOSSES {
        let mut entry = 0;
        let spoil = |k, x| {
            entry += 1;
            if entry == 500 { 1e9 } else { x * f64::from(k != 3) }
        };
        let (model, rows) =
            (Linear { loss, l2: 1e-2 }, changed(&linear_rows(9, 400, 8, 5, loss), spoil));
        let mut live = Live::new(model, 1.0, rows.view());
        (1..=400).for_each(|arrived| _ = live.tick(arrived, 3, 50));
        live.tick(400, 5000, 50);
        let left = live.suboptimality(model, 350..400);
        assert!(left.abs() < 1e-10, "{left:e} for {loss:?}");
    }
}

#[test]
fn a_prediction_uses_the_reported_model_and_ignores_unknown_columns() {
    let rows = linear_rows(5, 60, 12, 5, Loss::Squared);
    let mut live = Live::new(Linear { loss: Loss::Squared, l2: 1e-3 }, 1.0, rows.view());
    live.tick(60, 100, usize::MAX);
    let mut wider = Rows::default();
    wider.push(0.0, [(2, 0.5), (11, -3.0), (5000, 7.0)]);
    let expected =
        dense_row(wider.view().row(0), 5001).slice(ndarray::s![..12]).dot(&live.weights());
    assert!(
        expected != 0.0 && (live.algorithm.predict(wider.view().row(0)) - expected).abs() < 1e-15
    );
}
