//! The algorithms: one short file each, over one stepping core.
//!
//! An algorithm is a type that implements [`Algorithm`], and a [`Kind`] that declares its name,
//! settings and abilities. Yours is declared in the same way as the [`built_in`] ones.

mod asgd;
mod dynasaga;
mod iterate;
mod kind;
mod list;
mod method;
mod passes;
mod setting;
mod setup;
mod sgd;
mod ssvrg;
mod state;
mod stepping;
mod strsaga;
mod strsaga_plus;

pub use iterate::Iterate;
pub use kind::{Ability, Kind, Recipe};
pub use list::built_in;
pub use method::{Method, MethodError};
pub use setting::{Choice, Setting};
pub use setup::Setup;
pub use state::State;
pub use stepping::Algorithm;

pub(crate) use setting::{Form, STEP_SIZE};
