//! The rivals give the models of their textbook versions, on sparse and on full weighted rows.

use ndarray::{Array1, Zip};
use proptest::prelude::*;
use strsaga::algorithm::Method;
use strsaga::model::{AnyModel, Linear, Loss};

use super::dense::Order;
use super::{Case, SEED, bursts, method};
use crate::samples::{Dense, dense_row, distance, linear_rows, reweighted};

const ROWS: usize = 120;
const FEATURES: usize = 8;
const STEP_SIZE: f64 = 0.1;
const L2: f64 = 0.02;

type Vector = Array1<f64>;

fn zeros() -> Vector {
    Array1::zeros(FEATURES)
}

/// What a textbook step may look at.
#[derive(Clone, Copy)]
struct Turn<'a> {
    problem: Dense<'a>,
    point: usize,
    /// |T|.
    size: usize,
}

impl Turn<'_> {
    fn weight(&self, point: usize) -> f64 {
        self.problem.rows.row(point).weight()
    }

    fn total_weight(&self) -> f64 {
        (0..self.size).map(|point| self.weight(point)).sum()
    }

    /// The loss's gradient, times the row's weight over the mean weight.
    fn gradient(&self, w: &Vector) -> Vector {
        let emphasis = self.weight(self.point) * self.size as f64 / self.total_weight();
        self.problem.gradient(self.point, w) * emphasis
    }

    fn columns(&self) -> impl Iterator<Item = usize> {
        self.problem.rows.row(self.point).entries().map(|(column, _)| column)
    }
}

/// All the iterates, and the features of the row that led to each.
#[derive(Default)]
struct History(Vec<(Vec<usize>, Vector)>);

impl History {
    fn last(&self) -> Vector {
        self.0.last().map_or_else(zeros, |it| it.1.clone())
    }

    /// Iterate t has the weight t⁴, and each of its numbers is read just before the next step on
    /// that feature. On full rows that is the plain weighted mean.
    fn model(&self, averaged: bool) -> Vector {
        let (mut read, mut sum, mut total) = (self.last(), zeros(), 0.0);
        for t in (1..=self.0.len()).rev() {
            let next_columns = self.0.get(t).into_iter().flat_map(|it| &it.0);
            next_columns.for_each(|&k| read[k] = self.0[t - 1].1[k]);
            sum.scaled_add((t as f64).powi(4), &read);
            total += (t as f64).powi(4);
        }
        if averaged && total > 0.0 { sum / total } else { self.last() }
    }
}

/// Compares the method with the models that `twin` gives, averaged or not, after each tick.
fn assert_twin(method: &Method, twin: impl Fn(Case, bool) -> Vec<Vector>) {
    let cases = (0..1000_u64, 1..70_u64, bursts(ROWS), prop::sample::select(&[3, FEATURES as u32]));
    proptest!(crate::setup::seeded(16), |((seed, budget, arrived, nonzeros) in cases)| {
        for (loss, averaged) in [Loss::Logistic, Loss::Squared].map(|it| [(it, false), (it, true)]).concat() {
            let rows = linear_rows(seed, ROWS, FEATURES as u32, nonzeros, loss);
            let rows = reweighted(rows.view(), |index, _| 1.0 + (index as u64 * seed % 3) as f64);
            let problem = Dense { model: AnyModel::Linear(Linear { loss, l2: L2 }), rows: rows.view() };
            let case = Case { problem, step_size: STEP_SIZE, budget, arrived: &arrived };
            let method = method.clone().with("average", averaged).unwrap_or_else(|_| method.clone());
            for (actual, expected) in case.run(&method).iter().zip(twin(case, averaged)) {
                prop_assert!(distance(actual, &expected) < 1e-10, "{method:?}: {actual} is not {expected}");
            }
        }
    });
}

/// [`assert_twin`] for shuffled passes, where `start` gives the function from w to the next w.
fn assert_steps<F: FnMut(Turn, Vector) -> Vector>(method: &Method, start: impl Fn() -> F) {
    assert_twin(method, |case, averaged| {
        let (mut order, mut step) = (Order::new(method.kind().name()), start());
        let mut history = History::default();
        let tick = |&arrived: &usize| {
            for _ in 0..case.budget {
                let Some((point, _)) = order.next(arrived) else { break };
                let turn = Turn { problem: case.problem, point, size: order.unseen };
                history.0.push((turn.columns().collect(), step(turn, history.last())));
            }
            history.model(averaged)
        };
        case.arrived.iter().map(tick).collect()
    });
}

