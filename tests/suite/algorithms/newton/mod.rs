//! STRSAGA-Newton gives the dense version's model, is exact where it can be, and stays sound.

mod dense;

use ndarray::Array1;
use proptest::prelude::*;
use rand::RngExt;
use strsaga::algorithm::{Algorithm, Method, State, Window};
use strsaga::data::{Row, Rows, RowsView};
use strsaga::model::{AnyModel, Linear, Loss};
use strsaga::random::Seed;

use super::{SEED, bursts};
use crate::samples::{Dense, distance, linear_rows, reweighted};

const ALL: usize = usize::MAX;

fn method() -> Method {
    crate::setup::method("strsaga-newton", &[])
}

/// The algorithm in a window that slides along `rows`.
struct Run<'a> {
    algorithm: Box<dyn Algorithm>,
    window: Window,
    model: Linear,
    rows: RowsView<'a>,
    retired: usize,
}

impl<'a> Run<'a> {
    fn new(loss: Loss, l2: f64, rows: &'a Rows, window: usize) -> Self {
        let (model, window) = (Linear { loss, l2 }, Window::new(window, ALL));
        let algorithm = method().start(AnyModel::Linear(model), SEED).unwrap();
        Self { algorithm, window, model, rows: rows.view(), retired: 0 }
    }

    /// The weights after the tick.
    fn tick(&mut self, arrived: usize, budget: u64) -> Array1<f64> {
        let held = self.rows.slice(self.retired..arrived);
        self.retired += self.window.advance(&mut *self.algorithm, held, budget, |_| ());
        let mut weights = vec![f64::NAN; self.rows.features()];
        self.algorithm.write_weights(&mut weights);
        weights.into()
    }

    fn sample(&self) -> RowsView<'a> {
        self.rows.slice(self.retired..self.retired + self.algorithm.sample_size())
    }

    /// The risk on the sample, and its gradient.
    fn risk(&self, weights: &Array1<f64>) -> (f64, Array1<f64>) {
        let rows = self.sample();
        Dense { model: AnyModel::Linear(self.model), rows }.risk(rows.len(), weights)
    }

    /// A bound on suboptimality on the sample, which holds because the risk is μ-strongly convex.
    fn excess(&self, weights: &Array1<f64>) -> f64 {
        let gradient = self.risk(weights).1;
        gradient.dot(&gradient) / (2.0 * self.model.l2)
    }
}

/// The rows with the labels, weights and values that `change` makes of each one's index and its own.
fn rebuilt(rows: &Rows, mut change: impl FnMut(usize, Row) -> (f64, f64, Vec<(u32, f64)>)) -> Rows {
    let mut rebuilt = Rows::default();
    for (index, row) in rows.view().iter().enumerate() {
        let (label, weight, entries) = change(index, row);
        rebuilt.push_weighted(label, weight, entries);
    }
    rebuilt
}

fn entries(row: Row, mut value: impl FnMut(usize, f64) -> f64) -> Vec<(u32, f64)> {
    row.entries().map(|(column, x)| (column as u32, value(column, x))).collect()
}

/// Weighted rows, every second of which lists its entries backwards.
fn untidy_rows(seed: u64, count: usize, features: u32, nonzeros: u32, loss: Loss) -> Rows {
    rebuilt(&linear_rows(seed, count, features, nonzeros, loss), |index, row| {
        let mut entries = entries(row, |_, x| x);
        if index % 2 == 1 {
            entries.reverse();
        }
        (row.label(), 0.5 + (index % 3) as f64, entries)
    })
}

/// Returns how many of the solves iterated.
fn assert_dense(mut run: Run, arrived: &[usize], budget: u64, window: usize) -> usize {
    let mut dense = dense::Newton::new(run.model, run.rows);
    for &arrived in arrived {
        dense.tick(arrived, budget, window);
        let distance = distance(&run.tick(arrived, budget), &dense.w);
        assert!(distance < 1e-8, "{distance:e} off after {arrived} rows, for {:?}", run.model);
    }
    dense.iterated
}

