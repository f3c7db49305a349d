//! The content of `run.json`.

use std::collections::BTreeMap;

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use super::Program;
use crate::Objective;
use crate::algorithm::{Ability, Choice, Kind};
use crate::data::Description;

/// How a run was made.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RunRecord {
    /// The code that made it.
    #[serde(flatten)]
    pub program: Program,
    /// The config with its defaults filled in.
    pub config: serde_json::Value,
    /// The data's hash and shape.
    pub data: Description,
    /// What the config came to on this data.
    pub setting: Setting,
    /// The algorithms in the config's order, with the settings that they used.
    pub algorithms: Vec<AlgorithmRecord>,
    /// What suboptimality is measured against.
    pub reference: Reference,
    /// Wall time of each phase.
    pub seconds: IndexMap<String, f64>,
}

/// The numbers that describe a run in titles and tables.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Setting {
    /// What is fitted.
    pub loss: Objective,
    /// μ.
    pub l2: f64,
    /// The arrival process in words, such as "skewed arrivals (M = 8λ)".
    pub arrivals: String,
    /// λ.
    pub rate: f64,
    /// ρ.
    pub budget: u64,
    /// Whether ρ counts SGD steps' worth of time, and not gradients.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub timed: bool,
    /// Time steps in each repeat.
    pub ticks: usize,
    /// The number of streams.
    pub repeats: usize,
    /// Rows available to each stream.
    pub training_rows: usize,
    /// Rows that test loss is measured on.
    pub test_rows: usize,
    /// The order in which the rows arrive.
    #[serde(default)]
    pub order: Order,
    /// In a fixed order: the first rows, which tuning and scaling see and no score counts.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub unscored_rows: Option<usize>,
    /// The scores of a predictor that knows only the mean label, by the measures' names.
    #[serde(default)]
    pub constant: IndexMap<String, f64>,
    /// For ratings: the share of the test rows whose user or item never arrived.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub unseen_share: Option<f64>,
    /// Where the streams differ from what the config asked for, in sentences.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<String>,
}

/// The order in which rows arrive.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Order {
    /// A new random order in each repeat.
    #[default]
    Shuffled,
    /// As they stand in the file.
    File,
    /// By the time column.
    Time,
}

impl Order {
    /// Such as "in time order".
    pub fn title(self) -> &'static str {
        match self {
            Self::Shuffled => "shuffled",
            Self::File => "in file order",
            Self::Time => "in time order",
        }
    }
}

/// One algorithm of a run.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct AlgorithmRecord {
    /// Its name in the `algorithm` column.
    pub label: String,
    /// Which algorithm it is. Format 1 has none for a user's own.
    pub kind: Option<String>,
    /// Its name in figures and tables, if that is not its built-in kind's.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub title: Option<String>,
    /// η, if it has one.
    pub step_size: Option<f64>,
    /// Whether η came from the search.
    pub tuned: bool,
    /// The other settings that the search chose.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub chosen: BTreeMap<String, Choice>,
    /// Whether it grows a sample T, so that |T| / t^D says something about it.
    #[serde(default)]
    pub grows_sample: Option<bool>,
    /// With a budget of time: c, the time of its gradient over that of SGD's.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cost: Option<f64>,
    /// The measured time of one gradient computation, with all that the algorithm does beside it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub nanoseconds_per_gradient: Option<f64>,
}

impl AlgorithmRecord {
    /// Its name in figures and tables.
    pub fn display_name(&self) -> String {
        match (&self.title, self.built_in()) {
            (Some(title), _) => title.clone(),
            (None, Some(kind)) if self.is(&self.label) => kind.title().into(),
            (None, Some(kind)) => format!("{} ({})", kind.title(), self.label),
            (None, None) => self.label.clone(),
        }
    }

    pub(crate) fn is(&self, kind: &str) -> bool {
        self.kind.as_deref() == Some(kind)
    }

    pub(crate) fn built_in(&self) -> Option<Kind> {
        Kind::named(self.kind.as_ref()?)
    }

    pub(crate) fn grows_a_sample(&self) -> bool {
        let by_kind = || self.built_in().is_some_and(|kind| kind.can(Ability::GrowSample));
        self.grows_sample.unwrap_or_else(by_kind)
    }
}

/// One combination of settings that tuning tried: a row of `tuning.csv`.
#[derive(Clone, Debug, PartialEq)]
pub struct Candidate {
    /// The algorithm's label.
    pub algorithm: String,
    /// The value of each setting that was tuned.
    pub settings: BTreeMap<String, Choice>,
    /// The lead measure on the pilot streams; infinite if it diverged. It is an estimate for a
    /// candidate that was dropped early.
    pub score: f64,
    /// How many of those streams it ran on, if that was recorded.
    pub pilots: Option<usize>,
    /// Whether the run used it.
    pub chosen: bool,
}

/// The quality of the optima.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Reference {
    /// Whether every optimum is proved to lie within `tolerance` of the true minimum.
    /// Never so for factorization.
    pub certified: bool,
    /// The config's `optimum.tolerance`.
    pub tolerance: f64,
    /// The weakest certificate of any prefix; none for factorization.
    pub largest_gap: Option<f64>,
}
