//! How training is going.

use crate::model::Loss;

/// A learner's counts at one moment.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Status {
    /// The scores of all rows so far.
    pub tally: Tally,
    /// The rows that wait to enter T.
    pub backlog: usize,
    /// |T|, which is 0 for a learner that keeps no rows.
    pub sample_size: usize,
    /// The rows that have been learnt from, and are no longer in memory.
    pub retired: u64,
    /// The distinct ids that it knows.
    pub features: usize,
    /// The ids that it has forgotten to stay within [`max_ids`](super::Settings::max_ids).
    pub forgotten: u64,
    /// The gradient computations so far.
    pub gradients: u64,
}

/// The scores of predictions. A learner's are test-then-train: each row is predicted before the
/// model learns from it. A row counts as many times as its weight.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Tally {
    pub(super) kind: Loss,
    pub(super) rows: u64,
    pub(super) weight: f64,
    pub(super) losses: f64,
    pub(super) mistakes: f64,
}

impl Tally {
    pub(super) fn new(kind: Loss) -> Self {
        Self { kind, rows: 0, weight: 0.0, losses: 0.0, mistakes: 0.0 }
    }

    #[inline(always)]
    pub(super) fn add(&mut self, score: f64, target: f64, weight: f64) {
        self.rows += 1;
        self.weight += weight;
        self.losses += weight * self.kind.value(score, target);
        self.mistakes += weight * f64::from((score > 0.0) != (target > 0.0));
    }

    /// The number of rows.
    pub fn rows(self) -> u64 {
        self.rows
    }

    /// The mean loss, unless there are no rows.
    pub fn loss(self) -> Option<f64> {
        (self.weight > 0.0).then(|| self.losses / self.weight)
    }

    /// The error rate, or for the squared loss the RMSE, unless there are no rows.
    pub fn error(self) -> Option<f64> {
        self.loss().map(|loss| match self.kind {
            Loss::Logistic => self.mistakes / self.weight,
            Loss::Squared => (2.0 * loss).sqrt(),
        })
    }

    /// The scores of the rows that came after an earlier tally of the same learner.
    pub fn since(self, earlier: Self) -> Self {
        Self {
            kind: self.kind,
            rows: self.rows.saturating_sub(earlier.rows),
            weight: self.weight - earlier.weight,
            losses: self.losses - earlier.losses,
            mistakes: self.mistakes - earlier.mistakes,
        }
    }
}
