//! The learner: rows go in, a budget is spent, predictions come out.

use std::borrow::Cow;
use std::mem;

use super::engine::{Engine, Hurry, NO_HURRY};
use super::features::{Features, INTERCEPT};
use super::held::{Held, Incoming};
use super::numbering::Numbering;
use super::order::Order;
use super::place::{Bookmark, Place};
use super::table::Table;
use super::{LiveError, Prediction, Predictor, Settings, Status, Tally};
use crate::algorithm::Window;
use crate::data::{Field, Label, LabelMap, Row};
use crate::model::divergence_limit;

/// The newest rows, on which a model's typical loss is measured to tell if it has diverged.
const PROBE_ROWS: usize = 1000;

/// Trains a linear model on a stream. The same calls always give the same model.
///
/// A stored one comes back only through [`Learner::load`] or [`Learner::from_bytes`], which check it:
///
/// ```compile_fail,E0277
/// let learner: strsaga::live::Learner = serde_json::from_str("{}").unwrap();
/// ```
#[derive(Clone, Debug)]
pub struct Learner {
    /// Saved with the model, so that the two can never disagree after a crash.
    pub bookmark: Bookmark,
    pub(super) place: Place,
    pub(super) settings: Settings,
    pub(super) labels: LabelMap,
    pub(super) table: Option<Table>,
    pub(super) features: Features,
    pub(super) held: Held,
    pub(super) engine: Engine,
    pub(super) history: History,
    /// What is left of the budget of a tick that was cut short.
    pub(super) owed: u64,
    window: Window,
    /// The latest run of rows, and their scores.
    pub(super) incoming: Incoming,
    pub(super) scores: Vec<f64>,
}

/// Counts over a learner's whole life.
#[derive(Clone, Copy, Debug)]
pub(super) struct History {
    pub tally: Tally,
    pub order: Order,
    pub numbering: Numbering,
    pub largest_target: f64,
    /// Those of the engines before this one.
    pub earlier_gradients: u64,
}

impl Learner {
    /// A learner that has seen no rows.
    pub fn new(settings: Settings) -> Result<Self, LiveError> {
        let settings = settings.checked()?;
        Ok(Self::around(Engine::new(&settings)?, settings))
    }

    pub(super) fn around(engine: Engine, settings: Settings) -> Self {
        let (rows, nonzeros) = settings.window_limits();
        Self {
            bookmark: Bookmark::default(),
            place: Place::default(),
            labels: LabelMap::of(&settings),
            table: None,
            features: Features::default(),
            held: Held::default(),
            engine,
            history: History {
                tally: Tally::new(settings.loss),
                order: Order::default(),
                numbering: Numbering::default(),
                largest_target: 1.0,
                earlier_gradients: 0,
            },
            owed: 0,
            window: Window::new(rows, nonzeros),
            incoming: Incoming::default(),
            scores: Vec::new(),
            settings,
        }
    }

    /// Spends `budget` gradient computations, on admitting the backlog to T and on revisiting T.
    /// Then retires the oldest points that the window has no room for.
    pub fn advance(&mut self, budget: u64) {
        self.spend(budget, NO_HURRY);
    }

    /// [`Settings::budget`] for each row of the backlog.
    pub fn budget_for_backlog(&self) -> u64 {
        self.settings.budget_per_row(self.history.tally.rows) * self.backlog() as u64
    }

    /// Advances by [`Learner::budget_for_backlog`], which empties the backlog.
    pub fn catch_up(&mut self) {
        self.advance(self.budget_for_backlog());
    }

    /// Goes on with another penalty, window, tick, budget or limit on ids. No other setting may
    /// change. Under a new penalty, the next advance fits the window afresh.
    pub fn change(&mut self, settings: Settings) -> Result<(), LiveError> {
        let mut settings = settings.checked()?;
        // To state the step size that it has anyway is no change.
        if Engine::new(&settings).is_ok_and(|new| new.method == self.engine.method) {
            settings.step_size = self.settings.step_size;
        }
        settings.check_change(&self.settings)?;
        let engine = Engine::start(self.engine.method.clone(), &settings)?;
        let old = mem::replace(&mut self.settings, settings);
        let (rows, nonzeros) = self.settings.window_limits();
        self.window = Window::new(rows, nonzeros);
        if old.window != self.settings.window {
            self.retire_after(0);
        }
        if old.l2 != self.settings.l2 {
            self.replace_engine(engine);
            self.window = Window::new(rows, nonzeros);
            self.owed = self.settings.budget_per_row(0) * self.backlog() as u64;
        }
        self.limit_ids();
        Ok(())
    }

    /// Predicts a row with the model as it is, in time that follows the row's length.
    /// Unknown ids count for nothing.
    pub fn predict(&self, entries: &[(u64, f64)]) -> Prediction {
        self.labels.prediction(self.score(entries))
    }

    /// [`Learner::predict`] for a row as [`Learner::learn_named`] takes it.
    pub fn predict_named(&self, fields: &[(&str, Field)]) -> Result<Prediction, LiveError> {
        match &self.table {
            Some(table) => Ok(self.predict(&table.entries(fields)?)),
            None if self.history.tally.rows == 0 => Ok(self.predict(&[])),
            None => Err(LiveError::NoNames),
        }
    }

    /// The weights, once they have learnt from the backlog too. That happens on a copy, so taking
    /// a predictor in the middle of a tick changes nothing that follows.
    pub fn predictor(&self) -> Result<Predictor, LiveError> {
        self.predictor_unless(NO_HURRY)
    }

