//! The algorithms, against their contract and against dense textbook versions.

mod asgd;
mod contract;
mod dense;
mod paper;
mod plus;
mod real_data;
mod textbook;
mod window;

use ndarray::Array1;
use proptest::prelude::*;
use strsaga::algorithm::{Algorithm, Method};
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
        let stepped = method.clone().with("step_size", self.step_size);
        stepped.as_ref().unwrap_or(method).start(self.problem.model, SEED).unwrap()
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
