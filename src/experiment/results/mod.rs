//! What a run found, in memory and in its folder.

mod error;
pub(crate) mod folder;
mod record;
mod scorecard;
mod staging;
mod statistics;
pub(super) mod store;
pub(super) mod tables;

pub use error::FolderError;
pub use folder::{find_runs, has_figures};
pub use record::{
    AlgorithmRecord, CurveRow, FORMAT_VERSION, Reference, Results, RunRecord, Setting, Status,
};
pub use scorecard::Scorecard;
pub use staging::Staging;
pub use statistics::{Quartiles, Score, SummaryRow};
pub(crate) use statistics::{late_score, offline_sample_size, quantile};
pub use store::{load, save, stage};