fn windows() -> impl Strategy<Value = usize> {
    prop_oneof![5..100_usize, Just(ALL)]
}

proptest! {
    #![proptest_config(crate::setup::seeded(24))]

    #[test]
    fn the_model_equals_the_dense_one(
        seed in 0..1000_u64, budget in 1..90_u64, arrived in bursts(200), window in windows(),
        l2_exponent in -4..0, features in 6..60_u32, nonzeros in 3..25_u32,
    ) {
        for loss in [Loss::Logistic, Loss::Squared] {
            let rows = untidy_rows(seed, 200, features, nonzeros, loss);
            assert_dense(Run::new(loss, 10_f64.powi(l2_exponent), &rows, window), &arrived, budget, window);
        }
    }

    #[test]
    fn one_visit_to_each_row_gives_the_optimum_of_the_squared_loss(
        seed in 0..1000_u64, budget in 1..90_u64, arrived in bursts(300), window in windows(),
        features in 3..160_u32, nonzeros in 2..80_u32,
    ) {
        let rows = untidy_rows(seed, 300, features, nonzeros, Loss::Squared);
        let mut run = Run::new(Loss::Squared, 1e-3, &rows, window);
        for arrived in arrived.into_iter().filter(|&arrived| arrived > 0) {
            let distance = distance(&run.tick(arrived, budget), &dense::ridge(run.sample(), 1e-3));
            prop_assert!(distance < 1e-10, "{distance:e} off after {arrived} rows");
            prop_assert_eq!(run.algorithm.gradients() as usize, run.retired + run.sample().len());
        }
    }
}

#[test]
fn solves_that_iterate_equal_the_dense_ones() {
    let arrived = Vec::from_iter((1..=30).map(|tick| 20 * tick));
    for (loss, nonzeros, window) in
        [(Loss::Logistic, 2, 120), (Loss::Logistic, 40, ALL), (Loss::Squared, 2, ALL)]
    {
        let rows = untidy_rows(1, 600, 90, nonzeros, loss);
        let l2 = if loss == Loss::Squared { 1.0 } else { 1e-2 };
        let iterated = assert_dense(Run::new(loss, l2, &rows, window), &arrived, 30, window);
        assert!(iterated >= 8, "only {iterated} solves iterated for {loss:?}");
    }
}

#[test]
fn it_converges_to_the_optimum_of_the_rows_that_remain() {
    for (features, window) in [(10, 400), (70, 400), (70, 100), (70, 3), (70, 1)] {
        let rows = untidy_rows(6, 400, features, 5, Loss::Logistic);
        let mut run = Run::new(Loss::Logistic, 1e-4, &rows, window);
        (1..=400).for_each(|arrived| _ = run.tick(arrived, 2));
        let weights = run.tick(400, 30 * window as u64);
        let excess = run.excess(&weights);
        assert!(excess < 1e-16, "{excess:e} with {features} features in a window of {window}");
    }
}

/// Few rows that may be separable, sorted, heavy-tailed, collinear, far from 0 or in wild units.
fn awkward_rows(seed: u64) -> Rows {
    let mut rng = Seed::new(seed, 0).generator("awkward");
    let (count, features) = ([1, 2, 10, 60, 200][seed as usize % 5], rng.random_range(1..50));
    let [separable, sorted, heavy, collinear, shifted, unscaled] =
        [0.5; 6].map(|p| rng.random_bool(p));
    let units = Vec::from_iter((0..features).map(|_| 10_f64.powf(rng.random_range(-3.0..5.0))));
    let rows = rebuilt(&linear_rows(seed, count, features, 20, Loss::Logistic), |_, row| {
        let sum: f64 = row.values().iter().sum();
        let mut entries = entries(row, |column, x| {
            let x = if heavy { x / rng.random_range(1e-3..1.0) } else { x };
            (x + if shifted { 10.0 } else { 0.0 }) * if unscaled { units[column] } else { 1.0 }
        });
        entries.extend([(features, 1.0), (features + 1, if collinear { 1e4 } else { 0.0 })]);
        (if separable { sum.signum() } else { row.label() }, 1.0, entries)
    });
    let mut order = Vec::from_iter(0..count);
    order.sort_by_key(|&index| sorted && rows.view().row(index).label() > 0.0);
    reweighted(rows.select(order).view(), |_, _| 1.0)
}

