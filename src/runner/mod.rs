//! Carries out a plan: tunes each algorithm's settings, streams each repeat through the algorithms,
//! and sets their risks against the optima.

mod constant;
mod cost;
mod job;
mod lineup;
mod memo;
mod pilot;
mod repeats;
mod search;
mod stop;
mod stream;
mod timing;
mod trial;

pub use cost::Cost;
pub use job::{Job, JobError, run};
pub(crate) use lineup::Lineup;
pub(crate) use repeats::Runner;
pub use stop::Stop;
pub(crate) use stream::{Pool, Stream};
pub(crate) use trial::{Contender, Scope, Trial};
