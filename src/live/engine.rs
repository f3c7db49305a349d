//! A running algorithm that can be copied and stored.

use std::fmt;
use std::ops::{Deref, DerefMut};

use super::settings::require;
use super::{LiveError, Settings};
use crate::algorithm::{Ability, Algorithm, Method, STEP_SIZE, State};
use crate::data::{Rows, RowsView};
use crate::model::{AnyModel, Linear};
use crate::random::Seed;

/// The entries that a slice of a long tick visits, which takes a few hundredths of a second.
const ENTRIES_PER_SLICE: usize = 1 << 23;
/// A budget up to this is never sliced.
const SHORTEST_SLICE: u64 = 1000;

/// Tells whether long work should be cut short.
pub(super) type Hurry<'a> = &'a dyn Fn() -> bool;

pub(super) const NO_HURRY: Hurry = &|| false;

pub(super) struct Engine {
    pub method: Method,
    pub model: AnyModel,
    seed: Seed,
    algorithm: Box<dyn Algorithm>,
}

impl Engine {
    pub fn new(settings: &Settings) -> Result<Self, LiveError> {
        let mut method = Method::from(settings.algorithm.clone());
        if let Some(step_size) = settings.step_size {
            method = method.with(STEP_SIZE, step_size)?;
        }
        Self::start(method, settings)
    }

    pub fn start(method: Method, settings: &Settings) -> Result<Self, LiveError> {
        let Settings { loss, l2, seed, budget, .. } = *settings;
        if !method.kind().can(Ability::Train) {
            return Err(LiveError::NotLive(method.kind().clone().into()));
        }
        let (model, seed) = (AnyModel::Linear(Linear { loss, l2 }), Seed::new(seed, 0));
        if let Some(budget) = budget.filter(|&budget| budget < Settings::USUAL_BUDGET) {
            let keeps_up = keeps_up(&mut *method.start(model, seed)?, budget);
            require(keeps_up, "the budget", "large enough for the algorithm to keep up", budget)?;
        }
        Ok(Self { algorithm: method.start(model, seed)?, method, model, seed })
    }

    /// Spends a large budget slice by slice, and leaves the last slice in it. Returns false if
    /// `hurry` stopped it sooner. The slices are the same wherever it stops and goes on.
    pub fn spend_most(&mut self, rows: RowsView, budget: &mut u64, hurry: Hurry) -> bool {
        if *budget <= SHORTEST_SLICE {
            return true;
        }
        let newest = rows.slice(rows.len().saturating_sub(100)..rows.len());
        let row_length = 8 + newest.nonzeros() / newest.len().max(1);
        let slice = SHORTEST_SLICE.max((ENTRIES_PER_SLICE / row_length) as u64);
        while *budget > slice {
            if hurry() {
                return false;
            }
            self.advance(rows, slice);
            *budget -= slice;
        }
        true
    }
}

/// Whether an algorithm admits nearly all of some rows, given this budget for each.
fn keeps_up(algorithm: &mut dyn Algorithm, budget: u64) -> bool {
    let mut rows = Rows::default();
    (0..1000).for_each(|_| rows.push(1.0, [(0, 1.0)]));
    algorithm.advance(rows.view(), 1000 * budget);
    algorithm.sample_size() > 900
}

impl Clone for Engine {
    fn clone(&self) -> Self {
        let Self { ref method, model, seed, .. } = *self;
        let mut algorithm = method.start(model, seed).expect("it has started before");
        let mut state = State::default();
        self.save(&mut state);
        algorithm.restore(&state).expect("an algorithm reads what it has saved");
        Self { method: method.clone(), model, seed, algorithm }
    }
}

impl Deref for Engine {
    type Target = dyn Algorithm;

    fn deref(&self) -> &Self::Target {
        &*self.algorithm
    }
}

impl DerefMut for Engine {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut *self.algorithm
    }
}

impl fmt::Debug for Engine {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.method.fmt(out)
    }
}