    /// Whether the loss is logistic and all the rows that the model rests on are of one class.
    pub fn has_one_class(&self) -> bool {
        let rows = self.held.view();
        self.labels.classes().is_some()
            && match self.settings.keeps_rows() {
                true => rows.iter().all(|row| row.label() == rows.row(0).label()),
                false => self.history.order.rarer_class() == 0,
            }
    }

    /// Whether its rows have come sorted by label. It then favours the last ones, and a new
    /// learner would do better on the same rows in a random order.
    pub fn looks_sorted(&self) -> bool {
        self.history.order.is_sorted(self.settings.loss)
    }

    /// A classifier's positive and negative label, which are the same until it has seen two.
    pub fn classes(&self) -> Option<[Label<&str>; 2]> {
        self.labels.classes()
    }

    /// What it was started with, and the defaults that follow from that.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// Its scores and counts.
    pub fn status(&self) -> Status {
        Status {
            tally: self.history.tally,
            backlog: self.backlog(),
            sample_size: self.engine.sample_size(),
            retired: self.history.tally.rows - self.held.view().len() as u64,
            features: self.features.ids.len(),
            forgotten: self.features.forgotten,
            gradients: self.history.earlier_gradients + self.engine.gradients(),
        }
    }

    #[inline(always)]
    pub(super) fn tick_if_due(&mut self, hurry: Hurry) {
        if self.settings.keeps_rows() && self.backlog() >= self.settings.tick_rows {
            self.spend(self.budget_for_backlog(), hurry);
        }
    }

    /// Spends what a tick that was cut short still owes.
    #[inline(always)]
    pub(super) fn finish_tick(&mut self, hurry: Hurry) {
        if self.owed > 0 {
            self.spend(0, hurry);
        }
    }

    /// [`Learner::advance`], which in a hurry owes the rest of a large budget.
    pub(super) fn spend(&mut self, budget: u64, hurry: Hurry) {
        if self.settings.keeps_rows() {
            self.owed = self.owed.saturating_add(budget);
            if self.engine.spend_most(self.held.view(), &mut self.owed, hurry) {
                let last_slice = mem::take(&mut self.owed);
                self.retire_after(last_slice);
            }
        }
    }

    /// In a hurry, the backlog gets no more than the usual budget.
    pub(super) fn predictor_unless(&self, hurry: Hurry) -> Result<Predictor, LiveError> {
        let (mut engine, rows) = (Cow::Borrowed(&self.engine), self.held.view());
        let mut budget = if self.owed > 0 { self.owed } else { self.budget_for_backlog() };
        if budget > 0 {
            let is_unhurried = engine.to_mut().spend_most(rows, &mut budget, hurry);
            let least = Settings::USUAL_BUDGET * (rows.len() - engine.sample_size()) as u64;
            engine.to_mut().advance(rows, if is_unhurried { budget } else { least });
        }
        let mut by_column = vec![0.0; self.features.ids.bound()];
        engine.write_weights(&mut by_column);
        if !self.is_sound(&engine, &by_column) {
            return Err(LiveError::Diverged);
        }
        let sign = self.labels.sign();
        let weight = |column: u32| sign * by_column[column as usize];
        let mut weights = Vec::with_capacity(self.features.ids.len());
        self.features.ids.in_order().for_each(|(id, column)| weights.push((id, weight(column))));
        let table = self.table.as_ref().map(|it| it.of_ids(weights.iter().map(|&(id, _)| id)));
        let intercept = self.intercept().map(|(column, _)| weight(column));
        Ok(Predictor::new(self.labels.clone(), weights, intercept, self.history.numbering, table))
    }

    pub(super) fn replace_engine(&mut self, engine: Engine) {
        self.history.earlier_gradients += mem::replace(&mut self.engine, engine).gradients();
    }

    pub(super) fn score(&self, entries: &[(u64, f64)]) -> f64 {
        let find = |&(id, value)| Some((self.features.ids.find(id)?, value));
        let known = entries.iter().filter_map(find).chain(self.intercept());
        let room = entries.len() + 1;
        let mut row = (Vec::with_capacity(room), Vec::with_capacity(room));
        row.extend(known);
        self.labels.sign() * self.engine.predict(Row::unlabelled(&row.0, &row.1))
    }

    pub(super) fn backlog(&self) -> usize {
        self.held.view().len() - self.engine.sample_size()
    }

    pub(super) fn intercept(&self) -> Option<(u32, f64)> {
        self.settings.intercept.then_some((INTERCEPT, 1.0))
    }

    fn retire_after(&mut self, budget: u64) {
        let free = |column| self.features.ids.remove(column as u32);
        let retired = self.window.advance(&mut *self.engine, self.held.view(), budget, free);
        self.held.drop_oldest(retired);
    }

    pub(super) fn limit_ids(&mut self) {
        if self.features.ids.len() > self.settings.max_ids && !self.settings.keeps_rows() {
            self.features.make_room(self.settings.max_ids, |column| self.engine.forget(column));
        }
    }

    /// Counting rows instead of adding their losses keeps one outlier from condemning a good model.
    fn is_sound(&self, engine: &Engine, weights: &[f64]) -> bool {
        let Settings { loss, l2, .. } = self.settings;
        let limit = divergence_limit(engine.model, self.history.largest_target);
        let penalty: f64 = weights.iter().map(|weight| l2 / 2.0 * weight * weight).sum();
        let rows = self.held.view();
        let probe = rows.slice(rows.len().saturating_sub(PROBE_ROWS)..rows.len());
        let fitted =
            probe.iter().filter(|&row| loss.value(engine.predict(row), row.label()) <= limit);
        penalty <= limit && 2 * fitted.count() >= probe.len()
    }
}
