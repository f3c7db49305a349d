//! The register of algorithms.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{
    Algorithm, Asgd, Dynasaga, Recipe, Sampling, Setup, Sgd, Ssvrg, SsvrgSchedule, Strsaga,
    StrsagaPlus,
};
use crate::model::{AnyModel, Model};

/// The built-in algorithms, by their names in a config.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Kind {
    /// SAGA on a sample that admits a waiting point every second iteration.
    Strsaga,
    /// The offline yardstick: the same procedure, restarted at every tick.
    Dynasaga,
    /// Stochastic gradient descent, unseen points first.
    Sgd,
    /// Streaming SVRG, which uses each point once.
    Ssvrg,
    /// Streaming SGD with polynomial-decay averaging.
    Asgd,
    /// This project's variant of STRSAGA.
    StrsagaPlus,
}

impl Kind {
    /// Every algorithm.
    pub const ALL: [Self; 6] =
        [Self::Strsaga, Self::Dynasaga, Self::Sgd, Self::Ssvrg, Self::Asgd, Self::StrsagaPlus];

    /// The paper's four, which run when a config names none.
    pub const PAPER: [Self; 4] = [Self::Strsaga, Self::Dynasaga, Self::Sgd, Self::Ssvrg];

    /// The name in configs and tables.
    pub fn name(self) -> &'static str {
        match self {
            Self::Strsaga => "strsaga",
            Self::Dynasaga => "dynasaga",
            Self::Sgd => "sgd",
            Self::Ssvrg => "ssvrg",
            Self::Asgd => "asgd",
            Self::StrsagaPlus => "strsaga-plus",
        }
    }

    /// The name in figures.
    pub fn title(self) -> &'static str {
        match self {
            Self::Strsaga => "STRSAGA",
            Self::Dynasaga => "DynaSAGA(ρ)",
            Self::Sgd => "SGD",
            Self::Ssvrg => "SSVRG",
            Self::Asgd => "Averaged SGD",
            Self::StrsagaPlus => "STRSAGA+",
        }
    }

    /// Whether it grows a sample T as points arrive, so that |T| / t^D says something about it.
    pub fn grows_a_sample(self) -> bool {
        matches!(self, Self::Strsaga | Self::StrsagaPlus)
    }

    /// Whether it applies to matrix factorization as well as to linear models.
    pub fn factorizes(self) -> bool {
        self != Self::StrsagaPlus
    }
}

/// An algorithm with all its settings but the step size.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Method {
    Strsaga(Sampling),
    Dynasaga(Sampling),
    Sgd,
    Ssvrg(SsvrgSchedule),
    Asgd,
    StrsagaPlus,
}

impl Method {
    /// Which algorithm this is.
    pub fn kind(self) -> Kind {
        match self {
            Self::Strsaga(_) => Kind::Strsaga,
            Self::Dynasaga(_) => Kind::Dynasaga,
            Self::Sgd => Kind::Sgd,
            Self::Ssvrg(_) => Kind::Ssvrg,
            Self::Asgd => Kind::Asgd,
            Self::StrsagaPlus => Kind::StrsagaPlus,
        }
    }
}

impl From<Kind> for Method {
    /// The algorithm with its default settings.
    fn from(kind: Kind) -> Self {
        match kind {
            Kind::Strsaga => Self::Strsaga(Sampling::default()),
            Kind::Dynasaga => Self::Dynasaga(Sampling::default()),
            Kind::Sgd => Self::Sgd,
            Kind::Ssvrg => Self::Ssvrg(SsvrgSchedule::default()),
            Kind::Asgd => Self::Asgd,
            Kind::StrsagaPlus => Self::StrsagaPlus,
        }
    }
}

impl Method {
    fn start_on<M: Model>(self, model: M, setup: Setup) -> Box<dyn Algorithm> {
        let (step_size, draws) = (setup.step_size, setup.seed.draws(self.kind().name()));
        let strsaga = |sampling| Strsaga::new(model, step_size, sampling, draws);
        match self {
            Self::Strsaga(sampling) => Box::new(strsaga(sampling)),
            Self::Dynasaga(sampling) => Box::new(Dynasaga::new(strsaga(sampling))),
            Self::Sgd => Box::new(Sgd::new(model, step_size, draws)),
            Self::Ssvrg(schedule) => Box::new(Ssvrg::new(model, step_size, schedule, draws)),
            Self::Asgd => Box::new(Asgd::new(model, step_size, draws)),
            Self::StrsagaPlus => {
                let AnyModel::Linear(model) = setup.model else {
                    panic!("strsaga-plus applies only to linear models; see `Kind::factorizes`")
                };
                Box::new(StrsagaPlus::new(model, step_size, draws))
            }
        }
    }
}

impl Recipe for Method {
    fn start(&self, setup: Setup) -> Box<dyn Algorithm> {
        match setup.model {
            AnyModel::Linear(model) => self.start_on(model, setup),
            AnyModel::Factorization(model) => self.start_on(model, setup),
        }
    }

    fn built_in(&self) -> Option<Kind> {
        Some(self.kind())
    }

    fn usual_step_size(&self) -> Option<f64> {
        (*self == Self::StrsagaPlus).then_some(StrsagaPlus::UNTUNED_STEP_SIZE)
    }

    fn restarts(&self) -> bool {
        self.kind() == Kind::Dynasaga
    }
}
