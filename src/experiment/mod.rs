//! Experiments: their configs, the runner, and the results folder.

pub mod check;
pub mod config;
pub mod plan;
pub mod results;
pub mod runner;
