//! What an algorithm starts from.

use std::collections::BTreeMap;

use super::Choice;
use crate::model::AnyModel;
use crate::random::{Draws, Seed};

/// The objective, the settings and the random numbers of one start.
#[derive(Clone, Debug)]
pub struct Setup<M = AnyModel> {
    /// The objective.
    pub model: M,
    /// η, or 1 for an algorithm that has none.
    pub step_size: f64,
    /// Random numbers, which all entries of one kind share on one stream.
    pub draws: Draws,
    /// The source of any further random numbers.
    pub seed: Seed,
    pub(super) settings: BTreeMap<String, Choice>,
}

impl<M> Setup<M> {
    /// The value of a [`Setting::number`](super::Setting::number) or a whole one.
    ///
    /// # Panics
    /// Like `flag` and `word`, if the kind declares no such setting.
    pub fn number(&self, name: &str) -> f64 {
        self.settings.get(name).and_then(Choice::number).unwrap_or_else(|| undeclared(name))
    }

    /// The value of a [`Setting::flag`](super::Setting::flag).
    pub fn flag(&self, name: &str) -> bool {
        let Some(&Choice::Flag(flag)) = self.settings.get(name) else { undeclared(name) };
        flag
    }

    /// The value of a [`Setting::word`](super::Setting::word).
    pub fn word(&self, name: &str) -> &str {
        let Some(Choice::Word(word)) = self.settings.get(name) else { undeclared(name) };
        word
    }

    pub(super) fn with_model<N>(self, model: N) -> Setup<N> {
        let Self { step_size, draws, seed, settings, .. } = self;
        Setup { model, step_size, draws, seed, settings }
    }
}

fn undeclared(name: &str) -> ! {
    panic!("the algorithm's kind declares no setting `{name}` of that type")
}
