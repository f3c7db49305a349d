//! How training is going.

use serde::{Deserialize, Serialize};

use crate::model::Loss;

/// A learner's counts at one moment.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Status {
    /// The scores of all rows so far.
    pub tally: Tally,
    /// The rows that wait to enter T.
    pub backlog: usize,
    /// |T|.
    pub sample_size: usize,
    /// The rows that have left T.
    pub retired: u64,
    /// The distinct ids in T and the backlog.
    pub features: usize,
    /// The gradient computations so far.
    pub gradients: u64,
}

/// Test-then-train scores: each row is predicted before the model learns from it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Tally {
    kind: Loss,
    rows: u64,
    losses: f64,
    mistakes: u64,
}

impl Tally {
    pub(super) fn new(kind: Loss) -> Self {
        Self { kind, rows: 0, losses: 0.0, mistakes: 0 }
    }

    pub(super) fn add(&mut self, score: f64, target: f64) {
        self.rows += 1;
        self.losses += self.kind.value(score, target);
        self.mistakes += u64::from((score > 0.0) != (target > 0.0));
    }

    /// The number of rows.
    pub fn rows(self) -> u64 {
        self.rows
    }

    /// The mean loss, unless there are no rows.
    pub fn loss(self) -> Option<f64> {
        (self.rows > 0).then(|| self.losses / self.rows as f64)
    }

    /// The error rate, or for the squared loss the RMSE, unless there are no rows.
    pub fn error(self) -> Option<f64> {
        self.loss().map(|loss| match self.kind {
            Loss::Logistic => self.mistakes as f64 / self.rows as f64,
            Loss::Squared => (2.0 * loss).sqrt(),
        })
    }

    /// The scores of the rows that came after an earlier tally of the same learner.
    pub fn since(self, earlier: Self) -> Self {
        Self {
            kind: self.kind,
            rows: self.rows - earlier.rows,
            losses: self.losses - earlier.losses,
            mistakes: self.mistakes - earlier.mistakes,
        }
    }
}
