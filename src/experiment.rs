//! Experiments: from a [`Config`](config::Config) to [`Results`](results::Results), their folders,
//! sweeps, and the paper's studies.

pub use crate::runner::{Cost, Job, JobError, Stop, run};

/// Configs: from TOML and overrides to a checked [`Config`](config::Config).
pub mod config {
    pub use crate::config::*;
}

/// What a run found, and the verdicts that follow from it.
pub mod results {
    pub use crate::results::*;
}

/// Folders of results, of every kind.
pub mod store {
    pub use crate::store::*;
}

/// Sweeps: one experiment for each combination of the `[sweep]` lists.
pub mod sweep {
    pub use crate::sweep::*;
}

/// The poster's theorem, measured on a convex problem.
pub mod theory {
    pub use crate::studies::theory::*;
}

/// The reproduction of the paper's experiments.
pub mod paper {
    pub use crate::studies::paper::*;
}