#[test]
fn sgd_with_decay_and_batches_equals_its_twin() {
    for (decay, batch) in [(0.05, 1), (0.0, 4), (0.2, 7)] {
        let sgd = method("sgd", &[("decay", decay.into()), ("batch", (batch as f64).into())]);
        assert_twin(&sgd, |Case { problem, budget, arrived, .. }, _| {
            let (mut w, mut sum, mut size, mut visits) = (zeros(), zeros(), 0, 0);
            let tick = |&arrived: &usize| {
                for _ in 0..if arrived > 0 { budget } else { 0 } {
                    let drawn = SEED.draws("sgd").below(arrived, visits);
                    let point = if size < arrived { size } else { drawn };
                    (size, visits) = (arrived.min(size + 1), visits + 1);
                    sum += &Turn { problem, point, size }.gradient(&w);
                    if visits % batch == 0 {
                        let step_size = STEP_SIZE / (1.0 + decay * (visits / batch - 1) as f64);
                        w = &w - step_size * (&sum / batch as f64 + L2 * &w);
                        sum.fill(0.0);
                    }
                }
                w.clone()
            };
            arrived.iter().map(tick).collect()
        });
    }
}

#[test]
fn adagrad_equals_its_twin() {
    assert_steps(&method("adagrad", &[("damping", 0.3.into())]), || {
        let (mut squares, mut unpenalised, mut owed) = (zeros(), zeros(), zeros());
        move |turn: Turn, w: Vector| {
            let g = turn.gradient(&w);
            squares += &(&g * &g);
            let steps = STEP_SIZE / (0.3 + squares.sqrt());
            turn.columns().for_each(|k| (unpenalised[k], owed[k]) = (w[k] - steps[k] * g[k], 0.0));
            owed += L2;
            &unpenalised / (1.0 + steps * &owed)
        }
    });
}

#[test]
fn ftrl_equals_its_twin() {
    assert_steps(&method("ftrl", &[("damping", 0.3.into())]), || {
        let (mut z, mut n, mut t) = (zeros(), zeros(), 0.0);
        move |turn: Turn, w: Vector| {
            let g = turn.gradient(&w);
            let sigma = ((&n + &g * &g).sqrt() - n.sqrt()) / STEP_SIZE;
            (z, n, t) = (&z + &g - sigma * w, &n + &g * &g, t + 1.0);
            -&z / ((0.3 + n.sqrt()) / STEP_SIZE + L2 * t)
        }
    });
}

#[test]
fn in_a_window_ftrl_and_the_means_are_discounted_as_the_sample_is() {
    let (model, ticks) = (AnyModel::Linear(Linear { loss: Loss::Squared, l2: L2 }), 400);
    let rows = linear_rows(1, ticks, FEATURES as u32, FEATURES as u32, Loss::Squared);
    let problem = Dense { model, rows: rows.view() };
    for kind in ["ftrl", "asgd"] {
        let method = method(kind, &[("step_size", STEP_SIZE.into())]);
        let mut algorithm = method.start_with_window(model, SEED, 2).unwrap();
        let (mut z, mut n, mut w, mut mean, mut actual) =
            (zeros(), zeros(), zeros(), zeros(), zeros());
        let (mut t, mut total) = (0.0_f64, 0.0);
        for point in 0..ticks {
            let (g, kept) = (problem.gradient(point, &w), if point < 2 { 1.0 } else { 2.0 / 3.0 });
            let sigma = ((&n + &g * &g).sqrt() - n.sqrt()) / STEP_SIZE;
            (z, n, t) = (&z + &g - sigma * &w, &n + &g * &g, t + 1.0);
            let (weight, sum) = (t.powi(4), total + t.powi(4));
            (z, n, t, total) = (z * kept, n * kept * kept, t * kept, sum * f64::powi(kept, 5));
            w = match kind {
                "ftrl" => -&z / ((0.1 + n.sqrt()) / STEP_SIZE + L2 * t),
                _ => &w - STEP_SIZE * (g + L2 * &w),
            };
            mean = &mean + (&w - &mean) * (weight / sum);
            algorithm.advance(rows.view().slice(0..point + 1), 1);
            algorithm.write_weights(actual.as_slice_mut().unwrap());
            assert!(distance(&actual, &mean) < 1e-10, "{kind} at {point}");
        }
    }
}

