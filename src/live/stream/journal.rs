//! What a trainer writes beside its model as it goes: its progress, and its predictions.

use super::answers::Answers;
use super::batch::{Batch, Head};
use super::log::{Log, ProgressLog};
use super::{Inputs, StreamError};
use crate::live::Learner;

pub(super) struct Journal {
    progress: Option<ProgressLog>,
    predictions: Option<Log>,
    answers: Answers,
    /// The bytes of predictions up to the last row, which leaves out the bad lines after it.
    answered: u64,
}

impl Journal {
    pub fn new(
        progress: Option<Log>,
        predictions: Option<Log>,
        learner: &Learner,
        inputs: &Inputs,
    ) -> Self {
        Self {
            progress: progress.map(|log| ProgressLog::new(log, learner.status())),
            answered: predictions.as_ref().map_or(0, |log| log.length),
            predictions,
            answers: Answers::new(inputs),
        }
    }

    pub fn has_progress(&self) -> bool {
        self.progress.is_some()
    }

    /// Adds a line of progress, unless nothing has changed.
    pub fn record(&mut self, learner: &Learner, skipped: u64) -> Result<(), StreamError> {
        self.progress.as_mut().map_or(Ok(()), |log| log.record(learner.status(), skipped))
    }

    /// Adds the predictions of the learner's latest run of rows, which began with these.
    pub fn answer(&mut self, batch: &Batch, heads: &[Head], learner: &Learner) {
        let Some(log) = &self.predictions else { return };
        for (head, &score) in heads.iter().zip(&learner.scores) {
            self.answers.add(batch.name(head), &learner.labels, score);
        }
        self.answered = log.length + self.answers.text.len() as u64;
    }

    /// Holds the place of a bad line among the predictions.
    pub fn leave_gap(&mut self, learner: &Learner) {
        if self.predictions.is_some() {
            self.answers.add_gap(&learner.labels);
        }
    }

    pub fn flush(&mut self) -> Result<(), StreamError> {
        let written = self.predictions.as_mut().map_or(Ok(()), |log| log.write(&self.answers.text));
        self.answers.text.clear();
        written
    }

    /// Notes in the learner how far its predictions go, and tells whether that is news.
    pub fn mark(&self, learner: &mut Learner) -> bool {
        let Some(name) = self.predictions.as_ref().and_then(Log::name_hash) else { return false };
        learner.place.predictions.replace((name, self.answered)) != Some((name, self.answered))
    }

    /// Empties the files of a run that leaves no model, so that they do not block the next.
    pub fn take_back(&mut self) {
        let progress = self.progress.as_mut().map(|it| &mut it.log);
        progress.into_iter().chain(&mut self.predictions).for_each(Log::take_back);
    }
}
