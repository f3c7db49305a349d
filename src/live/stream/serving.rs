//! Predicts the rows of files and pipes with a trained model, or scores it on them.

use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use same_file::Handle;

use super::answers::Answers;
use super::batch::Batch;
use super::feed::{Event, Feed};
use super::log::Log;
use super::report::Reporter;
use super::source::{Reading, Source};
use super::{Inputs, Report, StreamError};
use crate::data::LabelMap;
use crate::live::numbering::Numbering;
use crate::live::{Predictor, Tally};
use crate::model::auc;
use crate::output::Outputs;

/// Only the first rows can show for certain that the ids are shifted. A server outlives odd ones.
const JUDGED_ROWS: u64 = 10_000;

/// A model, and the rows to put to it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Serving {
    /// Where the rows come from. Of a table's columns, only the id is chosen here.
    pub inputs: Inputs,
    /// A checkpoint, or an export as JSON.
    pub model: PathBuf,
    /// Whether a bad line is counted and passed over. If not, it ends the run.
    pub skips_bad_lines: bool,
    /// Whether the model is read again whenever its file has been replaced.
    pub follows: bool,
}

/// How well a model predicts some labelled rows.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Scores {
    /// The rows, the loss and the error.
    pub tally: Tally,
    /// The area under the ROC curve, for rows of both classes.
    pub auc: Option<f64>,
}

impl Serving {
    /// For a model that is read once, and rows that must all be good.
    pub fn new(inputs: Inputs, model: impl Into<PathBuf>) -> Self {
        Self { inputs, model: model.into(), skips_bad_lines: false, follows: false }
    }

    /// Writes a line for each row to `out` as soon as the row has arrived. `-` is standard output.
    pub fn answer(&self, out: &Path, listener: &mut dyn FnMut(Report)) -> Result<(), StreamError> {
        let output = Outputs::beside(self.inputs.paths.iter().chain([&self.model])).stream(out)?;
        let (mut log, mut answers) = (Log::new(output, None)?, Answers::new(&self.inputs));
        self.serve(false, listener, |model, batch, _| {
            answers.text.clear();
            for (head, score) in batch.heads.iter().zip(model.score_rows(batch.rows())) {
                answers.add(batch.name(head), &model.labels, score);
            }
            if batch.bad_line.is_some() && self.skips_bad_lines {
                answers.add_gap(&model.labels);
            }
            log.write(&answers.text)
        })
    }

    /// Scores the model on all the rows, which need labels.
    pub fn score(&self, listener: &mut dyn FnMut(Report)) -> Result<Scores, StreamError> {
        let (mut tally, mut classes) = (None, [Vec::new(), Vec::new()]);
        self.serve(true, listener, |model, batch, reporter| {
            let tally = tally.get_or_insert(Tally::new(model.loss()));
            let mut labels = model.labels.clone();
            // The saved weights already rise with the positive label.
            let sign = labels.sign();
            let rows = batch.heads.iter().zip(model.score_rows(batch.rows()));
            for (head, score) in rows.filter(|(head, _)| head.weight > 0.0) {
                match labels.target(batch.label(head)) {
                    Ok(target) => {
                        let target = sign * target;
                        tally.add(score, target, head.weight);
                        if labels != LabelMap::Values {
                            classes[usize::from(target < 0.0)].push((score, head.weight));
                        }
                    }
                    Err(problem) => {
                        let (file, line) = (self.inputs.name_of(batch), head.line);
                        reporter.bad_line(StreamError::BadRow {
                            file,
                            line,
                            problem: problem.into(),
                        })?;
                    }
                }
            }
            Ok(())
        })?;
        let tally = tally.filter(|tally| tally.rows() > 0);
        let tally = tally.ok_or_else(|| StreamError::NoRows(self.inputs.name()))?;
        Ok(Scores { tally, auc: auc(&classes[0], &classes[1]) })
    }

