//! An algorithm with its settings chosen.

use std::collections::BTreeMap;

use super::window::{Window, Windowed};
use super::{Ability, Algorithm, Choice, Kind, STEP_SIZE, Setup};
use crate::model::kernel::Batch;
use crate::model::{Abreast, AnyModel};
use crate::random::Seed;

/// A [`Kind`] with an allowed value for each setting. It begins with the usual ones.
///
/// ```
/// use strsaga::algorithm::{Kind, Method};
///
/// let strsaga = Method::from(Kind::named("strsaga").expect("it is built in"));
/// assert!(strsaga.clone().with("step_size", 0.01)?.with("sampling", "alternating").is_ok());
/// assert!(strsaga.with("step_size", -1.0).is_err());
/// # Ok::<(), strsaga::algorithm::MethodError>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Method {
    kind: Kind,
    settings: BTreeMap<String, Choice>,
}

/// Why an algorithm cannot be set up.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[allow(missing_docs, reason = "the messages are the documentation")]
#[non_exhaustive]
pub enum MethodError {
    #[error("{kind} has no setting {name}")]
    Unknown { kind: String, name: String },
    #[error("{name} must be {allowed}, not {value}")]
    Value { name: String, allowed: String, value: Choice },
    #[error("{0} has no step size that suits all data, so it needs one")]
    NoStepSize(String),
    #[error("{0} does not apply to factorization")]
    NotFactorizing(String),
    #[error("{0} cannot keep a window")]
    NoWindow(String),
}

impl From<Kind> for Method {
    fn from(kind: Kind) -> Self {
        let usual =
            kind.settings().iter().filter_map(|it| Some((it.name.into(), it.usual.clone()?)));
        Self { settings: usual.collect(), kind }
    }
}

impl Method {
    /// Changes one setting.
    pub fn with(mut self, name: &str, value: impl Into<Choice>) -> Result<Self, MethodError> {
        let (name, value) = (name.to_owned(), value.into());
        match self.kind.settings().iter().find(|setting| setting.name == name) {
            None => Err(MethodError::Unknown { kind: self.kind.name().into(), name }),
            Some(setting) if !setting.allows(&value) => {
                Err(MethodError::Value { name, allowed: setting.form.to_string(), value })
            }
            Some(_) => {
                self.settings.insert(name, value);
                Ok(self)
            }
        }
    }

    /// Which algorithm it is.
    pub fn kind(&self) -> &Kind {
        &self.kind
    }

    /// The value of each setting, but for a step size that has yet to be given.
    pub fn settings(&self) -> &BTreeMap<String, Choice> {
        &self.settings
    }

    /// The algorithm before its first tick.
    pub fn start(&self, model: AnyModel, seed: Seed) -> Result<Box<dyn Algorithm>, MethodError> {
        let (kind, settings) = (&self.kind, self.settings.clone());
        if settings.len() < kind.settings().len() {
            return Err(MethodError::NoStepSize(kind.name().into()));
        }
        let step_size = settings.get(STEP_SIZE).and_then(Choice::number).unwrap_or(1.0);
        let setup = Setup { model, step_size, draws: seed.draws(kind.name()), seed, settings };
        match (model, &kind.factorizer) {
            (AnyModel::Linear(_), _) => Ok(kind.linear.start(setup)),
            (AnyModel::Factorization(model), Some(start)) => Ok(start(setup.with_model(model))),
            (AnyModel::Factorization(_), None) => {
                Err(MethodError::NotFactorizing(kind.name().into()))
            }
        }
    }

    /// [`Method::start`] with eight step sizes at once, if the kind and the model allow that.
    pub(crate) fn start_abreast(
        &self,
        model: AnyModel,
        seed: Seed,
        step_sizes: Batch,
    ) -> Option<Box<dyn Algorithm>> {
        let (AnyModel::Linear(model), start) = (model, self.kind.abreast.as_ref()?) else {
            return None;
        };
        let (model, settings) = (Abreast { model, factors: step_sizes }, self.settings.clone());
        Some(start(Setup {
            model,
            step_size: 1.0,
            draws: seed.draws(self.kind.name()),
            seed,
            settings,
        }))
    }

    /// [`Method::start`], for a sample that keeps only its newest `rows` rows, as live training
    /// does. The algorithm still takes all the rows that have arrived.
    pub fn start_with_window(
        &self,
        model: AnyModel,
        seed: Seed,
        rows: usize,
    ) -> Result<Box<dyn Algorithm>, MethodError> {
        if !self.kind.can(Ability::KeepWindow) {
            return Err(MethodError::NoWindow(self.kind.name().into()));
        }
        let (algorithm, window) = (self.start(model, seed)?, Window::new(rows, usize::MAX));
        Ok(Box::new(Windowed { algorithm, window, retired: 0 }))
    }
}
