//! Every key of a config, with its type and range. The doc comments reach users through the schema.
//!
//! A key whose default depends on other keys is an `Option`, which `resolve.rs` fills in.

use std::collections::BTreeMap;
use std::path::PathBuf;

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::Objective;
use crate::arrival::Arrivals;
use crate::data::{ColumnName, Label, Scale};
use crate::results::Check;

pub(super) const MAX_TICKS: usize = 1_000_000;
/// The most points, or gradient computations, in one tick.
pub(super) const MAX_COUNT: u64 = Arrivals::MAX_RATE as u64;

/// An experiment for `strsaga run` or `strsaga sweep`.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(title = "strsaga config")]
pub(super) struct Keys {
    /// The root of the repeats' random numbers.
    #[serde(default)]
    pub seed: u64,
    /// Chooses the held-out rows and the pilot streams, which all repeats share.
    #[serde(default)]
    pub split_seed: u64,
    /// Independent streams. The default is 5.
    #[schemars(range(min = 1, max = 10_000))]
    pub repeats: Option<usize>,
    #[serde(default)]
    pub data: Data,
    #[serde(default)]
    pub model: Model,
    #[serde(default)]
    pub arrivals: Stream,
    #[serde(default)]
    pub budget: Budget,
    #[serde(default)]
    pub optimum: Optimum,
    /// A table for each curve, under any label. Without any, the paper's four run.
    #[serde(default)]
    #[schemars(with = "BTreeMap<String, Algorithm>")]
    pub algorithms: IndexMap<String, Algorithm>,
    /// Lists of values for other keys, such as "budget.ratio" = [1, 5]. Read by `strsaga sweep`.
    /// Each [[sweep.case]] sets several keys together, such as a data set and its loss.
    #[serde(default, skip_serializing, rename = "sweep")]
    _sweep: BTreeMap<String, serde_json::Value>,
    /// Bounds on scores. If one fails, the exit status is 1.
    #[serde(default, skip_serializing)]
    pub check: Vec<Check>,
    #[serde(default, skip_serializing)]
    pub slurm: Slurm,
}

/// The rows to stream.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Data {
    /// A LIBSVM file, a table or a ratings file, relative to the config; "-" is standard input.
    pub path: Option<PathBuf>,
    /// In place of `path`: a name from `strsaga data list`.
    pub name: Option<String>,
    /// The share of rows that are held out, rounded down. The default is 0.1.
    #[schemars(range(min = 0.0, max = 0.999))]
    pub test_fraction: Option<f64>,
    /// In place of `test_fraction`: a file of test rows.
    pub test_path: Option<PathBuf>,
    /// Whether each repeat shuffles the rows. The default is true, unless they are in time order.
    pub shuffle: Option<bool>,
    /// For linear models. The default is "standard" for a table, and otherwise "none".
    pub scale: Option<Scale>,
    /// For the logistic loss: the labels that become +1. The default is the larger of two.
    #[schemars(length(min = 1))]
    pub positive: Option<Vec<Label>>,
    /// A table's column of labels, by name or by number from 1. The default is the last.
    pub label: Option<ColumnName>,
    /// Columns of a table that are not used.
    pub ignore: Option<Vec<ColumnName>>,
    /// Columns whose numbers are categories. A column of text is so by itself.
    pub categorical: Option<Vec<ColumnName>>,
    /// The column that says how many times each row counts.
    pub weight: Option<ColumnName>,
    /// The column of times. It is no feature; it sorts the rows and turns shuffling off.
    pub time: Option<ColumnName>,
}

/// What is fitted.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Model {
    #[serde(default)]
    pub loss: Objective,
    /// μ, the weight of the penalty (μ/2)‖w‖². The default is 1e-4, or 0.1 for factorization.
    #[schemars(range(min = 1e-15, max = 1e6))]
    pub l2: Option<f64>,
    /// For linear models: whether to append a constant feature. The default is true.
    pub intercept: Option<bool>,
    /// For factorization. The default is 10.
    #[schemars(range(min = 1, max = 1000))]
    pub rank: Option<usize>,
}

