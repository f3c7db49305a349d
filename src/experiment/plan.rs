//! What the runner needs to know: checked, and with every default filled in.

use crate::algorithm::{Method, Setting};
use crate::arrival::Arrivals;
use crate::model::Loss;

/// One experiment on one data set.
#[derive(Clone, Debug)]
pub struct Plan {
    /// The streams, and the objective on them.
    pub problem: Problem,
    /// How many independent streams to report.
    pub repeats: usize,
    /// ρ, the gradient computations in a tick; at least 1.
    pub budget: u64,
    /// The algorithms to compare.
    pub entrants: Vec<Entrant>,
}

/// Everything that decides the streams and their optima. Plans with equal problems on the same
/// data can share work.
#[derive(Clone, Debug, PartialEq)]
pub struct Problem {
    /// The root of all random numbers.
    pub seed: u64,
    /// Whether each repeat shuffles the training file's rows.
    pub shuffle: bool,
    /// n: how many of those rows are streamed, at least 1. All other rows are test rows.
    pub training_rows: usize,
    /// Whether to divide each feature by its largest magnitude in the streamed rows.
    pub scale_by_max_abs: bool,
    /// When the rows arrive.
    pub arrivals: Arrivals,
    /// What is fitted.
    pub objective: Objective,
    /// μ, which is positive.
    pub l2: f64,
    /// The largest acceptable certificate; for factorization, the decrease in risk at which
    /// alternating least squares stops.
    pub tolerance: f64,
}

/// The kind of model.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Objective {
    /// A convex loss of xᵀw.
    Linear(Loss),
    /// Matrix factorization of ratings.
    Factorization { rank: usize },
}

/// One curve of the comparison.
#[derive(Clone, Debug)]
pub struct Entrant {
    /// Its name in tables.
    pub label: String,
    /// The algorithm, with the settings that are given.
    pub method: Method,
    /// The settings to tune on pilot streams.
    pub tuned: Vec<Setting>,
}

impl Entrant {
    pub(super) fn at_step(&self, step_size: f64) -> Method {
        self.method.clone().with("step_size", step_size).unwrap_or_else(|_| self.method.clone())
    }
}
