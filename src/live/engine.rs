//! A running algorithm that can be copied and stored.

use std::fmt;
use std::ops::{Deref, DerefMut};

use super::{LiveError, Settings};
use crate::algorithm::{Ability, Algorithm, Method, MethodError, STEP_SIZE, State};
use crate::model::{AnyModel, Linear};
use crate::random::Seed;

pub(super) struct Engine {
    method: Method,
    model: AnyModel,
    seed: Seed,
    algorithm: Box<dyn Algorithm>,
}

impl Engine {
    pub fn new(settings: &Settings) -> Result<Self, LiveError> {
        let Settings { algorithm: ref kind, loss, l2, step_size, seed, .. } = *settings;
        if !kind.can(Ability::Train) {
            return Err(LiveError::NotLive(kind.clone()));
        }
        let mut method = Method::from(kind.clone());
        if let Some(step_size) = step_size {
            method = method.with(STEP_SIZE, step_size)?;
        }
        let (model, seed) = (AnyModel::Linear(Linear { loss, l2 }), Seed::new(seed, 0));
        match method.start(model, seed) {
            Err(MethodError::NoStepSize(_)) => Err(LiveError::NoStepSize(kind.clone())),
            algorithm => Ok(Self { algorithm: algorithm?, method, model, seed }),
        }
    }

    pub fn state(&self) -> State {
        let mut state = State::default();
        self.save(&mut state);
        state
    }
}

impl Clone for Engine {
    fn clone(&self) -> Self {
        let Self { ref method, model, seed, .. } = *self;
        let mut algorithm = method.start(model, seed).expect("it has started before");
        algorithm.restore(&self.state()).expect("an algorithm reads what it has saved");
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
