//! The learner: rows go in, a budget is spent, predictions come out.

use std::borrow::Cow;

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use super::engine::Engine;
use super::features::{Features, INTERCEPT};
use super::labels::Labels;
use super::window::Window;
use super::{BadRow, LiveError, Prediction, Predictor, Settings, Status, Tally};
use crate::data::{MAX_MAGNITUDE, Rows, tidy_up};
use crate::model::Loss;

/// A model whose penalty or typical loss is this many times the zero model's worst has diverged.
const BLOW_UP: f64 = 100.0;
/// The newest rows, on which that typical loss is measured.
const PROBE_ROWS: usize = 1000;

/// How far the caller has got in its source of rows. The learner only stores it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Bookmark {
    /// A count of rows, or an offset in a queue.
    pub position: u64,
    /// Anything that tells one source from another.
    pub digest: u64,
    /// The digest one row earlier, which still fits if the last row was only half written.
    pub previous_digest: u64,
}

/// Trains a linear model on a window of a stream. The same calls always give the same model.
#[derive(Clone, Debug)]
pub struct Learner {
    /// Saved with the model, so that the two can never disagree after a crash.
    pub bookmark: Bookmark,
    pub(super) settings: Settings,
    pub(super) labels: Labels,
    pub(super) features: Features,
    pub(super) window: Window,
    pub(super) engine: Engine,
    pub(super) tally: Tally,
    /// The nonzeros in T.
    pub(super) sample_nonzeros: usize,
    pub(super) largest_target: f64,
}

impl Learner {
    /// A learner that has seen no rows.
    pub fn new(settings: Settings) -> Result<Self, LiveError> {
        settings.check()?;
        Ok(Self {
            bookmark: Bookmark::default(),
            labels: Labels::new(&settings),
            features: Features::new(),
            window: Window::default(),
            engine: Engine::new(&settings)?,
            tally: Tally::new(settings.loss),
            sample_nonzeros: 0,
            largest_target: 1.0,
            settings,
        })
    }

    /// Scores the model on a row of (id, value) pairs, and adds the row to the backlog.
    ///
    /// Only [`Learner::advance`] shortens the backlog, so memory is bounded only if that keeps up.
    pub fn push(&mut self, label: f64, entries: &[(u64, f64)]) -> Result<(), LiveError> {
        let entries = tidy(entries)?;
        let target = self.labels.target(within_range(label)?)?;
        let (intercept, one) = self.intercept().unzip();
        let columns = entries.iter().map(|&(id, _)| self.features.acquire(id)).chain(intercept);
        let values = entries.iter().map(|&(_, value)| value).chain(one);
        let score = self.engine.predict(self.window.push(target, columns, values)?);
        let sign = self.labels.sign();
        self.tally.add(sign * score, sign * target);
        self.largest_target = self.largest_target.max(target.abs());
        if score.is_finite() { Ok(()) } else { Err(LiveError::Diverged) }
    }

    /// Spends `budget` gradient computations, on admitting the backlog to T and on revisiting T.
    /// Then retires the oldest points that the window has no room for.
    pub fn advance(&mut self, budget: u64) {
        let (rows, before) = (self.window.view(), self.sample_size());
        self.engine.advance(rows, budget);
        self.sample_nonzeros += rows.slice(before..self.sample_size()).nonzeros();
        self.retire();
    }

    /// [`Learner::push`], and [`Learner::catch_up`] whenever [`Settings::tick_rows`] rows wait.
    pub fn learn(&mut self, label: f64, entries: &[(u64, f64)]) -> Result<(), LiveError> {
        self.push(label, entries)?;
        if self.backlog() >= self.settings.tick_rows {
            self.catch_up();
        }
        Ok(())
    }

    /// [`Settings::budget`] for each row of the backlog.
    pub fn budget_for_backlog(&self) -> u64 {
        self.settings.budget_per_row(self.tally.rows()) * self.backlog() as u64
    }

    /// Advances by [`Learner::budget_for_backlog`], which empties the backlog.
    pub fn catch_up(&mut self) {
        self.advance(self.budget_for_backlog());
    }

