//! Experiments: their configs, the runner, and the results folder.

pub mod check;
pub mod config;
mod job;
pub mod paper;
pub mod plan;
pub mod results;
pub mod runner;
pub mod sweep;
pub mod theory;

pub use job::{Job, JobError, run};
