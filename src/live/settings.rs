//! What a learner is asked to do.

use std::fmt::Debug;

use super::LiveError;
use crate::algorithm::{Ability, Kind};
use crate::data::Label;
use crate::model::Loss;

/// The default algorithm, and the one that takes its place when a penalty is stated.
const DEFAULT: &str = "adaptive";
const DEFAULT_WITH_PENALTY: &str = "strsaga-plus";

/// A learner's choices. The defaults suit most data.
///
/// The default algorithm learns from each row at once and keeps none. With an `l2` or another
/// `algorithm`, the learner fits that objective over a window of rows, and only then do
/// `step_size`, `window`, `tick_rows` and `budget` apply.
#[derive(Clone, Debug, PartialEq)]
pub struct Settings {
    /// One that is able to train. The default is `adaptive`, or `strsaga-plus` if `l2` is stated.
    pub algorithm: Kind,
    /// The loss of one row.
    pub loss: Loss,
    /// μ, in the penalty (μ/2)‖w‖². The default, 0, states none: `adaptive` finds its own, and
    /// any other algorithm takes [`Settings::DEFAULT_L2`].
    pub l2: f64,
    /// Whether each row gets a constant feature 1.
    pub intercept: bool,
    /// η, for an algorithm that has no usual one.
    pub step_size: Option<f64>,
    /// The labels that count as +1; all others count as −1. If it is empty there may be only two
    /// labels, and the larger is positive.
    pub positive: Vec<Label>,
    /// The most rows in the sample T. `None` keeps [`Settings::DEFAULT_WINDOW`] rows, or as many
    /// as have [`Settings::DEFAULT_NONZEROS`] if those are fewer.
    pub window: Option<usize>,
    /// The rows in one tick of [`Learner::learn`](super::Learner::learn).
    pub tick_rows: usize,
    /// The gradient computations that such a tick spends for each of its rows: ρ/λ. `None` is
    /// 3, except that STRSAGA+ spends 1 after its first 50,000 rows, when revisits add little.
    pub budget: Option<u64>,
    /// The most ids that a learner without a window knows. One more makes it forget the quarter
    /// that it has not seen for longest.
    pub max_ids: usize,
    /// The root of the random draws.
    pub seed: u64,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            algorithm: Kind::named(DEFAULT).expect("it is built in"),
            loss: Loss::Logistic,
            l2: 0.0,
            intercept: true,
            step_size: None,
            positive: Vec::new(),
            window: None,
            tick_rows: 100,
            budget: None,
            max_ids: 1_000_000,
            seed: 1,
        }
    }
}

impl Settings {
    /// μ for an algorithm that needs one.
    pub const DEFAULT_L2: f64 = 1e-5;
    /// The most rows in the default window.
    pub const DEFAULT_WINDOW: usize = 1_000_000;
    /// The most nonzeros in the default window, so that wide rows cannot fill the memory.
    pub const DEFAULT_NONZEROS: usize = 30_000_000;
    /// Leaves room, in 32-bit positions, for rows that wait and for rows not yet cleared away.
    const MAX_NONZEROS: usize = 2_000_000_000;
    /// The default budget for each row, with which any algorithm keeps up.
    pub(super) const USUAL_BUDGET: u64 = 3;

    /// Whether a learner with these settings holds a window of rows, and stores it in its file.
    pub fn keeps_rows(&self) -> bool {
        self.l2 != 0.0 || !self.algorithm.can(Ability::LearnOnce)
    }

    /// The same choices, with the defaults that follow from others filled in.
    pub(super) fn checked(mut self) -> Result<Self, LiveError> {
        if !self.keeps_rows() {
            (self.step_size, self.window, self.budget) = (None, None, None);
        } else if self.l2 == 0.0 {
            self.l2 = Self::DEFAULT_L2;
        } else if self.algorithm.can(Ability::LearnOnce) {
            self.algorithm = Kind::named(DEFAULT_WITH_PENALTY).expect("it is built in");
        }
        self.check().map(|()| self)
    }

    /// The most rows and nonzeros in T.
    pub(super) fn window_limits(&self) -> (usize, usize) {
        let default = (Self::DEFAULT_WINDOW, Self::DEFAULT_NONZEROS);
        self.window.map_or(default, |rows| (rows, Self::MAX_NONZEROS))
    }

    /// The gradient computations for each row, once `rows` have come.
    pub(super) fn budget_per_row(&self, rows: u64) -> u64 {
        let mature = rows > 50_000 && self.algorithm.name() == DEFAULT_WITH_PENALTY;
        self.budget.unwrap_or(if mature { 1 } else { Self::USUAL_BUDGET })
    }

    /// Refuses a change to anything that the weights of a `saved` learner depend on for good.
    pub(super) fn check_change(&self, saved: &Self) -> Result<(), LiveError> {
        let lasting = |it: &Self| {
            let positive: Vec<_> = it.positive.iter().map(Label::to_string).collect();
            [
                ("the algorithm", it.algorithm.name().to_owned()),
                ("the loss", format!("{:?}", it.loss).to_lowercase()),
                ("the intercept", if it.intercept { "on" } else { "off" }.into()),
                ("the step size", it.step_size.map_or("the usual".into(), |it| format!("{it:?}"))),
                ("the list of positive labels", format!("[{}]", positive.join(", "))),
                ("the seed", it.seed.to_string()),
            ]
        };
        match lasting(self).into_iter().zip(lasting(saved)).find(|(given, saved)| given != saved) {
            Some(((name, given), (_, saved))) => {
                Err(LiveError::Unchangeable { name, given, saved })
            }
            None => Ok(()),
        }
    }

    fn check(&self) -> Result<(), LiveError> {
        let Self { l2, window, tick_rows, max_ids, ref positive, .. } = *self;
        let (budget, window) = (self.budget_per_row(0), window.unwrap_or(1));
        require(l2 == 0.0 || (1e-100..=1e100).contains(&l2), "l2", "from 1e-100 to 1e100", l2)?;
        require(window > 0, "the window", "at least 1", window)?;
        require(max_ids > 0, "the most ids", "at least 1", max_ids)?;
        let up_to_a_million = |count| (1..=1_000_000).contains(&count);
        require(up_to_a_million(tick_rows as u64), "a tick", "1 to 1000000 rows", tick_rows)?;
        require(up_to_a_million(budget), "the budget", "1 to 1000000", budget)?;
        for label in positive.iter().filter_map(Label::number) {
            require(label.is_finite(), "a positive label", "finite", label)?;
        }
        let fits = positive.is_empty() || self.loss == Loss::Logistic;
        require(
            fits,
            "the loss",
            "logistic where there are positive labels",
            format_args!("squared"),
        )
    }
}

pub(super) fn require(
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
