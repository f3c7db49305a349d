//! Averaged SGD and STRSAGA+ as their documentation reads: dense, with nothing lazy.
//! They share only their random draws with the product.

use std::collections::VecDeque;

use ndarray::Array1;
use strsaga::data::RowsView;
use strsaga::model::{Linear, Loss};
use strsaga::random::Draws;

use super::{Case, SEED};
use crate::samples::dense_row;

/// Unseen points first, then shuffled passes. Points are positions in the whole stream.
pub struct Order {
    draws: Draws,
    drawn: u64,
    oldest: usize,
    pub unseen: usize,
    pass: Vec<usize>,
}

impl Order {
    pub fn new(kind: &str) -> Self {
        Self { draws: SEED.draws(kind), drawn: 0, oldest: 0, unseen: 0, pass: Vec::new() }
    }

    /// The next point, and whether this is its first visit.
    pub fn next(&mut self, arrived: usize) -> Option<(usize, bool)> {
        if self.unseen < arrived {
            self.pass.push(self.unseen);
            self.unseen += 1;
            return Some((self.unseen - 1, true));
        }
        while self.oldest < self.unseen {
            if self.pass.is_empty() {
                self.pass = (self.oldest..self.unseen).collect();
            }
            let point = self.pass.swap_remove(self.draws.below(self.pass.len(), self.drawn));
            self.drawn += 1;
            if point >= self.oldest {
                return Some((point, false));
            }
        }
        None
    }
}

/// Averaged SGD's model after each tick.
pub fn asgd(case: Case) -> Vec<Array1<f64>> {
    let Case { problem, step_size, .. } = case;
    let (mut w, mut mean, mut order) = (problem.start(), problem.start(), Order::new("asgd"));
    let (mut t, mut total, mut models) = (0.0_f64, 0.0, Vec::new());
    for &arrived in case.arrived {
        for (point, _) in (0..case.budget).filter_map(|_| order.next(arrived)) {
            w = &w - step_size * (problem.gradient(point, &w) + problem.decay() * &w);
            t += 1.0;
            total += t.powi(4);
            mean = &mean + (&w - &mean) * (t.powi(4) / total);
        }
        models.push(mean.clone());
    }
    models
}

#[derive(Clone, Default)]
struct Feature {
    count: f64,
    sum: f64,
    squares: f64,
    curvature: f64,
    /// The rows that have come or gone since the last renewal, and the count at that time.
    turnover: f64,
    renewed_count: f64,
    step: f64,
}

pub struct StrsagaPlus<'a> {
    model: Linear,
    step_size: f64,
    /// The whole stream.
    rows: RowsView<'a>,
    order: Order,
    /// T, as (point, α).
    sample: VecDeque<(usize, f64)>,
    features: Vec<Feature>,
    retired_since_recount: usize,
    w: Array1<f64>,
    pub average: Array1<f64>,
}

impl<'a> StrsagaPlus<'a> {
    pub fn new(model: Linear, step_size: f64, rows: RowsView<'a>) -> Self {
        let (w, features) =
            (Array1::zeros(rows.features()), vec![Feature::default(); rows.features()]);
        let (order, sample) = (Order::new("strsaga-plus"), VecDeque::new());
        Self {
            model,
            step_size,
            rows,
            order,
            sample,
            features,
            retired_since_recount: 0,
            average: w.clone(),
            w,
        }
    }

    pub fn advance(&mut self, arrived: usize, budget: u64) {
        if self.retired_since_recount > self.sample.len() {
            self.recount();
        }
        for _ in 0..budget {
            match self.order.next(arrived) {
                Some((point, true)) => self.admit(point),
                Some((point, false)) => self.step(point, 1.0, 1.0),
                None => (),
            }
        }
    }

    pub fn retire(&mut self, count: usize) {
        for _ in 0..count {
            let (point, _) = self.sample.pop_front().unwrap();
            for (k, _) in self.rows.row(point).entries() {
                let feature = &mut self.features[k];
                let kept = (feature.count - 1.0) / feature.count;
                feature.count -= 1.0;
                for sum in [&mut feature.sum, &mut feature.squares, &mut feature.curvature] {
                    *sum *= kept;
                }
                if feature.count == 0.0 {
                    (*feature, self.w[k], self.average[k]) = Default::default();
                } else {
                    self.turn_over(k);
                }
            }
        }
        self.retired_since_recount += count;
        let order = &mut self.order;
        order.oldest += count;
        if order.pass.len() > 2 * self.sample.len() {
            order.pass.retain(|&point| point >= order.oldest);
        }
    }