/// When the rows arrive.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Stream {
    #[serde(default)]
    pub kind: ArrivalKind,
    /// Time steps. The default is 100.
    #[schemars(range(min = 1, max = MAX_TICKS))]
    pub ticks: Option<usize>,
    /// λ, the mean number of points in a tick. The default is training rows / ticks.
    #[schemars(range(min = 1e-6, max = Arrivals::MAX_RATE))]
    pub rate: Option<f64>,
    /// For skewed arrivals: a burst's size over λ. The default is 8.
    #[schemars(range(min = 1.0, max = 1e6))]
    pub skew: Option<f64>,
    /// For bounded arrivals: the largest count over λ. The default is 2.
    #[schemars(range(min = 1.0, max = 1e6))]
    pub max_ratio: Option<f64>,
    /// For a trace: a file with one count a line.
    pub path: Option<PathBuf>,
    /// For a trace, in place of `path`: the counts themselves.
    #[schemars(length(min = 1, max = MAX_TICKS), inner(range(max = MAX_COUNT)))]
    pub counts: Option<Vec<u64>>,
    /// For timestamps, in place of `ticks`: a tick's length, such as "1d" or "6h", or a number in
    /// the time column's own unit.
    pub tick: Option<TickLength>,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(untagged)]
pub(super) enum TickLength {
    Number(f64),
    Text(String),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub(super) enum ArrivalKind {
    /// λ points in every tick.
    Constant,
    /// Poisson(λ).
    Poisson,
    /// A burst of `skew`·λ points, or none.
    #[default]
    Skewed,
    /// Any count up to `max_ratio`·λ.
    Bounded,
    /// Geometric, with mean λ.
    Geometric,
    /// Recorded counts.
    Trace,
    /// The data's own bursts, from its `data.time`.
    Timestamps,
}

/// How much each algorithm may compute.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Budget {
    /// ρ/λ. The default is 1.
    #[schemars(range(min = 1e-6, max = 1e6))]
    pub ratio: Option<f64>,
    /// In place of `ratio`: ρ, the gradient computations in a tick.
    #[schemars(range(min = 1, max = MAX_COUNT))]
    pub rho: Option<u64>,
    /// What ρ counts. The default is "gradients".
    pub unit: Option<Unit>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub(super) enum Unit {
    /// Gradient computations, whatever they cost.
    Gradients,
    /// The time of one step of SGD.
    Time,
}

/// The minimum that suboptimality is measured against.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Optimum {
    /// How close the solver must get. The default is 1e-10, or 1e-4 for factorization.
    #[schemars(range(min = 1e-15, max = 1.0))]
    pub tolerance: Option<f64>,
}

/// One curve of the comparison.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[schemars(deny_unknown_fields)]
pub(super) struct Algorithm {
    /// The default is the table's label.
    pub kind: Option<String>,
    /// Its name in figures and tables.
    pub title: Option<String>,
    /// The most rows in its sample; older ones retire. The default is all.
    #[schemars(range(min = 1, max = MAX_COUNT))]
    pub window: Option<usize>,
    /// For a budget of time: its gradient's time over SGD's. The default is to measure that.
    #[schemars(range(min = 1e-3, max = 1e9))]
    pub cost: Option<f64>,
    /// The settings that its kind declares, which `kinds.rs` adds to the schema.
    #[serde(flatten)]
    #[schemars(skip)]
    pub settings: IndexMap<String, toml::Value>,
}

/// How `strsaga sweep --slurm` submits its jobs. What is not given is left to the cluster.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Slurm {
    /// sbatch's `--partition`.
    pub partition: Option<String>,
    /// sbatch's `--account`.
    pub account: Option<String>,
    /// sbatch's `--time` for each task, such as "30" (minutes) or "2:00:00".
    pub time: Option<String>,
    /// sbatch's `--mem` for each task, such as "4G".
    pub memory: Option<String>,
    /// Threads in each task. The default is 1.
    #[schemars(range(min = 1, max = 4096))]
    pub cpus: Option<usize>,
    /// The default is 8; more are taken if the cluster's MaxArraySize requires it.
    #[schemars(range(min = 1, max = 100_000))]
    pub cells_per_task: Option<usize>,
    /// The most tasks that run at once.
    #[schemars(range(min = 1, max = 100_000))]
    pub throttle: Option<usize>,
    /// Further arguments for sbatch, such as ["--qos=long"].
    #[serde(default)]
    pub args: Vec<String>,
}

impl Slurm {
    /// The threads in each task.
    pub fn threads(&self) -> usize {
        self.cpus.unwrap_or(1)
    }
}
