//! Training on a window gives the dense versions' models, though it reuses rows and columns.

use std::collections::{BTreeSet, VecDeque};

use ndarray::Array1;
use proptest::prelude::*;
use strsaga::algorithm::{Ability, Method, State, Window, built_in};
use strsaga::data::{Row, Rows, RowsView};
use strsaga::live::{Learner, Settings};
use strsaga::model::{AnyModel, Linear, Loss, minimize};

use super::{SEED, bursts, dense, every_method, fits_the_stated_objective, stepped};
use crate::samples::{Dense, distance, linear_rows, reweighted};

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

fn learner(method: &Method, Linear { loss, l2 }: Linear, window: usize) -> Learner {
    Learner::new(Settings {
        algorithm: method.kind().clone(),
        loss,
        l2,
        intercept: false,
        step_size: method.settings().get("step_size").and_then(|it| it.number()),
        window: Some(window),
        seed: SEED.seed,
        ..Settings::default()
    })
    .unwrap()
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
            let method = stepped(&crate::setup::method(kind, &[]), STEP_SIZE);
            let mut learner = learner(&method, model, window);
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

    #[test]
    fn an_experiment_measures_the_model_that_training_ships(
        seed in 0..1000_u64, budget in 1..150_u64, arrived in bursts(200), window in 1..50_usize,
        features in 6..80_u32,
    ) {
        let model = Linear { loss: Loss::Squared, l2: 1e-2 };
        let rows = linear_rows(seed, 200, features, 4, model.loss);
        for kind in built_in().iter().filter(|kind| kind.can(Ability::Train)) {
            let method = stepped(&kind.clone().into(), 0.05);
            if !fits_the_stated_objective(&method) {
                continue;
            }
            let mut measured = method.start_with_window(AnyModel::Linear(model), SEED, window).unwrap();
            let mut learner = learner(&method, model, window);
            let (mut pushed, mut expected) = (0, vec![0.0; rows.view().features()]);
            for &arrived in &arrived {
                push(&mut learner, rows.view().slice(std::mem::replace(&mut pushed, arrived)..arrived));
                learner.advance(budget);
                measured.advance(rows.view().slice(0..arrived), budget);
                measured.write_weights(&mut expected);
                let distance = distance(&weights(&learner, expected.len()), &expected.clone().into());
                prop_assert!(distance < 1e-9, "{kind:?} is {distance:e} off after {arrived} rows");
            }
        }
    }

    #[test]
    fn an_experiment_measures_what_is_shipped_by_one_that_learns_once(
        seed in 0..1000_u64, budget in 1..150_u64, features in 6..20_u32,
    ) {
        let model = Linear { loss: Loss::Squared, l2: 1e-2 };
        let plain = linear_rows(seed, 200, features, 4, model.loss);
        let mut rows = Rows::default();
        for row in plain.view().iter() {
            let entries = row.entries().map(|(column, value)| (column as u32 + 1, value));
            rows.push(row.label(), entries.chain([(0, 1.0)]));
        }
        for kind in built_in().iter().filter(|kind| kind.can(Ability::LearnOnce)) {
            let mut measured = Method::from(kind.clone()).start(AnyModel::Linear(model), SEED).unwrap();
            for tick in 1..=200_u64.div_ceil(budget) {
                measured.advance(rows.view(), budget);
                prop_assert_eq!(measured.gradients(), (tick * budget).min(200));
            }
            let settings = Settings { algorithm: kind.clone(), loss: model.loss, ..Settings::default() };
            let mut learner = Learner::new(settings).unwrap();
            let by_id = |row: Row| Vec::from_iter(row.entries().map(|(column, x)| (column as u64, x)));
            plain.view().iter().for_each(|row| learner.learn(row.label(), &by_id(row)).unwrap());
            for (shipped, row) in plain.view().iter().zip(rows.view().iter()) {
                let difference = learner.predict(&by_id(shipped)).label - measured.predict(row);
                prop_assert!(difference.abs() < 1e-9, "{kind:?} is {difference:e} off");
            }
        }
    }

    #[test]
    fn whatever_trains_resumes_bit_for_bit(budget in 1..90_u64, arrived in bursts(150), most in 1..200_usize) {
        let model = AnyModel::Linear(Linear { loss: Loss::Logistic, l2: 1e-3 });
        let rows = linear_rows(1, 150, 30, 5, Loss::Logistic);
        let rows = reweighted(rows.view(), |index, _| 0.1 + (index % 7) as f64);
        for method in every_method().iter().filter(|it| it.kind().can(Ability::Train)) {
            let method = stepped(method, 0.1);
            let mut steady = method.start_with_window(model, SEED, most).unwrap();
            let (mut state, mut retired) = (None, 0);
            for &arrived in &arrived {
                let mut resumed = method.start(model, SEED).unwrap();
                state.iter().for_each(|state| resumed.restore(state).unwrap());
                let held = rows.view().slice(retired..arrived);
                retired += Window::new(most, usize::MAX).advance(&mut *resumed, held, budget, |_| ());
                resumed.save(state.insert(State::default()));
                steady.advance(rows.view().slice(0..arrived), budget);
                let (mut actual, mut expected) = ([0.0; 30], [0.0; 30]);
                resumed.write_weights(&mut actual);
                steady.write_weights(&mut expected);
                prop_assert_eq!(actual, expected, "{:?}", method);
            }
        }
    }

    #[test]
    fn a_window_keeps_its_limits_and_frees_each_column_with_its_last_row(
        budget in 1..60_u64, arrived in bursts(200), most_rows in 1..30_usize, most_nonzeros in 0..90_usize,
    ) {
        let model = AnyModel::Linear(Linear { loss: Loss::Squared, l2: 1e-2 });
        let rows = linear_rows(2, 200, 60, 4, Loss::Squared);
        let (rows, mut window) = (rows.view(), Window::new(most_rows, most_nonzeros));
        let mut sgd = stepped(&crate::setup::method("sgd", &[]), 0.1).start(model, SEED).unwrap();
        let columns = |rows: RowsView| -> BTreeSet<_> { rows.iter().flat_map(|row| row.entries().map(|it| it.0)).collect() };
        let mut oldest = 0;
        for arrived in arrived {
            let (held, mut freed) = (rows.slice(oldest..arrived), Vec::new());
            let retired = window.advance(&mut *sgd, held, budget, |column| freed.push(column));
            oldest += retired;
            let fits = |from: usize| {
                let sample = rows.slice(from..oldest + sgd.sample_size());
                sample.len() <= 1 || (sample.len() <= most_rows && sample.nonzeros() <= most_nonzeros)
            };
            prop_assert!(fits(oldest) && (retired == 0 || !fits(oldest - 1)));
            freed.sort_unstable();
            prop_assert_eq!(freed, Vec::from_iter(&columns(held) - &columns(rows.slice(oldest..arrived))));
        }
    }
}

