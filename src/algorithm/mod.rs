//! The algorithms.

mod kind;

pub use kind::{Kind, Method, Sampling, SsvrgSchedule};
