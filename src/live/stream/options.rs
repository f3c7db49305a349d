//! What one run of the trainer is asked to do, beside the settings that its model keeps.

use std::num::NonZero;
use std::path::PathBuf;
use std::time::Duration;

use super::Inputs;

/// What to do about a model that exists.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Start {
    /// Refuse it.
    New,
    /// Replace it, and its logs.
    Overwrite,
    /// Go on from it, after the rows that the last run read if the inputs are files that have them.
    Resume,
    /// Go on from it, after the rows that the last run read, which even a pipe must begin with.
    Replay,
}

/// The inputs and outputs of a [`Training`](super::Training), and its pace.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct TrainingOptions {
    /// Where the rows come from.
    pub inputs: Inputs,
    /// The model file, which is also the checkpoint.
    pub model: PathBuf,
    /// What to do if it exists.
    pub start: Start,
    /// The time between checkpoints.
    pub save_every: Duration,
    /// Whether a bad line is counted and passed over. If not, it ends the run.
    pub skips_bad_lines: bool,
    /// A CSV file for the progress.
    pub progress: Option<PathBuf>,
    /// The rows between its lines, unless the clock ticks.
    pub progress_every: NonZero<u64>,
    /// A file for each row's prediction, as made before it is learnt.
    pub predictions: Option<PathBuf>,
    /// The length of a tick, for ticks by the clock and not by rows.
    pub tick: Option<Duration>,
    /// ρ, the most gradient computations in such a tick.
    pub tick_budget: Option<NonZero<u64>>,
}

impl TrainingOptions {
    /// For a new model, with no logs, that is saved every minute.
    pub fn new(inputs: Inputs, model: impl Into<PathBuf>) -> Self {
        Self {
            inputs,
            model: model.into(),
            start: Start::New,
            save_every: Duration::from_secs(60),
            skips_bad_lines: false,
            progress: None,
            progress_every: NonZero::new(1000).expect("it is not 0"),
            predictions: None,
            tick: None,
            tick_budget: None,
        }
    }
}
