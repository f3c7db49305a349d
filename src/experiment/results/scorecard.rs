//! The few numbers of each algorithm that sweeps, checks and `--json` report.

use serde::Serialize;

use super::{AlgorithmRecord, Quartiles, Results};

/// One algorithm's run, as spreads over the repeats. A diverged repeat counts as infinite.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Scorecard {
    /// Its label, kind and step size.
    #[serde(flatten)]
    pub algorithm: AlgorithmRecord,
    /// The geometric mean of suboptimality over the second half of the ticks.
    pub late_suboptimality: Option<Quartiles>,
    /// Suboptimality at the last tick.
    pub final_suboptimality: Option<Quartiles>,
    /// Mean loss on the test rows at the last tick.
    pub test_loss: Option<Quartiles>,
    /// Error rate or RMSE on the test rows at the last tick.
    pub test_error: Option<Quartiles>,
    /// The mean sample-competitive ratio over the second half of the ticks.
    pub sample_ratio: Option<Quartiles>,
    /// How many repeats diverged.
    pub diverged: usize,
}

impl Results {
    /// A scorecard for each algorithm, in the config's order.
    pub fn scorecards(&self) -> Vec<Scorecard> {
        let scorecard = |(index, algorithm): (usize, &AlgorithmRecord)| {
            let score = self.score(index);
            Scorecard {
                algorithm: algorithm.clone(),
                late_suboptimality: score.late_suboptimality,
                final_suboptimality: score.last.suboptimality,
                test_loss: score.last.test_loss,
                test_error: score.last.test_error,
                sample_ratio: score.late_sample_ratio,
                diverged: score.last.diverged,
            }
        };
        self.record.algorithms.iter().enumerate().map(scorecard).collect()
    }
}
