//! The stored form of a run: the rows of `curves.csv` and the content of `run.json`.

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use crate::algorithm::{Ability, Kind};
use crate::data::Description;

/// The version of the results folder's format.
pub const FORMAT_VERSION: u32 = 1;

/// One finished run.
#[derive(Clone, Debug, PartialEq)]
pub struct Results {
    /// `run.json`.
    pub record: RunRecord,
    /// `curves.csv`: complete, and ordered by repeat, then time, then algorithm.
    pub curves: Vec<CurveRow>,
}

impl Results {
    /// The row of a repeat (from 0), a time (from 1) and an index into `record.algorithms`.
    pub fn row(&self, repeat: usize, time: usize, algorithm: usize) -> &CurveRow {
        let tick = repeat * self.record.setting.ticks + time - 1;
        &self.curves[tick * self.record.algorithms.len() + algorithm]
    }
}

/// How a run was made.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RunRecord {
    /// [`FORMAT_VERSION`] when it was written.
    pub format_version: u32,
    /// The version of strsaga that wrote it.
    pub program_version: String,
    /// The config with its defaults filled in.
    pub config: serde_json::Value,
    /// The data's hash and shape.
    pub data: Description,
    /// What the config came to on this data.
    pub setting: Setting,
    /// The algorithms in the config's order, with the step sizes that they used.
    pub algorithms: Vec<AlgorithmRecord>,
    /// What suboptimality is measured against.
    pub reference: Reference,
    /// Wall time of each phase.
    pub seconds: IndexMap<String, f64>,
}

/// The numbers that describe a run in titles and tables.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Setting {
    /// "logistic", "squared" or "factorization".
    pub loss: String,
    /// μ.
    pub l2: f64,
    /// The arrival process in words, such as "skewed arrivals (M = 8λ)".
    pub arrivals: String,
    /// λ.
    pub rate: f64,
    /// ρ.
    pub budget: u64,
    /// Time steps in each repeat.
    pub ticks: usize,
    /// Independent streams.
    pub repeats: usize,
    /// Rows available to each stream.
    pub training_rows: usize,
    /// Rows that test loss is measured on.
    pub test_rows: usize,
}

/// One algorithm of a run.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct AlgorithmRecord {
    /// Its name in the `algorithm` column.
    pub label: String,
    /// Which algorithm it is; none for one that a library user supplied.
    pub kind: Option<String>,
    /// η.
    pub step_size: f64,
    /// Whether η came from the search.
    pub tuned: bool,
}

impl AlgorithmRecord {
    pub(crate) fn is(&self, kind: &str) -> bool {
        self.kind.as_deref() == Some(kind)
    }

    pub(crate) fn built_in(&self) -> Option<Kind> {
        Kind::named(self.kind.as_ref()?)
    }

    pub(crate) fn grows_a_sample(&self) -> bool {
        self.built_in().is_some_and(|kind| kind.can(Ability::GrowSample))
    }
}

/// The quality of the optima.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Reference {
    /// Whether every optimum is proved to lie within `tolerance` of the true minimum.
    /// Never so for factorization.
    pub certified: bool,
    /// The config's `optimum.tolerance`.
    pub tolerance: f64,
    /// The weakest certificate of any prefix; none for factorization.
    pub largest_gap: Option<f64>,
}

/// One algorithm at the end of one tick of one repeat.
///
/// The measurements are empty before any point has arrived and once the algorithm has diverged.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CurveRow {
    /// Counts from 0.
    pub repeat: usize,
    /// The tick i, which counts from 1.
    pub time: usize,
    /// The algorithm's label.
    pub algorithm: std::sync::Arc<str>,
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
    /// A bound on how far `optimum` lies above the true minimum; none for factorization.
    pub optimum_gap: Option<f64>,
    /// `risk` − `optimum`, which can be negative.
    pub suboptimality: Option<f64>,
    /// Mean loss on the test rows, without the penalty.
    pub test_loss: Option<f64>,
    /// The share misclassified for the logistic loss, and otherwise the root mean squared error.
    pub test_error: Option<f64>,
    /// Whether the numbers can be taken at face value.
    pub status: Status,
}

/// The state of one row.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Status {
    /// Measured against a certified optimum, or nothing has arrived yet.
    Ok,
    /// Measured against an optimum that has no certificate within the tolerance.
    Uncertified,
    /// The algorithm blew up at this tick or earlier.
    Diverged,
}
