//! Experiments: their configs, the runner, and the results folder.

pub mod config;
pub mod plan;
pub mod results;
