//! The algorithms, against their contract and against dense textbook versions.

mod adaptive;
mod asgd;
mod contract;
mod dense;
mod newton;
mod paper;
mod plus;
mod real_data;
mod rivals;
mod textbook;
mod weights;
mod window;

use ndarray::Array1;
use proptest::prelude::*;
use strsaga::algorithm::{Ability, Algorithm, Method, built_in};
use strsaga::random::Seed;

use crate::samples::Dense;
use crate::setup::method;

const SEED: Seed = Seed { seed: 7, repeat: 0, pilot: false };

/// One algorithm's situation.
#[derive(Clone, Copy)]
struct Case<'a> {
    problem: Dense<'a>,
    step_size: f64,
    budget: u64,
    /// |S_i| for each tick.
    arrived: &'a [usize],
}

impl Case<'_> {
    fn start(&self, method: &Method) -> Box<dyn Algorithm> {
        stepped(method, self.step_size).start(self.problem.model, SEED).unwrap()
    }

    fn weights(&self, algorithm: &dyn Algorithm) -> Array1<f64> {
        let mut weights = vec![f64::NAN; self.problem.start().len()];
        algorithm.write_weights(&mut weights);
        weights.into()
    }

    /// The product's weights after each tick.
    fn run(&self, method: &Method) -> Vec<Array1<f64>> {
        let mut algorithm = self.start(method);
        let tick = |&arrived: &usize| {
            algorithm.advance(self.problem.rows.slice(0..arrived), self.budget);
            self.weights(&*algorithm)
        };
        self.arrived.iter().map(tick).collect()
    }
}

/// The method with this step size, if it has one.
fn stepped(method: &Method, step_size: f64) -> Method {
    method.clone().with("step_size", step_size).unwrap_or_else(|_| method.clone())
}

/// Every built-in algorithm with its usual settings, and with those that take other paths.
fn every_method() -> Vec<Method> {
    let usual = built_in().iter().cloned().map(Method::from);
    let unaveraged = usual.clone().filter_map(|method| method.with("average", false).ok());
    let batched = method("sgd", &[("batch", 3.0.into()), ("decay", 1e-4.into())]);
    let others = [alternating("strsaga"), alternating("dynasaga"), batched];
    usual.chain(unaveraged).chain(others).collect()
}

/// Whether it fits the stated penalty and window. One that learns once finds its own.
fn fits_the_stated_objective(method: &Method) -> bool {
    !method.kind().can(Ability::LearnOnce)
}

fn alternating(kind: &str) -> Method {
    method(kind, &[("sampling", "alternating".into())])
}

fn ssvrg(first_batch: f64, growth: f64, steps: f64) -> Method {
    let names = ["first_batch", "batch_growth", "max_inner_steps"];
    method(
        "ssvrg",
        &[(names[0], first_batch.into()), (names[1], growth.into()), (names[2], steps.into())],
    )
}

/// Bursts and lulls that bring at most `rows` points.
fn bursts(rows: usize) -> impl Strategy<Value = Vec<usize>> {
    prop::collection::vec(prop_oneof![Just(0), 0..4_usize, 0..60_usize], 1..14).prop_map(
        move |counts| {
            let add = |total: &mut usize, count| {
                *total = rows.min(*total + count);
                Some(*total)
            };
            counts.into_iter().scan(0, add).collect()
        },
    )
}
