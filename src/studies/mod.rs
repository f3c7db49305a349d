//! The studies of the paper's claims, which are built on runs and sweeps.

pub mod paper;
pub mod theory;
