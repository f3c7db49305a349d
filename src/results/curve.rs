//! One algorithm at one tick: a row of `curves.csv`.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::model::Scores;

/// One algorithm at the end of one tick of one repeat.
///
/// The measurements are empty before any point has arrived and once the algorithm has diverged.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
pub struct CurveRow {
    /// Counts from 0.
    pub repeat: usize,
    /// The tick i, which counts from 1.
    pub time: usize,
    /// The algorithm's label.
    pub algorithm: Arc<str>,
    /// |S_i|.
    pub arrived: usize,
    /// |T|, t^D, or the distinct points used.
    pub sample_size: usize,
    /// Gradient computations behind this model.
    pub gradients: u64,
    /// The objective on S_i.
    pub risk: Option<f64>,
    /// Its minimum, from an independent solver.
    pub optimum: Option<f64>,
    /// A bound on how far `optimum` lies from the true minimum; none for factorization.
    pub optimum_gap: Option<f64>,
    /// `risk` − `optimum`, which can be negative.
    pub suboptimality: Option<f64>,
    /// Whether the numbers can be taken at face value.
    pub status: Status,
    /// The total weight of the rows that this tick brought.
    #[serde(default)]
    pub next_weight: f64,
    /// The model's scores on the test rows.
    #[serde(skip)]
    pub test: Scores,
    /// The scores of the model as it stood before this tick, on the rows that the tick brought.
    #[serde(skip)]
    pub next: Scores,
}

/// The state of one row.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Status {
    /// Measured against a certified optimum, or nothing has arrived yet.
    #[default]
    Ok,
    /// Measured against an optimum that has no certificate within the tolerance.
    Uncertified,
    /// The algorithm blew up at this tick or earlier.
    Diverged,
}

impl CurveRow {
    /// The sample-competitive ratio |T| / t^D at a budget of ρ, unless t^D is 0.
    pub fn sample_ratio(&self, budget: u64) -> Option<f64> {
        let offline = offline_sample_size(self.arrived, budget, self.time);
        (offline > 0).then(|| self.sample_size as f64 / offline as f64)
    }
}

/// t^D: the sample that DynaSAGA(ρ) reaches by a time (from 1), given |S_i| and ρ.
pub(crate) fn offline_sample_size(arrived: usize, budget: u64, time: usize) -> usize {
    (arrived as u64).min(budget * time as u64 / 2) as usize
}
