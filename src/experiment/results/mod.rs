//! What a run found, in memory and in its folder.

mod record;
mod statistics;

pub use record::{
    AlgorithmRecord, CurveRow, FORMAT_VERSION, Reference, Results, RunRecord, Setting, Status,
};
pub use statistics::{Quartiles, Score, SummaryRow};