    /// Predicts a row with the model as it is, in time that follows the row's length.
    /// Unknown ids count for nothing.
    pub fn predict(&self, entries: &[(u64, f64)]) -> Prediction {
        let known =
            entries.iter().filter_map(|&(id, value)| Some((self.features.find(id)?, value)));
        let mut row = Rows::default();
        row.push(0.0, known.chain(self.intercept()));
        self.labels.prediction(self.labels.sign() * self.engine.predict(row.view().row(0)))
    }

    /// The weights, once they have learnt from the backlog too. That happens on a copy, so taking
    /// a predictor in the middle of a tick changes nothing that follows.
    pub fn predictor(&self) -> Result<Predictor, LiveError> {
        let mut engine = Cow::Borrowed(&self.engine);
        if self.backlog() > 0 {
            engine.to_mut().advance(self.window.view(), self.budget_for_backlog());
        }
        let mut by_column = vec![0.0; self.features.width()];
        engine.write_weights(&mut by_column);
        if !self.is_sound(&engine, &by_column) {
            return Err(LiveError::Diverged);
        }
        let weight = |column: u32| self.labels.sign() * by_column[column as usize];
        let mut weights: IndexMap<_, _, _> =
            self.features.in_use().map(|(id, column)| (id, weight(column))).collect();
        weights.sort_unstable_keys();
        let intercept = self.intercept().map(|(column, _)| weight(column));
        Ok(Predictor { labels: self.labels.clone(), weights, intercept })
    }

    /// Whether the loss is logistic and all the rows in memory are of one class.
    pub fn has_one_class(&self) -> bool {
        let rows = self.window.view();
        self.settings.loss == Loss::Logistic
            && rows.iter().all(|row| row.label() == rows.row(0).label())
    }

    /// What it was started with.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// Its scores and counts.
    pub fn status(&self) -> Status {
        Status {
            tally: self.tally,
            backlog: self.backlog(),
            sample_size: self.sample_size(),
            retired: self.tally.rows() - self.window.view().len() as u64,
            features: self.features.len(),
            gradients: self.engine.gradients(),
        }
    }

    fn sample_size(&self) -> usize {
        self.engine.sample_size()
    }

    fn backlog(&self) -> usize {
        self.window.view().len() - self.sample_size()
    }

    fn intercept(&self) -> Option<(u32, f64)> {
        self.settings.intercept.then_some((INTERCEPT, 1.0))
    }

    fn retire(&mut self) {
        let (most_rows, most_nonzeros) = self.settings.window_limits();
        let (rows, size, mut count) = (self.window.view(), self.sample_size(), 0);
        while size - count > most_rows || (size - count > 1 && self.sample_nonzeros > most_nonzeros)
        {
            self.sample_nonzeros -= rows.row(count).columns().len();
            count += 1;
        }
        let oldest = rows.slice(0..count);
        self.engine.retire(oldest);
        for row in oldest.iter() {
            self.features.release(row, |column| self.engine.forget(column));
        }
        self.window.drop_oldest(count);
    }

    /// The optimum's risk is at most the zero model's. Counting rows instead of adding their
    /// losses keeps one outlier from condemning a good model.
    fn is_sound(&self, engine: &Engine, weights: &[f64]) -> bool {
        let Settings { loss, l2, .. } = self.settings;
        let limit = BLOW_UP * loss.value(0.0, self.largest_target);
        let penalty: f64 = weights.iter().map(|weight| l2 / 2.0 * weight * weight).sum();
        let rows = self.window.view();
        let probe = rows.slice(rows.len().saturating_sub(PROBE_ROWS)..rows.len());
        let fitted =
            probe.iter().filter(|&row| loss.value(engine.predict(row), row.label()) <= limit);
        penalty <= limit && 2 * fitted.count() >= probe.len()
    }
}

fn within_range(number: f64) -> Result<f64, BadRow> {
    if number.abs() <= MAX_MAGNITUDE { Ok(number) } else { Err(BadRow::Number(number)) }
}

/// The entries in the order of their ids, without zeros.
fn tidy(entries: &[(u64, f64)]) -> Result<Cow<'_, [(u64, f64)]>, BadRow> {
    let mut in_order = entries.is_sorted_by(|one, next| one.0 < next.0);
    for &(_, value) in entries {
        in_order &= within_range(value)? != 0.0;
    }
    if in_order {
        return Ok(entries.into());
    }
    let mut sorted = entries.to_vec();
    tidy_up(&mut sorted, 0).map_err(BadRow::RepeatedId)?;
    Ok(sorted.into())
}
