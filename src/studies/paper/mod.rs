//! The paper's experiments: sweeps and theory studies of the configs in `configs/paper/`.

mod claims;
mod execute;
mod programme;
mod stored;

use serde::{Deserialize, Serialize};

pub use claims::{Claim, RIVALS, SAMPLINGS};
pub use execute::{Event, PaperError, run};
pub use programme::{SUBJECTS, Subject};
pub(crate) use stored::runs_folder;

use crate::results::{Program, Results};
use crate::sweep;

/// The sweeps of every data set that was at hand.
#[derive(Clone, Debug)]
pub struct Paper {
    /// `paper.json`.
    pub record: PaperRecord,
    /// One for each of `record.ran`.
    pub parts: Vec<Part>,
}

/// What was run.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PaperRecord {
    /// The code that ran it.
    #[serde(flatten)]
    pub program: Program,
    /// What replaced the configs' numbers of repeats, if anything.
    pub repeats: Option<usize>,
    /// The [`Subject`]s that ran, by name.
    pub ran: Vec<String>,
    /// Those that were asked for and could not be had.
    pub not_available: Vec<String>,
}

/// One data set's sweeps.
#[derive(Clone, Debug)]
pub struct Part {
    /// The data set's name in figures and tables.
    pub title: String,
    /// Arrivals, budgets and step sizes.
    pub time: sweep::Table,
    /// The cells of `time`, with their curves.
    pub runs: Vec<Run>,
    /// M/λ, at two budgets.
    pub skew: sweep::Table,
    /// ρ/λ.
    pub budget: sweep::Table,
}

/// One cell of a [`Part`]'s time study.
#[derive(Clone, Debug)]
pub struct Run {
    /// "skewed" or "poisson".
    pub arrivals: String,
    /// ρ/λ, as the config has it.
    pub ratio: String,
    /// Whether each algorithm has its own tuned step, and not the authors' shared one.
    pub tuned: bool,
    /// Its curves.
    pub results: Results,
}

/// A cell's value for a swept key.
fn swept(table: &sweep::Table, cell: &sweep::Cell, key: &str) -> String {
    table.values(cell).filter(|&(swept, _)| swept == key).map(|(_, value)| value).collect()
}
