//! Training on a window gives the dense versions' models, though it reuses rows and columns.

use std::collections::VecDeque;

use ndarray::Array1;
use proptest::prelude::*;
use strsaga::data::RowsView;
use strsaga::live::{Learner, Settings};
use strsaga::model::{AnyModel, Linear, Loss};

use super::{SEED, bursts, dense};
use crate::samples::{Dense, distance, linear_rows};

const STEP_SIZE: f64 = 0.2;

/// STRSAGA or SGD, with a whole gradient stored for each point of T.
struct Textbook<'a> {
    kind: &'static str,
    problem: Dense<'a>,
    w: Array1<f64>,
    sample: VecDeque<(usize, Array1<f64>)>,
    admitted: usize,
    iterations: u64,
}

impl Textbook<'_> {
    fn tick(&mut self, arrived: usize, budget: u64, window: usize) {
        let (saga, draws) = (self.kind == "strsaga", SEED.draws(self.kind));
        for _ in 0..if saga || arrived > 0 { budget } else { 0 } {
            self.iterations += 1;
            let admits = self.admitted < arrived && (!saga || self.iterations.is_multiple_of(2));
            if admits {
                self.sample.push_back((self.admitted, Array1::zeros(self.w.len())));
                self.admitted += 1;
            }
            let place = match self.sample.len() {
                0 => continue,
                size if saga => draws.below(size, self.iterations),
                size if admits => size - 1,
                size => draws.below(size, self.iterations - 1),
            };
            let gradient = self.problem.gradient(self.sample[place].0, &self.w);
            let mut direction = &gradient + self.problem.decay() * &self.w;
            if saga {
                let share = 1.0 / self.sample.len() as f64;
                self.sample.iter().for_each(|(_, stored)| direction.scaled_add(share, stored));
                direction -= &std::mem::replace(&mut self.sample[place].1, gradient);
            }
            self.w.scaled_add(-STEP_SIZE, &direction);
        }
        self.sample.drain(..self.sample.len().saturating_sub(window));
        let held = self.problem.rows.slice(self.admitted - self.sample.len()..arrived);
        for (column, weight) in self.w.indexed_iter_mut() {
            if !held.iter().any(|row| row.columns().contains(&(column as u32))) {
                *weight = 0.0;
            }
        }
    }
}

/// Spreads the columns over all 64 bits, out of order.
fn id(column: usize) -> u64 {
    (column as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15)
}

fn push(learner: &mut Learner, rows: RowsView) {
    for row in rows.iter() {
        let entries: Vec<_> = row.entries().map(|(column, value)| (id(column), value)).collect();
        learner.push(row.label(), &entries).unwrap();
    }
}

/// Reads the model through predictions, as they leave the backlog alone.
fn weights(learner: &Learner, features: usize) -> Array1<f64> {
    Array1::from_shape_fn(features, |column| {
        let prediction = learner.predict(&[(id(column), 1.0)]);
        prediction.probability.map_or(prediction.label, |chance| (chance / (1.0 - chance)).ln())
    })
}

proptest! {
    #![proptest_config(crate::setup::seeded(32))]

    #[test]
    fn windowed_training_equals_the_dense_version(
        seed in 0..1000_u64, budget in 1..150_u64, arrived in bursts(200), window in 1..50_usize,
        features in 6..80_u32, loss in prop::sample::select(&[Loss::Logistic, Loss::Squared]),
    ) {
        let (model, rows) = (Linear { loss, l2: 1e-2 }, linear_rows(seed, 200, features, 4, loss));
        let (rows, problem) = (rows.view(), Dense { model: AnyModel::Linear(model), rows: rows.view() });
        for kind in ["strsaga-plus", "strsaga", "sgd"] {
            let mut learner = Learner::new(Settings {
                algorithm: crate::setup::kind(kind),
                loss,
                l2: model.l2,
                intercept: false,
                step_size: Some(STEP_SIZE),
                window: Some(window),
                seed: SEED.seed,
                ..Settings::default()
            }).unwrap();
            let mut plus = dense::StrsagaPlus::new(model, STEP_SIZE, rows);
            let (w, sample) = (problem.start(), VecDeque::new());
            let mut textbook = Textbook { kind, problem, w, sample, admitted: 0, iterations: 0 };
            let (mut pushed, mut oldest, mut admitted) = (0, 0, 0);
            for &arrived in &arrived {
                push(&mut learner, rows.slice(std::mem::replace(&mut pushed, arrived)..arrived));
                learner.advance(budget);
                let expected = if kind == "strsaga-plus" {
                    plus.advance(arrived, budget);
                    admitted = arrived.min(admitted + budget as usize);
                    let retiring = (admitted - oldest).saturating_sub(window);
                    plus.retire(retiring);
                    oldest += retiring;
                    &plus.average
                } else {
                    textbook.tick(arrived, budget, window);
                    &textbook.w
                };
                let distance = distance(&weights(&learner, rows.features()), expected);
                prop_assert!(distance < 1e-10, "{kind:?} is {distance:e} off after {arrived} rows");
                prop_assert!(learner.status().sample_size <= window);
            }
        }
    }
}