#[test]
fn adam_equals_its_twin() {
    let settings = [("beta1", 0.8), ("beta2", 0.95), ("damping", 0.3), ("decay", 0.1)];
    assert_steps(&method("adam", &settings.map(|(name, value)| (name, value.into()))), || {
        let (mut m, mut v, mut counts, mut owed) = (zeros(), zeros(), [0; FEATURES], zeros());
        let mut t = 0.0_f64;
        move |turn: Turn, mut w: Vector| {
            owed += L2;
            let g = turn.gradient(&w) + &owed * &w;
            for k in turn.columns() {
                (owed[k], counts[k]) = (0.0, counts[k] + 1);
                (m[k], v[k]) = (0.8 * m[k] + 0.2 * g[k], 0.95 * v[k] + 0.05 * g[k] * g[k]);
                let [first, second] = [0.8_f64, 0.95].map(|beta| 1.0 - beta.powi(counts[k]));
                let step_size = STEP_SIZE / (1.0 + 0.1 * t).sqrt();
                w[k] -= step_size * (m[k] / first) / ((v[k] / second).sqrt() + 0.3);
            }
            t += 1.0;
            w
        }
    });
}

#[test]
fn sdca_equals_its_twin() {
    assert_steps(&method("sdca", &[]), || {
        let mut duals = [0.0; ROWS];
        move |turn: Turn, _| {
            let Turn { problem: Dense { model: AnyModel::Linear(model), rows }, point, .. } = turn
            else {
                unreachable!()
            };
            let x = |point| dense_row(rows.row(point), FEATURES);
            let term = |point, dual| x(point) * (dual * turn.weight(point));
            let scale = L2 * turn.total_weight();
            duals[point] = 0.0;
            let others = (0..turn.size).fold(zeros(), |sum, p| sum + term(p, duals[p])) / scale;
            // The dual is greatest where its variable is minus the slope that it leads to.
            let (mut low, mut high, y) = (-1e3, 1e3, rows.row(point).label());
            let (base, gain) = (others.dot(&x(point)), term(point, 1.0).dot(&x(point)) / scale);
            for _ in 0..70 {
                duals[point] = f64::midpoint(low, high);
                let z = base + gain * duals[point];
                let logistic = model.loss == Loss::Logistic;
                let slope = if logistic { -y / (1.0 + (y * z).exp()) } else { z - y };
                *if duals[point] < -slope { &mut low } else { &mut high } = duals[point];
            }
            others + term(point, duals[point]) / scale
        }
    });
}

#[test]
fn svrg_equals_its_twin() {
    let settings = [("first_batch", 3.0), ("batch_growth", 1.5), ("inner_passes", 1.25)];
    let svrg = method("svrg", &settings.map(|(name, value)| (name, value.into())));
    assert_twin(&svrg, |Case { problem, budget, arrived, .. }, averaged| {
        let (mut order, mut history) = (Order::new("svrg"), History::default());
        let (mut anchor, mut anchored, mut limit, mut steps_left) = (zeros(), 0, 3, 0);
        let tick = |&arrived: &usize| {
            for _ in 0..if arrived > 0 { budget } else { 0 } {
                if steps_left == 0 {
                    anchored += 1;
                    if anchored > order.unseen {
                        order.next(anchored);
                    }
                    if anchored == limit.min(arrived) {
                        steps_left = (5 * anchored).div_ceil(4);
                    }
                    continue;
                }
                let (size, mut w) = (anchored, history.last());
                let turn = Turn { problem, point: order.next(size).unwrap().0, size };
                let mean = problem.risk(size, &anchor).1 - L2 * &anchor;
                let change = turn.gradient(&w) - turn.gradient(&anchor) + mean;
                Zip::from(&mut w).and(&change).for_each(|w, g| *w -= STEP_SIZE * (g + L2 * *w));
                history.0.push((turn.columns().collect(), w.clone()));
                steps_left -= 1;
                if steps_left == 0 {
                    (anchor, anchored, limit) = (w, 0, (3 * size).div_ceil(2).max(size + 3));
                }
            }
            history.model(averaged)
        };
        arrived.iter().map(tick).collect()
    });
}
