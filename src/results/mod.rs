//! What a run found, and the verdicts that follow from it.

mod caveats;
mod check;
mod compare;
mod curve;
mod measure;
mod paired;
mod program;
mod quartiles;
mod record;
mod run;
mod score;
mod scorecard;
mod stored;
mod tables;

pub use check::{Check, Verdict};
pub use compare::{Change, Comparison, Incomparable, Outcome as ChangeKind, Side, compare};
pub use curve::{CurveRow, Status};
pub use measure::{Measure, UnknownMeasure};
pub use paired::{Estimate, Paired, Standing};
pub use program::Program;
pub use quartiles::Quartiles;
pub use record::{AlgorithmRecord, Candidate, Order, Reference, RunRecord, Setting};
pub use run::Results;
pub use score::Score;
pub use scorecard::{Scoreboard, Scorecard};

pub(crate) use curve::offline_sample_size;
pub(crate) use program::identity;
pub(crate) use quartiles::quantile;
pub(crate) use score::{geometric_mean, mean};
pub(crate) use tables::{spread_fields, spread_names};
