//! The learner as format 2 stores it.

use std::borrow::Cow;
use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::engine::Engine;
use super::features::Features;
use super::labels::Labels;
use super::window::Window;
use super::{Bookmark, Learner, Settings, Tally};
use crate::algorithm::{Kind, State};
use crate::model::Loss;

#[derive(Serialize, Deserialize)]
pub(super) struct Stored<'a> {
    pub bookmark: Bookmark,
    pub kind: String,
    pub settings: StoredSettings,
    pub labels: Labels,
    pub features: Cow<'a, Features>,
    pub window: Cow<'a, Window>,
    pub state: BTreeMap<String, Vec<f64>>,
    pub tally: Tally,
    pub sample_nonzeros: usize,
    pub largest_target: f64,
}

/// The loss, μ, the intercept, η, the positive labels, the window, a tick's rows, the budget and
/// the seed.
pub(super) type StoredSettings =
    (Loss, f64, bool, Option<f64>, Vec<f64>, Option<usize>, usize, Option<u64>, u64);

impl<'a> Stored<'a> {
    pub fn of(learner: &'a Learner) -> Self {
        let Settings {
            algorithm,
            loss,
            l2,
            intercept,
            step_size,
            positive,
            window,
            tick_rows,
            budget,
            seed,
        } = learner.settings.clone();
        Self {
            bookmark: learner.bookmark,
            kind: algorithm.name().into(),
            settings: (loss, l2, intercept, step_size, positive, window, tick_rows, budget, seed),
            labels: learner.labels.clone(),
            features: Cow::Borrowed(&learner.features),
            window: Cow::Borrowed(&learner.window),
            state: learner.engine.state().0,
            tally: learner.tally,
            sample_nonzeros: learner.sample_nonzeros,
            largest_target: learner.largest_target,
        }
    }

    pub fn into_learner(self) -> Option<Learner> {
        let (loss, l2, intercept, step_size, positive, window, tick_rows, budget, seed) =
            self.settings;
        let algorithm = Kind::named(&self.kind)?;
        let settings = Settings {
            algorithm,
            loss,
            l2,
            intercept,
            step_size,
            positive,
            window,
            tick_rows,
            budget,
            seed,
        };
        let (mut engine, mut features) = (Engine::new(&settings).ok()?, self.features.into_owned());
        engine.restore(&State(self.state))?;
        features.reindex();
        Some(Learner {
            bookmark: self.bookmark,
            settings,
            labels: self.labels,
            features,
            window: self.window.into_owned(),
            engine,
            tally: self.tally,
            sample_nonzeros: self.sample_nonzeros,
            largest_target: self.largest_target,
        })
    }
}