#[test]
fn it_reaches_the_optimum_of_unscaled_separable_and_tiny_data() {
    for seed in 0..150 {
        let (rows, l2) = (awkward_rows(seed), [1e-2, 1e-4, 1e-7][seed as usize % 3]);
        let count = rows.view().len();
        for loss in [Loss::Logistic, Loss::Squared] {
            let mut run = Run::new(loss, l2, &rows, ALL);
            let weights = run.tick(count, 80 * count as u64);
            let best = strsaga::model::minimize(run.model, run.rows, 1e-9).1.risk;
            let excess = run.risk(&weights).0 - best;
            assert!(excess < 1e-6, "{excess:e} for {loss:?} with the seed {seed}");
        }
    }
}

#[test]
fn the_smallest_penalty_and_collinear_features_leave_it_sound() {
    for seed in 0..40 {
        let rows = awkward_rows(seed);
        for loss in [Loss::Logistic, Loss::Squared] {
            let (mut run, count) = (Run::new(loss, 1e-15, &rows, ALL), rows.view().len());
            let weights = run.tick(count, 80 * count as u64);
            let [risk, at_first] = [&weights * 1.0, &weights * 0.0].map(|it| run.risk(&it).0);
            assert!(risk <= at_first + 1e-9, "{risk:e} for {loss:?} with the seed {seed}");
        }
    }
}

#[test]
fn weights_do_not_snowball_in_a_small_separable_window() {
    for (seed, window, budget, l2) in [(1, 25, 21, 1e-5), (2, 25, 7, 1e-8), (3, 60, 21, 1e-8)] {
        let rows = untidy_rows(seed, 1400, 28, 7, Loss::Logistic);
        let (mut run, mut loss) = (Run::new(Loss::Logistic, l2, &rows, window), 0.0);
        for arrived in (7..=1400).step_by(7) {
            for row in rows.view().slice(arrived - 7..arrived).iter() {
                loss += Loss::Logistic.value(run.algorithm.predict(row), row.label()) / 1400.0;
            }
            run.tick(arrived, budget);
        }
        // The window's own optimum overfits, and scores several times ln 2.
        assert!(loss < 20.0, "{loss:e} with the seed {seed}");
    }
}

#[test]
fn a_row_that_the_optimum_gets_far_wrong_does_not_bias_it() {
    let mut rows = Rows::default();
    (0..3000).for_each(|_| rows.push(1.0, [(0, 1.0)]));
    rows.push(-1.0, [(0, 100.0)]);
    let mut run = Run::new(Loss::Logistic, 1e-4, &rows, ALL);
    let weights = run.tick(3001, 100_000);
    assert!(weights[0] > 3.0 && run.excess(&weights) < 1e-16, "{weights}");
}

#[test]
fn an_outlier_leaves_no_trace_in_a_window() {
    for loss in [Loss::Logistic, Loss::Squared] {
        let big_label = if loss == Loss::Squared { 1e14 } else { 1.0 };
        for (value, label, weight) in [(1e12, 1.0, 1.0), (1.0, big_label, 1.0), (1.0, 1.0, 1e15)] {
            let rows = rebuilt(&linear_rows(9, 300, 8, 5, loss), |index, row| match index {
                100 => (label * row.label(), weight, entries(row, |_, x| value * x)),
                _ => (row.label(), 1.0, entries(row, |_, x| x)),
            });
            let mut run = Run::new(loss, 1e-2, &rows, 50);
            (1..=300).for_each(|arrived| _ = run.tick(arrived, 3));
            let weights = run.tick(300, 1000);
            let excess = run.excess(&weights);
            assert!(excess < 1e-18, "{excess:e} for {loss:?} after {:?}", (value, label, weight));
        }
    }
}

