//! What is compared, and why it may not be.

use serde_json::Value;

use crate::data::Description;
use crate::results::{Results, Scoreboard};

/// A run, or one cell of a sweep.
#[derive(Clone, Debug)]
pub struct Side {
    /// The cell's values; empty for a run.
    pub(crate) name: String,
    /// What it has in common with the same cell of another sweep.
    pub(crate) key: String,
    pub(super) config: Value,
    pub(super) data: Description,
    pub(super) board: Scoreboard,
}

impl From<&Results> for Side {
    fn from(results: &Results) -> Self {
        let (config, data) = (results.record.config.clone(), results.record.data.clone());
        Self { name: String::new(), key: String::new(), config, data, board: results.scoreboard() }
    }
}

/// Why two results cannot be compared.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct Incomparable(pub(super) String);
