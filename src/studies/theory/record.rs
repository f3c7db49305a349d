//! The stored form of the measurements: `theory.json` and the rows of three tables.

use serde::{Deserialize, Serialize};

use crate::data::Description;
use crate::results::{AlgorithmRecord, Program, Reference, Setting};

/// How much is measured.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Settings {
    /// The samples of each size that estimate H(n).
    pub samples: usize,
    /// The smallest n in the fit; by default 1/32 of the training rows.
    pub fit_from: Option<usize>,
    /// The arrival sequences of each process.
    pub sequences: usize,
    /// Their length in ticks.
    pub horizon: usize,
    /// The sample-competitive ratio that i* refers to.
    pub level: f64,
}

impl Default for Settings {
    fn default() -> Self {
        Self { samples: 20, fit_from: None, sequences: 4000, horizon: 500, level: 0.8 }
    }
}

/// Everything that was measured on one problem.
#[derive(Clone, Debug, PartialEq)]
pub struct Theory {
    /// `theory.json`.
    pub record: TheoryRecord,
    /// `statistical-error.csv`, in rising order of size.
    pub errors: Vec<ErrorRow>,
    /// `competitiveness.csv`, by algorithm and then time.
    pub risks: Vec<RiskRow>,
    /// `sample-ratio.csv`, by process and then time.
    pub ratios: Vec<RatioRow>,
}

/// How the measurements were made, and what they come to.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TheoryRecord {
    /// The code that made them.
    #[serde(flatten)]
    pub program: Program,
    /// The config with its defaults filled in.
    pub config: serde_json::Value,
    /// How much was measured.
    pub settings: Settings,
    /// The population's hash and shape.
    pub data: Description,
    /// What the config came to on this data.
    pub setting: Setting,
    /// The quality of all optima: the population's, the samples' and the prefixes'.
    pub reference: Reference,
    /// The power law of H(n).
    pub fit: Fit,
    /// The algorithms in the config's order.
    pub algorithms: Vec<Competitor>,
    /// i* for each arrival process.
    pub settling: Vec<Settling>,
    /// The lengths of the three tables.
    pub rows: [usize; 3],
}

/// H(n) ≈ κ·n^−α, by least squares on the logarithms.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Fit {
    /// κ.
    pub kappa: f64,
    /// α.
    pub alpha: f64,
    /// The standard error of α from the finite number of samples. It ignores any misfit.
    pub alpha_error: f64,
    /// The smallest n that was used.
    pub from: usize,
    /// The largest.
    pub to: usize,
    /// The largest factor between the law and a measurement in that range.
    pub misfit: f64,
}

impl Fit {
    /// The law's H(n).
    pub fn at(&self, size: usize) -> f64 {
        self.kappa * (size as f64).powf(-self.alpha)
    }
}

/// One algorithm's constants over the second half of the ticks; none if it diverged.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Competitor {
    /// Its label, kind and step size.
    #[serde(flatten)]
    pub algorithm: AlgorithmRecord,
    /// The mean of [`RiskRow::c`].
    pub late_c: Option<f64>,
    /// Its largest value.
    pub largest_late_c: Option<f64>,
    /// The mean of [`RiskRow::lemma`].
    pub late_lemma: Option<f64>,
}

/// When one arrival process becomes sample-competitive.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Settling {
    /// Its name in the `arrivals` column.
    pub arrivals: String,
    /// i*: the last tick at which [`RatioRow::p01`] is below the level, or 0 if there is none.
    /// None if that is the horizon itself.
    pub after: Option<usize>,
}

/// The statistical error at one sample size.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct ErrorRow {
    /// n.
    pub size: usize,
    /// H(n): the mean excess population risk of a sample's minimiser.
    pub error: f64,
    /// The standard error of that mean.
    pub standard_error: f64,
}

/// One algorithm at one tick, over the repeats in which its denominator is defined.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RiskRow {
    /// The algorithm's label.
    pub algorithm: String,
    /// The tick i, from 1.
    pub time: usize,
    /// The mean of suboptimality on S_i over H(t^D).
    pub c: Option<f64>,
    /// Its 10th percentile.
    pub c_p10: Option<f64>,
    /// Its 90th.
    pub c_p90: Option<f64>,
    /// For STRSAGA, the mean of suboptimality on T over H(|T|).
    pub lemma: Option<f64>,
    /// Its 10th percentile.
    pub lemma_p10: Option<f64>,
    /// Its 90th.
    pub lemma_p90: Option<f64>,
}

/// |T| / t^D at one tick, over the sequences in which t^D is not 0.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RatioRow {
    /// The process.
    pub arrivals: String,
    /// The tick i, from 1.
    pub time: usize,
    /// The 1st percentile.
    pub p01: Option<f64>,
    /// The 10th.
    pub p10: Option<f64>,
    /// The 50th.
    pub median: Option<f64>,
}
