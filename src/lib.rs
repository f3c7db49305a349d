//! Learning on streaming data: STRSAGA, its rivals, and experiments that compare them.
//!
//! To train on a stream, start at [`live::Learner`]; to run an experiment, at [`experiment::run`].
//!
//! Each module uses only those before it in this list: [`random`], [`data`], [`arrival`],
//! [`model`], [`algorithm`], [`live`], [`experiment`], [`report`].

pub mod algorithm;
pub mod arrival;
pub mod data;
pub mod experiment;
pub mod live;
pub mod model;
mod objective;
pub mod random;
pub mod report;

pub use objective::Objective;