    fn recount(&mut self) {
        self.retired_since_recount = 0;
        for feature in &mut self.features {
            (feature.sum, feature.squares, feature.curvature) = (0.0, 0.0, 0.0);
            feature.turnover = f64::INFINITY;
        }
        for &(point, alpha) in &self.sample {
            let h = self.curvature(alpha.abs()) / self.curvature(0.5);
            for (k, x) in self.rows.row(point).entries() {
                self.features[k].sum += x;
                self.features[k].squares += x * x;
                self.features[k].curvature += h * x * x;
            }
        }
    }

    fn admit(&mut self, point: usize) {
        self.sample.push_back((point, 0.0));
        for (k, x) in self.rows.row(point).entries() {
            let feature = &mut self.features[k];
            feature.count += 1.0;
            feature.sum += x;
            feature.squares += x * x;
            self.turn_over(k);
        }
        self.step(point, 0.5, 0.25);
        let h = self.curvature(self.sample.back().unwrap().1.abs()) / self.curvature(0.5);
        for (k, x) in self.rows.row(point).entries() {
            self.features[k].curvature += h * x * x;
        }
    }

    fn turn_over(&mut self, k: usize) {
        let (n, largest_curvature) = (self.sample.len() as f64, self.curvature(0.5));
        let feature = &mut self.features[k];
        feature.turnover += 1.0;
        if feature.turnover > feature.renewed_count / 4.0 {
            let widths = self.sample.iter().map(|&(point, _)| self.rows.row(point).columns().len());
            let width = widths.sum::<usize>() as f64 / n;
            let mean_square = feature.squares / feature.count;
            let variance_share = 1.005 - feature.sum.powi(2) / ((n + 1.0) * feature.squares);
            let stiffness = mean_square.powf(0.25)
                * (feature.curvature + mean_square / 2.0).powf(0.75)
                * variance_share.sqrt();
            let firmness = largest_curvature * width.sqrt() / (6.0 * self.step_size);
            feature.step = 1.0 / (self.model.l2 * n + firmness * stiffness);
            (feature.turnover, feature.renewed_count) = (0.0, feature.count);
        }
    }

    /// The loss's curvature where its slope has this magnitude.
    fn curvature(&self, slope: f64) -> f64 {
        if self.model.loss == Loss::Logistic { slope * (1.0 - slope) } else { 1.0 }
    }

    fn step(&mut self, point: usize, step_share: f64, pull_share: f64) {
        let (row, n) = (self.rows.row(point), self.sample.len() as f64);
        let dense = |point| dense_row(self.rows.row(point), self.w.len());
        let (x, y, penalty) = (dense(point), row.label(), self.model.l2 * n);
        let step = |feature: &Feature| step_share * feature.step.min(1.0 / penalty);
        let steps: Array1<f64> = self.features.iter().map(step).collect();
        let mut stored_sum = Array1::zeros(x.len());
        self.sample.iter().for_each(|&(point, alpha)| stored_sum.scaled_add(alpha, &dense(point)));

        let alpha = self.sample[point - self.order.oldest].1;
        let slope = match self.model.loss {
            Loss::Logistic => -y / (1.0 + (y * x.dot(&self.w)).exp()),
            Loss::Squared => x.dot(&self.w) - y,
        };
        let steepest = 0.5_f64.clamp(alpha.abs().min(slope.abs()), alpha.abs().max(slope.abs()));
        let change = (slope - alpha) / (1.0 + self.curvature(steepest) * (&steps * &x).dot(&x));
        for (k, x) in row.entries() {
            let shared = pull_share * stored_sum[k] + penalty * self.w[k];
            self.w[k] -= steps[k] * (change * x + shared / self.features[k].renewed_count);
        }
        self.sample[point - self.order.oldest].1 += change;
        self.average = &self.average + (&self.w - &self.average) * (6.0 / (n + 7.0));
    }
}