    fn serve(
        &self,
        needs_labels: bool,
        listener: &mut dyn FnMut(Report),
        mut work: impl FnMut(&Predictor, &Batch, &mut Reporter) -> Result<(), StreamError>,
    ) -> Result<(), StreamError> {
        let mut reporter = Reporter { listener, skips_bad_lines: self.skips_bad_lines, skipped: 0 };
        let mut version = self.follows.then(|| Version::of(&self.model));
        let mut model = Predictor::load(&self.model)?;
        self.inputs.check()?;
        if let Some(label) = model.only_label() {
            reporter.warn(format_args!("the model has seen only the label {label}"));
        }
        let reading = Reading {
            inputs: self.inputs.clone(),
            labels: needs_labels.then_some(model.loss()),
            known: Some(model.encoding().cloned()),
            is_for_training: false,
        };
        let feed = Feed::start(|_| Ok(Source::new(reading)), || false)?;
        let mut numbering = model.encoding().is_none().then(Numbering::default);
        loop {
            let mut batch = match feed.next(Duration::MAX)? {
                Event::Rows(batch) => batch,
                Event::Report(report) => {
                    reporter.tell(report);
                    continue;
                }
                Event::Skipped(_) | Event::Silence => continue,
                Event::End => break,
            };
            if let Some(version) = &mut version {
                self.follow(&mut model, version, &mut reporter);
            }
            self.check_numbering(&model, &batch, &mut numbering, &mut reporter)?;
            work(&model, &batch, &mut reporter)?;
            batch.bad_line.take().map_or(Ok(()), |error| reporter.bad_line(error.into()))?;
            feed.give_back(batch);
        }
        if let Some(shift) = numbering.and_then(|it| model.numbering.shift_of(&it)) {
            reporter.warn(shift.describe(&self.inputs.name()));
        }
        reporter.count_bad_lines();
        Ok(())
    }

    /// Refuses ids that are shifted, or warns of those that may be, and then gives up `seen`.
    fn check_numbering(
        &self,
        model: &Predictor,
        batch: &Batch,
        seen: &mut Option<Numbering>,
        reporter: &mut Reporter,
    ) -> Result<(), StreamError> {
        let Some(numbering) = seen else { return Ok(()) };
        let is_early = numbering.rows < JUDGED_ROWS;
        batch.rows().for_each(|row| numbering.add(row));
        match model.numbering.shift_of(numbering) {
            Some(shift) if shift.is_certain && is_early => {
                return Err(StreamError::ShiftedIds(shift.describe(&self.inputs.name())));
            }
            Some(shift) if !is_early => {
                reporter.warn(shift.describe(&self.inputs.name()));
                *seen = None;
            }
            _ => {}
        }
        Ok(())
    }

    /// Keeps the model that it has if the new one cannot be used.
    fn follow(&self, model: &mut Predictor, version: &mut Version, reporter: &mut Reporter) {
        let current = Version::of(&self.model);
        if std::mem::replace(version, current) == *version {
            return;
        }
        let columns = |it: &Predictor| {
            it.encoding()
                .map(|it| Vec::from_iter(it.columns().map(|(name, role)| (name.to_owned(), role))))
        };
        match Predictor::load(&self.model) {
            Ok(new) if columns(&new) == columns(model) && new.loss() == model.loss() => {
                *model = new
            }
            Ok(_) => reporter.warn(
                "the new model has other columns or another loss, so the earlier one goes on. \
                 Start again to use it",
            ),
            Err(error) => reporter.warn(format_args!("{error}. The earlier model goes on")),
        }
    }
}

/// Tells one content of a file from the next. The open handle keeps a replaced file's identity
/// from being given to its successor.
#[derive(PartialEq)]
struct Version(Option<(Handle, SystemTime, u64)>);

impl Version {
    fn of(path: &Path) -> Self {
        let file = path.metadata().ok().filter(std::fs::Metadata::is_file);
        Self(
            file.and_then(|it| {
                Some((Handle::from_path(path).ok()?, it.modified().ok()?, it.len()))
            }),
        )
    }
}
