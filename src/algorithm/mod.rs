//! The algorithms: one short file each, over one stepping core.
//!
//! An algorithm is a type that implements [`Algorithm`], and a [`Kind`] that declares its name,
//! settings and abilities. Yours is declared in the same way as the [`built_in`] ones. If it takes
//! one step on each row that it visits, write only that step, as a [`Rule`]: a [`Stepper`] does
//! the rest.

mod average;
mod cells;
mod closure;
#[cfg(test)]
mod documented;
mod interface;
mod iterate;
mod kind;
mod method;
mod order;
mod quick;
mod sample;
mod setting;
mod setup;
mod state;
mod stepper;
mod window;

use std::sync::{Arc, LazyLock};

pub use interface::Algorithm;
pub use iterate::Iterate;
pub use kind::{Ability, Kind, Recipe};
pub use method::{Method, MethodError};
pub use order::Order;
pub use sample::Sample;
pub use setting::{Choice, Setting};
pub use setup::Setup;
pub use state::State;
pub use stepper::{Rule, Stepper, Visit};
pub use window::Window;

pub(crate) use setting::{Form, STEP_SIZE};

/// Declares the algorithms' modules, each of which has a function `kind`, and lists them.
macro_rules! list {
    ($($module:ident,)+) => {
        $(mod $module;)+
        static KINDS: LazyLock<Vec<Kind>> = LazyLock::new(|| vec![$($module::kind()),+]);
    };
}

// An algorithm's place decides its colour, so new ones go last.
list! {
    strsaga,
    dynasaga,
    sgd,
    ssvrg,
    asgd,
    strsaga_plus,
    adagrad,
    ftrl,
    adam,
    sdca,
    svrg,
    adaptive,
    strsaga_newton,
}

/// Every built-in algorithm. The first four are the paper's.
pub fn built_in() -> &'static [Kind] {
    &KINDS
}

impl Kind {
    /// The built-in algorithm that has this name in a config.
    pub fn named(name: &str) -> Option<Self> {
        built_in().iter().find(|kind| kind.name() == name).cloned()
    }

    /// The names of the built-in algorithms that a live learner can use, as a list in words.
    pub fn trainable_names() -> String {
        let kinds = built_in().iter().filter(|kind| kind.can(Ability::Train));
        Vec::from_iter(kinds.map(Self::name)).join(", ")
    }

    /// A user's algorithm is not, even under the name of one that is.
    pub(crate) fn is_built_in(&self) -> bool {
        built_in().iter().any(|kind| Arc::ptr_eq(&kind.linear, &self.linear))
    }
}
