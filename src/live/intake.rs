//! How rows enter a learner: checked, mapped to columns and targets, and scored.
//!
//! They enter in runs, so that the algorithm can fetch ahead. The model does not depend on where
//! one run ends and the next begins.

use super::engine::NO_HURRY;
use super::entries::{Example, tidy};
use super::learner::{History, Learner};
use super::{LiveError, Prediction};
use crate::data::Label;

/// A run ends after this many entries, so that it is still in the cache when it is learnt.
const RUN_ENTRIES: usize = 4096;
/// The ids of the row that is so far ahead are requested from memory.
const ROWS_AHEAD: usize = 3;

impl Learner {
    /// Scores the model on a row of (id, value) pairs, and adds the row to the backlog. A learner
    /// that keeps no rows learns from it at once instead.
    ///
    /// Only [`Learner::advance`] shortens the backlog, so memory is bounded only if that keeps up.
    pub fn push(&mut self, label: f64, entries: &[(u64, f64)]) -> Result<(), LiveError> {
        self.push_example(Example::new(label, entries)).map(drop)
    }

    /// [`Learner::push`] for any row. Returns the prediction that was made before it was learnt.
    pub fn push_example(&mut self, example: Example) -> Result<Prediction, LiveError> {
        example.check_weight()?;
        let entries = &tidy(example.entries)?;
        self.finish_tick(NO_HURRY);
        let score = self.take([Example { entries, ..example }])?[0];
        Ok(self.labels.prediction(score))
    }

    /// [`Learner::push`], and [`Learner::catch_up`] whenever a tick's worth of rows waits.
    pub fn learn(&mut self, label: f64, entries: &[(u64, f64)]) -> Result<(), LiveError> {
        self.learn_example(Example::new(label, entries)).map(drop)
    }

    /// [`Learner::learn`] for any row. Returns the prediction that was made before it was learnt.
    pub fn learn_example(&mut self, example: Example) -> Result<Prediction, LiveError> {
        self.push_example(example).inspect(|_| self.tick_if_due(NO_HURRY))
    }

    /// [`Learner::learn_example`] for each row in turn, but faster. If one is bad, none is learnt.
    pub fn learn_batch(&mut self, examples: &[Example]) -> Result<Vec<Prediction>, LiveError> {
        let mut labels = self.labels.clone();
        let mut entries = Vec::with_capacity(examples.len());
        for (row, example) in examples.iter().enumerate() {
            let tidied = example.check(&mut labels).and_then(|()| tidy(example.entries));
            entries.push(tidied.map_err(|problem| LiveError::InBatch { row, problem })?);
        }
        self.labels = labels;
        self.learn_checked(examples.len(), |row| Example {
            entries: &entries[row],
            ..examples[row]
        })
    }

    /// Learns from `count` rows that have been checked and are tidy.
    pub(super) fn learn_checked<'a>(
        &mut self,
        count: usize,
        example: impl Fn(usize) -> Example<'a> + Copy,
    ) -> Result<Vec<Prediction>, LiveError> {
        self.finish_tick(NO_HURRY);
        let mut predictions = Vec::with_capacity(count);
        while predictions.len() < count {
            self.take((predictions.len()..count).map(example))?;
            predictions.extend(self.scores.iter().map(|&score| self.labels.prediction(score)));
            self.tick_if_due(NO_HURRY);
        }
        Ok(predictions)
    }

    /// Tells a new classifier its two labels, in any order, before it meets them. Its probabilities
    /// are then of the larger from the first row on, and any other label is refused.
    pub fn expect_classes(&mut self, classes: [Label<&str>; 2]) -> Result<(), LiveError> {
        let mut labels = self.labels.clone();
        classes.into_iter().try_for_each(|label| labels.target(label).map(drop))?;
        self.labels = labels;
        Ok(())
    }

    /// Takes a run of the first rows, and returns their scores. The weights and entries are as a
    /// reader gives them. An error is the first row's: a later bad row only ends the run.
    pub(super) fn take<'a>(
        &mut self,
        examples: impl IntoIterator<Item = Example<'a>, IntoIter: Clone>,
    ) -> Result<&[f64], LiveError> {
        let keeps_rows = self.settings.keeps_rows();
        let room = self.settings.tick_rows.saturating_sub(self.backlog()).max(1);
        self.incoming.clear();
        self.scores.clear();
        let examples = examples.into_iter();
        let mut ahead = examples.clone().skip(ROWS_AHEAD);
        for example in examples.take(if keeps_rows { room } else { usize::MAX }) {
            if self.features.is_large() {
                ahead.next().iter().for_each(|later| self.features.prefetch(later.entries));
            }
            let admitted = (example.weight > 0.0).then(|| self.admit(example, keeps_rows));
            match admitted {
                Some(Ok(())) => {}
                _ if self.incoming.len() > 0 => break,
                Some(Err(error)) => return Err(error),
                None => {
                    self.scores.push(self.score(example.entries));
                    return Ok(&self.scores);
                }
            }
            if self.incoming.columns.len() + self.incoming.len() >= RUN_ENTRIES
                || (!keeps_rows && self.features.ids.len() > self.settings.max_ids)
            {
                break;
            }
        }
        self.score_incoming(keeps_rows)?;
        Ok(&self.scores)
    }

    #[inline(always)]
    fn admit(&mut self, example: Example, keeps_rows: bool) -> Result<(), LiveError> {
        let Example { label, weight, entries } = example;
        self.check_width(entries)?;
        let (target, intercept) = (self.labels.target(label)?, self.intercept());
        let (start, incoming) = (self.incoming.columns.len(), &mut self.incoming);
        self.features.assign(entries, &mut incoming.columns)?;
        incoming.values.extend(entries.iter().map(|&(_, value)| value));
        if let Some((column, one)) = intercept {
            incoming.columns.push(column);
            incoming.values.push(one);
        }
        if !keeps_rows {
            let number = self.history.tally.rows + incoming.len() as u64;
            self.features.see(&incoming.columns[start..], number + 1, self.settings.max_ids);
        }
        incoming.end_row(target, weight);
        self.history.numbering.add(entries);
        Ok(())
    }

    fn score_incoming(&mut self, keeps_rows: bool) -> Result<(), LiveError> {
        let rows = self.held.extend(&self.incoming)?;
        if keeps_rows {
            self.scores.extend(rows.iter().map(|row| self.engine.predict(row)));
        } else {
            self.engine.learn_once(rows, &mut self.scores);
        }
        let (sign, History { tally, order, largest_target, .. }) =
            (self.labels.sign(), &mut self.history);
        for (row, score) in rows.iter().zip(&mut self.scores) {
            *score *= sign;
            tally.add(*score, sign * row.label(), row.weight());
            order.add(row.label());
            self.place.order.add(row.label());
            *largest_target = largest_target.max(row.label().abs());
        }
        if !keeps_rows {
            self.held.drop_oldest(self.scores.len());
            self.limit_ids();
        }
        if self.scores.iter().all(|score| score.is_finite()) {
            Ok(())
        } else {
            Err(LiveError::Diverged)
        }
    }

    #[inline(always)]
    fn check_width(&self, entries: &[(u64, f64)]) -> Result<(), LiveError> {
        let Some((most, alternative)) = self.settings.algorithm.widest else { return Ok(()) };
        let new = entries.iter().filter(|&&(id, _)| self.features.ids.find(id).is_none());
        if self.features.ids.len() + new.count() + usize::from(self.settings.intercept) <= most {
            return Ok(());
        }
        let algorithm = self.settings.algorithm.name().into();
        Err(LiveError::TooWide { algorithm, most, alternative })
    }
}
