//! What the runner needs to know: checked, and with every default filled in.

use crate::Objective;
use crate::algorithm::{Method, Setting};
use crate::arrival::Arrivals;
use crate::data::Scale;
use crate::model::{AnyModel, Factorization, Linear, Loss};
use crate::random::Seed;
use crate::results::Order;

/// One experiment on one data set.
#[derive(Clone, Debug)]
pub(crate) struct Plan {
    pub problem: Problem,
    pub repeats: usize,
    /// ρ, the gradient computations in a tick; at least 1.
    pub budget: u64,
    /// Whether ρ counts SGD steps' worth of time.
    pub timed: bool,
    pub entrants: Vec<Entrant>,
    /// Where the streams differ from what the config asked for.
    pub notes: Vec<String>,
}

/// Everything that decides the streams and their optima. Plans with equal problems on the same
/// data can share work.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Problem {
    /// The root of the repeats' random numbers.
    pub seed: u64,
    /// The root of the split and of the pilots.
    pub split_seed: u64,
    pub order: Order,
    /// n: how many of the training file's rows are streamed, at least 1. All others are test rows.
    pub training_rows: usize,
    /// In a fixed order, the first rows: all that tuning and scaling may see.
    pub unscored_rows: Option<usize>,
    pub scale: Scale,
    pub arrivals: Arrivals,
    pub objective: Objective,
    /// The weights of each feature, which is 1 for a linear model.
    pub rank: usize,
    /// μ, which is positive.
    pub l2: f64,
    /// The largest acceptable certificate; for factorization, the decrease in risk at which
    /// alternating least squares stops.
    pub tolerance: f64,
}

impl Problem {
    /// The model of one stream.
    pub fn model(&self, seed: Seed) -> AnyModel {
        let Self { rank, l2, .. } = *self;
        match self.objective {
            Objective::Logistic => AnyModel::Linear(Linear { loss: Loss::Logistic, l2 }),
            Objective::Squared => AnyModel::Linear(Linear { loss: Loss::Squared, l2 }),
            Objective::Factorization => {
                AnyModel::Factorization(Factorization { rank, l2, start: seed.draws("start") })
            }
        }
    }
}

/// The default of `optimum.tolerance`.
pub(crate) fn usual_tolerance(objective: Objective) -> f64 {
    if objective == Objective::Factorization { 1e-4 } else { 1e-10 }
}

/// One curve of the comparison.
#[derive(Clone, Debug)]
pub(crate) struct Entrant {
    /// Its name in tables.
    pub label: String,
    pub title: Option<String>,
    /// The algorithm, with the settings that are given.
    pub method: Method,
    /// The settings to tune on pilot streams.
    pub tuned: Vec<Setting>,
    /// The most rows in its sample.
    pub window: Option<usize>,
    /// c, if a budget of time has it pinned.
    pub cost: Option<f64>,
}
