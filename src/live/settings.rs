//! What a learner is asked to do.

use std::fmt::Debug;

use super::LiveError;
use crate::algorithm::Kind;
use crate::model::Loss;

/// The choices that last for a learner's whole life. The defaults suit most data.
#[derive(Clone, Debug, PartialEq)]
pub struct Settings {
    /// One that is able to train.
    pub algorithm: Kind,
    /// The loss of one row.
    pub loss: Loss,
    /// μ, in the penalty (μ/2)‖w‖².
    pub l2: f64,
    /// Whether each row gets a constant feature 1.
    pub intercept: bool,
    /// η. Only STRSAGA+ can do without.
    pub step_size: Option<f64>,
    /// The labels that count as +1; all others count as −1. If it is empty there may be only two
    /// labels, and the larger is positive.
    pub positive: Vec<f64>,
    /// The most rows in the sample T. `None` keeps [`Settings::DEFAULT_WINDOW`] rows, or as many
    /// as have [`Settings::DEFAULT_NONZEROS`] if those are fewer.
    pub window: Option<usize>,
    /// The rows in one tick of [`Learner::learn`](super::Learner::learn).
    pub tick_rows: usize,
    /// The gradient computations that such a tick spends for each of its rows: ρ/λ. `None` is
    /// 3, except that STRSAGA+ spends 1 after its first 50,000 rows, when revisits add little.
    pub budget: Option<u64>,
    /// The root of the random draws.
    pub seed: u64,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            algorithm: Kind::named("strsaga-plus").expect("it is built in"),
            loss: Loss::Logistic,
            l2: 1e-5,
            intercept: true,
            step_size: None,
            positive: Vec::new(),
            window: None,
            tick_rows: 100,
            budget: None,
            seed: 1,
        }
    }
}

impl Settings {
    /// The most rows in the default window.
    pub const DEFAULT_WINDOW: usize = 1_000_000;
    /// The most nonzeros in the default window, so that wide rows cannot fill the memory.
    pub const DEFAULT_NONZEROS: usize = 30_000_000;
    /// Leaves room, in 32-bit positions, for rows that wait and for rows not yet cleared away.
    const MAX_NONZEROS: usize = 2_000_000_000;

    /// The most rows and nonzeros in T.
    pub(super) fn window_limits(&self) -> (usize, usize) {
        let default = (Self::DEFAULT_WINDOW, Self::DEFAULT_NONZEROS);
        self.window.map_or(default, |rows| (rows, Self::MAX_NONZEROS))
    }

    /// The gradient computations for each row, once `rows` have come.
    pub(super) fn budget_per_row(&self, rows: u64) -> u64 {
        let mature = self.algorithm.name() == "strsaga-plus" && rows > 50_000;
        self.budget.unwrap_or(if mature { 1 } else { 3 })
    }

    pub(super) fn check(&self) -> Result<(), LiveError> {
        let Self { l2, step_size, window, tick_rows, ref positive, .. } = *self;
        let budget = self.budget_per_row(0);
        let (step_size, window) = (step_size.unwrap_or(1.0), window.unwrap_or(1));
        for (name, value) in [("l2", l2), ("the step size", step_size)] {
            require((1e-100..=1e100).contains(&value), name, "from 1e-100 to 1e100", value)?;
        }
        require(window > 0, "the window", "at least 1", window)?;
        let up_to_a_million = |count| (1..=1_000_000).contains(&count);
        require(up_to_a_million(tick_rows as u64), "a tick", "1 to 1000000 rows", tick_rows)?;
        require(up_to_a_million(budget), "the budget", "1 to 1000000", budget)?;
        let keeps_up = budget > 1 || self.algorithm.name() != "strsaga";
        require(keeps_up, "the budget", "at least 2 for strsaga to keep up", budget)?;
        let finite = positive.iter().all(|label| label.is_finite());
        require(finite, "the positive labels", "finite", positive)?;
        let fits = positive.is_empty() || self.loss == Loss::Logistic;
        require(fits, "the positive labels", "left out with the squared loss", positive)
    }
}

fn require(
    holds: bool,
    name: &'static str,
    requirement: &'static str,
    value: impl Debug,
) -> Result<(), LiveError> {
    if holds {
        return Ok(());
    }
    Err(LiveError::Setting { name, requirement, value: format!("{value:?}") })
}
