//! Learning on streaming data: STRSAGA, its rivals, and experiments that compare them.
//!
//! To train on a stream, start at [`live::Learner`]; to run an experiment, at [`experiment::run`];
//! to add an algorithm of your own, at [`algorithm::Kind`].

pub mod algorithm;
pub mod arrival;
mod config;
pub mod data;
pub mod experiment;
pub mod live;
pub mod model;
mod number;
mod objective;
pub mod output;
pub mod random;
pub mod report;
mod results;
mod runner;
mod store;
mod studies;
mod sweep;

pub use objective::Objective;
