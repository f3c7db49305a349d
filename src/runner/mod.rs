//! Carries out a plan: tunes each algorithm's settings, streams each repeat through the algorithms,
//! and sets their risks against the optima.

mod constant;
mod cost;
mod error;
mod job;
mod lineup;
mod memo;
mod notes;
mod pilot;
mod points;
mod race;
mod repeats;
mod search;
mod stop;
mod stream;
mod timing;
mod trial;

pub use cost::Cost;
pub use error::JobError;
pub use job::{Job, run};
pub(crate) use lineup::Lineup;
pub(crate) use points::Scope;
pub(crate) use repeats::Runner;
pub use stop::Stop;
pub(crate) use stream::{Pool, Stream};
pub(crate) use trial::{Contender, Trial};