#[test]
fn sums_do_not_drift_over_millions_of_rows() {
    for loss in [Loss::Logistic, Loss::Squared] {
        // The values shrink a millionfold, so early rounding errors would swamp the last rows.
        let (few, count) = (linear_rows(3, 997, 4, 3, loss), 2_000_000);
        let mut rows = Rows::default();
        for (index, row) in few.view().iter().cycle().take(count).enumerate() {
            let unit = 1e6_f64.powf(1.0 - index as f64 / count as f64);
            rows.push(row.label(), entries(row, |_, x| unit * x));
        }
        let mut run = Run::new(loss, 1e-2, &rows, 500);
        (1..=count / 250).for_each(|tick| _ = run.tick(250 * tick, 300));
        let weights = run.tick(count, 10_000);
        let excess = run.excess(&weights);
        assert!(excess < 1e-18, "{excess:e} for {loss:?}");
    }
}

#[test]
fn it_serves_two_thousand_features() {
    let rows = linear_rows(2, 1500, 2001, 20, Loss::Squared);
    let mut run = Run::new(Loss::Squared, 1e-3, &rows, ALL);
    run.tick(1490, 1500);
    let weights = run.tick(1500, 1500);
    assert!(run.excess(&weights) < 1e-20, "{:e}", run.excess(&weights));
}

#[test]
fn ticks_of_one_row_put_off_solves_but_the_written_weights_are_exact() {
    let rows = linear_rows(4, 1500, 40, 5, Loss::Squared);
    let (mut run, mut lags) = (Run::new(Loss::Squared, 1e-3, &rows, ALL), Vec::new());
    let mut exact_predictions = vec![0.0];
    for arrived in 1..=1500 {
        let weights = run.tick(arrived, 1);
        let probe = rows.view().row(0);
        exact_predictions.push(probe.entries().map(|(column, x)| weights[column] * x).sum());
        let is_current = |exact: &f64| (exact - run.algorithm.predict(probe)).abs() < 1e-11;
        lags.push(exact_predictions.iter().rev().position(is_current).unwrap());
        if arrived % 100 == 0 {
            assert!(distance(&weights, &dense::ridge(run.sample(), 1e-3)) < 1e-10);
        }
    }
    assert_eq!(lags.into_iter().max(), Some(1500 / 128 - 1));
}

#[test]
fn a_state_with_an_old_factor_resumes_bit_for_bit() {
    let rows = untidy_rows(1, 900, 150, 2, Loss::Logistic);
    let [mut steady, mut resumed] = [(); 2].map(|()| Run::new(Loss::Logistic, 1e-2, &rows, 300));
    let mut with_factor = 0;
    for arrived in (1..=900).step_by(9) {
        let mut state = State::default();
        resumed.algorithm.save(&mut state);
        with_factor += usize::from(state.list("factor").is_some());
        resumed.algorithm = Run::new(Loss::Logistic, 1e-2, &rows, 300).algorithm;
        resumed.algorithm.restore(&state).unwrap();
        let budget = 1 + arrived as u64 % 23;
        assert_eq!(steady.tick(arrived, budget), resumed.tick(arrived, budget));
    }
    assert!(with_factor > 50);
}

#[test]
fn a_state_that_is_not_whole_is_refused() {
    let rows = linear_rows(1, 200, 50, 5, Loss::Logistic);
    let (mut run, mut state) = (Run::new(Loss::Logistic, 1e-2, &rows, ALL), State::default());
    run.tick(200, 300);
    run.algorithm.save(&mut state);
    let lists = "counts quadratics sums sums.columns sums.hessian weights compliances penalty \
        factor factor.columns factor.lower";
    for name in lists.split(' ') {
        let mut longer = State::default();
        run.algorithm.save(&mut longer);
        longer.put(name, [0.0]);
        let mut fresh = Run::new(Loss::Logistic, 1e-2, &rows, ALL);
        assert_eq!(fresh.algorithm.restore(&state), Some(()));
        assert_eq!(fresh.algorithm.restore(&longer), None, "{name}");
    }
}
