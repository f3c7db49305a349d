//! Learning on streaming data: STRSAGA, its rivals, and experiments that compare them.
//!
//! To train on a stream, start at [`live::Learner`]; to add an algorithm of your own, at
//! [`algorithm::Kind`]. With the default feature `experiments`, `experiment::run` runs a config and
//! `report` draws its results.
#![cfg_attr(
    not(feature = "experiments"),
    allow(dead_code, unused_imports, reason = "the core also has what only experiments call")
)]

extern crate self as strsaga;

pub mod algorithm;
#[cfg(feature = "experiments")]
#[doc(hidden)]
pub mod cli;
pub mod data;
pub mod live;
pub mod model;
mod objective;
pub mod output;
pub mod random;

#[cfg(feature = "experiments")]
pub mod arrival;
#[cfg(feature = "experiments")]
mod config;
#[cfg(feature = "experiments")]
pub mod experiment;
#[cfg(feature = "experiments")]
mod number;
#[cfg(feature = "experiments")]
mod parallel;
#[cfg(feature = "experiments")]
pub mod report;
#[cfg(feature = "experiments")]
mod results;
#[cfg(feature = "experiments")]
mod runner;
#[cfg(feature = "experiments")]
mod store;
#[cfg(feature = "experiments")]
mod studies;
#[cfg(feature = "experiments")]
mod sweep;
#[cfg(feature = "experiments")]
mod text;

pub use objective::Objective;