#[test]
fn whatever_keeps_a_window_follows_a_change_of_labels() {
    let model = Linear { loss: Loss::Logistic, l2: 1e-2 };
    let mut rows = linear_rows(1, 2000, 12, 5, model.loss);
    for row in linear_rows(1, 2000, 12, 5, model.loss).view().iter() {
        rows.push(-row.label(), row.entries().map(|(column, value)| (column as u32, value)));
    }
    for method in every_method() {
        let (l2, count) =
            if fits_the_stated_objective(&method) { (model.l2, 200) } else { (1e-6, 2000) };
        let model = Linear { l2, ..model };
        let newest =
            Dense { model: AnyModel::Linear(model), rows: rows.view().slice(4000 - count..4000) };
        let best = minimize(model, newest.rows, 1e-12).1.risk;
        let started = stepped(&method, 0.05).start_with_window(newest.model, SEED, 200);
        assert_eq!(started.is_ok(), method.kind().can(Ability::KeepWindow));
        let Ok(mut algorithm) = started else { continue };
        for tick in 1..=110 {
            algorithm.advance(rows.view().slice(0..4000.min(40 * tick)), 1000);
        }
        let mut weights = newest.start();
        algorithm.write_weights(weights.as_slice_mut().unwrap());
        let [left, at_first] = [weights, newest.start()].map(|it| newest.risk(count, &it).0 - best);
        assert!(left < 0.1 * at_first, "{method:?} leaves {left:e} of {at_first:e}");
        assert_eq!(algorithm.sample_size(), 200);
    }
}
