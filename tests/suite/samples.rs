//! Small seeded problems, and their dense form for the textbook versions.

use ndarray::{Array1, s};
use rand::RngExt;
use strsaga::data::{Row, Rows, RowsView};
use strsaga::model::{AnyModel, Factorization, Linear, Loss, Model};
use strsaga::random::Seed;

/// Rows of norm about 1, with about `nonzeros` entries and noisy linear labels.
pub fn linear_rows(seed: u64, count: usize, features: u32, nonzeros: u32, loss: Loss) -> Rows {
    let mut rng = Seed::new(seed, 0).generator("sample");
    let truth: Vec<f64> = (0..features).map(|_| rng.random_range(-2.0..2.0)).collect();
    let size = (3.0 / f64::from(nonzeros)).sqrt();
    let mut rows = Rows::default();
    for _ in 0..count {
        let mut entries = Vec::new();
        for column in 0..features {
            if rng.random_ratio(nonzeros.min(features), features) {
                entries.push((column, rng.random_range(-size..size)));
            }
        }
        let signal: f64 = entries.iter().map(|&(column, x)| truth[column as usize] * x).sum();
        let value = signal + rng.random_range(-1.0..1.0);
        rows.push(if loss == Loss::Logistic { value.signum() } else { value }, entries);
    }
    rows
}

/// Ratings from 1 to 5, with the users' columns before the items'.
pub fn rating_rows(seed: u64, count: usize, users: u32, items: u32) -> Rows {
    let mut rng = Seed::new(seed, 0).generator("sample");
    let mut rows = Rows::default();
    for _ in 0..count {
        let (user, item) = (rng.random_range(0..users), rng.random_range(0..items));
        let rating = 1 + (user % 2) * (item % 3) + rng.random_range(0..3);
        rows.push(rating.into(), [(user, 1.0), (users + item, 1.0)]);
    }
    rows
}

/// The rows, each with the weight that `weight` gives for its index and itself.
pub fn reweighted(rows: RowsView, weight: impl Fn(usize, Row) -> f64) -> Rows {
    let mut copy = Rows::default();
    for (index, row) in rows.iter().enumerate() {
        let entries = row.entries().map(|(column, value)| (column as u32, value));
        copy.push_weighted(row.label(), weight(index, row), entries);
    }
    copy
}

pub fn factorization(rank: usize, l2: f64) -> AnyModel {
    AnyModel::Factorization(Factorization { rank, l2, start: Seed::new(3, 0).draws("start") })
}

/// One small problem for each kind of model.
pub fn each_model(seed: u64, count: usize) -> [(AnyModel, Rows); 5] {
    let linear =
        |loss| (AnyModel::Linear(Linear { loss, l2: 0.01 }), linear_rows(seed, count, 12, 5, loss));
    // Ranks below and above a block of eight, and the one that has steps of its own.
    let ratings = |rank| (factorization(rank, 0.1), rating_rows(seed, count, 5, 7));
    [linear(Loss::Logistic), linear(Loss::Squared), ratings(3), ratings(10), ratings(17)]
}

/// An objective written out densely, with the standard library's `exp` and `ln`.
#[derive(Clone, Copy)]
pub struct Dense<'a> {
    pub model: AnyModel,
    pub rows: RowsView<'a>,
}

impl Dense<'_> {
    pub fn start(&self) -> Array1<f64> {
        let dimension = self.model.dimension(self.rows.features());
        match self.model {
            AnyModel::Linear(_) => Array1::zeros(dimension),
            AnyModel::Factorization(it) => {
                Array1::from_shape_fn(dimension, |k| it.initial_weight(k))
            }
        }
    }

    /// The μ of the term μw in every step.
    pub fn decay(&self) -> f64 {
        match self.model {
            AnyModel::Linear(model) => model.l2,
            AnyModel::Factorization(_) => 0.0,
        }
    }

    /// The loss of one point, and its gradient.
    pub fn point(&self, point: usize, w: &Array1<f64>) -> (f64, Array1<f64>) {
        let row = self.rows.row(point);
        let y = row.label();
        match self.model {
            AnyModel::Linear(model) => {
                let x = dense_row(row, w.len());
                let z = x.dot(w);
                match model.loss {
                    Loss::Logistic => ((-y * z).exp().ln_1p(), x * (-y / (1.0 + (y * z).exp()))),
                    Loss::Squared => ((z - y).powi(2) / 2.0, x * (z - y)),
                }
            }
            AnyModel::Factorization(Factorization { rank, l2, .. }) => {
                let [user, item] = [0, 1].map(|side| row.columns()[side] as usize * rank);
                let (u, v) = (w.slice(s![user..user + rank]), w.slice(s![item..item + rank]));
                let error = u.dot(&v) - y;
                let mut gradient = Array1::zeros(w.len());
                gradient.slice_mut(s![user..user + rank]).assign(&(&v * error + &u * l2));
                gradient.slice_mut(s![item..item + rank]).assign(&(&u * error + &v * l2));
                (error * error / 2.0 + l2 / 2.0 * (u.dot(&u) + v.dot(&v)), gradient)
            }
        }
    }

    pub fn gradient(&self, point: usize, w: &Array1<f64>) -> Array1<f64> {
        self.point(point, w).1
    }

    /// The objective on the first `length` rows, and its gradient.
    pub fn risk(&self, length: usize, w: &Array1<f64>) -> (f64, Array1<f64>) {
        let (mut risk, mut gradient) = (self.decay() / 2.0 * w.dot(w), w * self.decay());
        let total: f64 = self.rows.iter().take(length).map(Row::weight).sum();
        for point in 0..length {
            let ((loss, slope), weight) = (self.point(point, w), self.rows.row(point).weight());
            risk += weight * loss / total;
            gradient.scaled_add(weight / total, &slope);
        }
        (risk, gradient)
    }
}

pub fn dense_row(row: Row, features: usize) -> Array1<f64> {
    let mut x = Array1::zeros(features);
    row.entries().for_each(|(column, value)| x[column] = value);
    x
}

/// The largest difference, relative to the largest expected magnitude or to 1. NaN if any is.
pub fn distance(actual: &Array1<f64>, expected: &Array1<f64>) -> f64 {
    let largest =
        |it: &Array1<f64>| it.iter().map(|x| x.abs()).max_by(f64::total_cmp).unwrap_or(0.0);
    largest(&(actual - expected)) / largest(expected).max(1.0)
}
