//! The algorithms: one short file each, over one stepping core.

mod asgd;
mod dynasaga;
mod iterate;
mod kind;
mod passes;
mod sgd;
mod ssvrg;
mod strsaga;
mod strsaga_plus;

use std::fmt::Debug;

pub use asgd::Asgd;
pub use dynasaga::Dynasaga;
pub use kind::{Kind, Method};
pub use sgd::Sgd;
pub use ssvrg::{Ssvrg, SsvrgSchedule};
pub use strsaga::{Sampling, Strsaga};
pub use strsaga_plus::StrsagaPlus;

use crate::data::RowsView;
use crate::model::AnyModel;
use crate::random::Seed;

/// A learner that only steps. It knows nothing of files, evaluation or rows yet to come.
pub trait Algorithm: Send {
    /// Spends at most `budget` gradient computations on the rows that have arrived.
    ///
    /// `arrived` begins with the rows of the last call, and may have more features.
    fn advance(&mut self, arrived: RowsView, budget: u64);

    /// Writes the current model into `weights`, which fits the rows of the last call.
    fn write_weights(&self, weights: &mut [f64]);

    /// The distinct points that the model rests on.
    fn sample_size(&self) -> usize;

    /// The gradient computations behind the model.
    fn gradients(&self) -> u64;
}

/// What an algorithm starts from.
#[derive(Clone, Copy, Debug)]
pub struct Setup {
    /// The objective.
    pub model: AnyModel,
    /// η.
    pub step_size: f64,
    /// The source of its random numbers.
    pub seed: Seed,
}

/// A way to start an algorithm, for each repeat and for each step size that tuning tries.
///
/// The runner remembers results under the `Debug` text, which must therefore show every setting.
pub trait Recipe: Debug + Send + Sync {
    /// The algorithm before its first tick.
    fn start(&self, setup: Setup) -> Box<dyn Algorithm>;

    /// Which of this crate's algorithms it is, if any.
    fn built_in(&self) -> Option<Kind> {
        None
    }

    /// If the step size has no unit, the one that suits most data. Tuning then starts there,
    /// and not from the rows' curvature.
    fn usual_step_size(&self) -> Option<f64> {
        None
    }

    /// Whether the model depends only on the rows that have arrived and the sum of the budgets.
    /// The runner may then skip ticks, and work on several at once.
    fn restarts(&self) -> bool {
        false
    }
}
