//! The declaration of an algorithm.

use std::fmt;
use std::sync::Arc;

use super::{Algorithm, STEP_SIZE, Setting, Setup};
use crate::model::{Abreast, AnyModel, Factorization, Linear};

/// A way to start an algorithm, for each stream and for each candidate that tuning tries.
///
/// Any function from a `Setup<Linear>` to an [`Algorithm`] is one.
pub trait Recipe: Send + Sync {
    /// The algorithm before its first tick.
    fn start(&self, setup: Setup) -> Box<dyn Algorithm>;
}

impl<F: Fn(Setup<Linear>) -> A + Send + Sync, A: Algorithm + 'static> Recipe for F {
    fn start(&self, setup: Setup) -> Box<dyn Algorithm> {
        let AnyModel::Linear(model) = setup.model else { panic!("the model is not linear") };
        Box::new(self(setup.with_model(model)))
    }
}

type Starter<M> = dyn Fn(Setup<M>) -> Box<dyn Algorithm> + Send + Sync;

/// Something that not every algorithm can do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Ability {
    /// It grows a sample T as points arrive, so that |T| / t^D says something about it.
    GrowSample,
    /// Its model depends only on the rows that have arrived and on the sum of the budgets.
    /// An experiment may then skip ticks, and work on several at once.
    Restart,
    /// It can give up old points: see [`Algorithm::retire`] and [`Algorithm::forget`].
    KeepWindow,
    /// It can learn from a live stream: it keeps a window, and has [`Algorithm::predict`],
    /// [`Algorithm::save`] and [`Algorithm::restore`].
    Train,
    /// It learns from each row once and needs none again, so training keeps no rows: see
    /// [`Algorithm::learn_once`].
    LearnOnce,
}

/// An algorithm's name, title, settings and abilities. Kinds are equal if their names are.
#[derive(Clone)]
pub struct Kind {
    name: Arc<str>,
    title: Arc<str>,
    pub(crate) about: &'static str,
    pub(crate) source: Option<Arc<str>>,
    settings: Vec<Setting>,
    abilities: Vec<Ability>,
    /// The most features that it serves, and what to use for more.
    pub(crate) widest: Option<(usize, &'static str)>,
    pub(super) linear: Arc<dyn Recipe>,
    pub(super) factorizer: Option<Arc<Starter<Factorization>>>,
    pub(super) abreast: Option<Arc<Starter<Abreast>>>,
}

impl Kind {
    /// An algorithm for linear models, with a step size that is tuned. `name` is its `kind` in a
    /// config.
    pub fn new(name: &str, recipe: impl Recipe + 'static) -> Self {
        Self {
            name: name.into(),
            title: name.into(),
            about: "",
            source: None,
            settings: vec![Setting::step_size()],
            abilities: Vec::new(),
            widest: None,
            linear: Arc::new(recipe),
            factorizer: None,
            abreast: None,
        }
    }

    /// Gives it a name for figures and tables.
    pub fn titled(self, title: &str) -> Self {
        Self { title: title.into(), ..self }
    }

    /// Adds the sentence that the schema and the docs show.
    pub fn about(self, about: &'static str) -> Self {
        Self { about, ..self }
    }

    /// Identifies its code, if that is not part of the running executable. A sweep takes a stored
    /// cell only if that had the same `source`, so text that is new each time rules that out.
    pub fn with_source(self, source: &str) -> Self {
        Self { source: Some(source.into()), ..self }
    }

    /// Adds a setting, in place of any of the same name.
    pub fn setting(mut self, setting: Setting) -> Self {
        match self.settings.iter_mut().find(|known| known.name == setting.name) {
            Some(known) => *known = setting,
            None => self.settings.push(setting),
        }
        self
    }

    /// For a step size that has no unit: tuning starts at `usual`, and `train` takes it as it is.
    pub fn usual_step_size(self, usual: f64) -> Self {
        self.setting(Setting { usual: Some(usual.into()), ..Setting::step_size() })
    }

    /// For an algorithm that has no step size.
    pub fn without_step_size(mut self) -> Self {
        self.settings.retain(|setting| setting.name != STEP_SIZE);
        self
    }

    /// Adds abilities.
    pub fn able_to(mut self, abilities: &[Ability]) -> Self {
        self.abilities.extend(abilities);
        self
    }

    /// Makes it apply to matrix factorization too.
    pub fn factorizing<A: Algorithm + 'static>(
        self,
        start: impl Fn(Setup<Factorization>) -> A + Send + Sync + 'static,
    ) -> Self {
        Self { factorizer: Some(Arc::new(move |setup| Box::new(start(setup)))), ..self }
    }

    /// Has data with more than `features` features refused, in favour of the `alternative`.
    pub fn up_to_features(self, features: usize, alternative: &'static str) -> Self {
        Self { widest: Some((features, alternative)), ..self }
    }

    /// Its name in configs.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Its name in figures and tables.
    pub fn title(&self) -> &str {
        &self.title
    }

    /// Its settings, the step size first.
    pub fn settings(&self) -> &[Setting] {
        &self.settings
    }

    /// Whether it has declared this ability.
    pub fn can(&self, ability: Ability) -> bool {
        self.abilities.contains(&ability)
    }

    /// Whether it applies to matrix factorization.
    pub fn factorizes(&self) -> bool {
        self.factorizer.is_some()
    }
}

impl PartialEq for Kind {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl fmt::Debug for Kind {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.name)
    }
}
