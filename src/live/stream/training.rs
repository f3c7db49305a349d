//! Sets up one run of the trainer: its outputs, its lock, and the learner that it goes on from.

use std::path::PathBuf;

use indicatif::HumanCount;

use super::journal::Journal;
use super::log::{self, Log};
use super::options::{Start, TrainingOptions};
use super::report::Reporter;
use super::session::Session;
use super::{Report, StreamError};
use crate::data::{Columns, Encoding, Role};
use crate::live::{Learner, Settings};
use crate::output::{Lock, Output, Outputs};

/// A run of the trainer that is ready to start, and holds the lock on its model.
#[derive(Debug)]
pub struct Training {
    options: TrainingOptions,
    model: Output,
    progress: Option<Output>,
    predictions: Option<Output>,
    lock: Lock,
    saved: Option<Learner>,
}

impl Training {
    /// Checks the inputs and the outputs, and loads the model that is to be resumed.
    pub fn open(options: TrainingOptions) -> Result<Self, StreamError> {
        options.inputs.check()?;
        let mut outputs = Outputs::beside(&options.inputs.paths);
        let model = outputs.file(&options.model)?;
        let mut claim =
            |path: &Option<PathBuf>| path.as_ref().map(|it| outputs.stream(it)).transpose();
        let (progress, predictions) = (claim(&options.progress)?, claim(&options.predictions)?);
        let lock = model.lock()?;
        let saved = match options.start {
            _ if !model.has_content() => None,
            Start::New => return Err(StreamError::ModelExists(options.model)),
            Start::Overwrite => None,
            Start::Resume | Start::Replay => Some(Learner::load(&options.model)?),
        };
        if let Some(table) = saved.as_ref().and_then(|learner| learner.table.as_ref()) {
            check_columns(&options.inputs.columns, table.encoding())?;
        }
        Ok(Self { options, model, progress, predictions, lock, saved })
    }

    /// The settings of the model that is resumed, if one is.
    pub fn saved_settings(&self) -> Option<&Settings> {
        self.saved.as_ref().map(Learner::settings)
    }

    /// Trains until the input ends, something fails, or `stop` is true. Whichever it is, what has
    /// been learnt is then saved.
    pub fn run(
        mut self,
        settings: Settings,
        stop: fn() -> bool,
        listener: &mut dyn FnMut(Report),
    ) -> Result<(), StreamError> {
        let skips_bad_lines = self.options.skips_bad_lines;
        let mut reporter = Reporter { listener, skips_bad_lines, skipped: 0 };
        let (is_resumed, model) = (self.saved.is_some(), self.options.model.display());
        let mut is_changed = false;
        let learner = match self.saved.take() {
            Some(mut learner) => {
                let before = learner.settings().clone();
                learner.change(settings)?;
                is_changed = *learner.settings() != before;
                let rows = HumanCount(learner.status().tally.rows());
                reporter.note(format_args!("Resuming {model} after {rows} rows."));
                learner
            }
            None => Learner::new(settings)?,
        };
        if !is_resumed && matches!(self.options.start, Start::Resume | Start::Replay) {
            reporter
                .note(format_args!("There is no model in {model} yet, so this run starts one."));
        }
        if !self.lock.is_enforced() {
            reporter.warn("this file system has no locks, so nothing keeps a second trainer out");
        }
        let resumed = is_resumed.then_some(&learner);
        let progress =
            self.progress.clone().map(|it| self.progress_log(it, resumed)).transpose()?;
        let answers =
            self.predictions.clone().map(|it| self.answer_log(it, resumed)).transpose()?;
        let files = (self.model, Journal::new(progress, answers, &learner, &self.options.inputs));
        Session::new(&self.options, learner, is_changed, files, stop, reporter).run()
    }

    /// Whether the last run may have begun the logs, and been killed before its first checkpoint.
    fn restarts(&self) -> bool {
        self.lock.was_abandoned() && self.options.start != Start::New
    }

    fn progress_log(&self, output: Output, resumed: Option<&Learner>) -> Result<Log, StreamError> {
        let up_to = |rows| log::progress_up_to(output.path()?, rows);
        let kept = match resumed {
            _ if self.options.start == Start::Overwrite => Some(0),
            Some(learner) => up_to(learner.status().tally.rows()),
            None => self.restarts().then(|| up_to(0)).flatten(),
        };
        Log::new(output, kept)
    }

    fn answer_log(&self, output: Output, resumed: Option<&Learner>) -> Result<Log, StreamError> {
        let is_ours = || output.path().is_some_and(log::has_predictions);
        let length = output.path().and_then(|path| path.metadata().ok()).map_or(0, |it| it.len());
        let kept = match resumed.map(|learner| learner.place.predictions) {
            _ if self.options.start == Start::Overwrite => Some(0),
            Some(Some((name, kept))) if Some(name) == log::name_hash(&output) && is_ours() => {
                Some(kept.min(length))
            }
            None if self.restarts() && is_ours() => Some(0),
            _ => None,
        };
        Log::new(output, kept)
    }
}

/// A column may be chosen again for what it is, but not for anything else.
fn check_columns(columns: &Columns, encoding: &Encoding) -> Result<(), StreamError> {
    let Some(((column, chosen), saved)) = encoding.contradiction(columns) else { return Ok(()) };
    let given = match chosen {
        Role::Label => "the label",
        Role::Weight => "the weight",
        Role::Time => "the time",
        Role::Ignored => "ignored",
        _ => "categories",
    };
    let (column, saved) = (column.to_string(), format!("{saved:?}").to_lowercase());
    Err(StreamError::OtherColumns { column, saved, given })
}
