//! What can go wrong in live training, and what to do about it.

use std::io;
use std::path::PathBuf;

use crate::algorithm::{Kind, MethodError};
use crate::data::MAX_MAGNITUDE;

/// Why a learner cannot start, go on, or be stored.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "the messages are the documentation")]
#[non_exhaustive]
pub enum LiveError {
    #[error("{name} must be {requirement}, not {value}")]
    Setting { name: &'static str, requirement: &'static str, value: String },
    #[error("{} runs only in experiments. Train with strsaga-plus, strsaga or sgd", .0.name())]
    NotLive(Kind),
    #[error(
        "{} has no step size that suits all data. Give --step-size (`strsaga run` tunes one on a \
         sample), or use strsaga-plus",
        .0.name()
    )]
    NoStepSize(Kind),
    #[error(transparent)]
    Method(#[from] MethodError),
    #[error(transparent)]
    Row(#[from] BadRow),
    #[error("the window and the backlog do not fit in memory. Start again with a smaller --window")]
    Full,
    #[error(
        "training has diverged, so this model is not saved. Start again with a smaller \
         --step-size, or scale the features"
    )]
    Diverged,
    #[error("{}: {problem}", path.display())]
    File { path: PathBuf, problem: FileProblem },
    #[error("liblinear needs two classes, and the model has seen one at most. Train it on both")]
    OneClass,
    #[error("liblinear's labels are 32-bit integers, and {0} is not. Train with --positive")]
    UnfitLabel(f64),
    #[error(
        "the model has a feature 0, and liblinear counts from 1. Export with --shift-ids, and add \
         1 to every id in the rows that liblinear gets"
    )]
    ZeroId,
    #[error(
        "the model has the feature id {0}, and liblinear's ids stay below 2^31 − 1. Use \
         `strsaga predict`, or train on smaller ids"
    )]
    LargeId(u64),
}

/// Why a row is refused. The learner is then as it was before.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[allow(missing_docs, reason = "the messages are the documentation")]
#[non_exhaustive]
pub enum BadRow {
    #[error(
        "the label {label} is a third class, after {} and {}. Correct it, choose the labels that \
         count as +1 with --positive, or predict values with --loss squared",
        known[0], known[1]
    )]
    ThirdLabel { label: f64, known: [f64; 2] },
    #[error("{0:e} is not a number within ±{MAX_MAGNITUDE:e}. Scale it, or leave it out")]
    Number(f64),
    #[error("feature {0} is given twice. Keep one value, or add the two up")]
    RepeatedId(u64),
}

/// What is wrong with a model file.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "the messages are the documentation")]
#[non_exhaustive]
pub enum FileProblem {
    #[error("cannot read the model: {0}. Check the path")]
    Read(io::Error),
    #[error("cannot write the model: {0}. Any earlier file is unchanged")]
    Write(io::Error),
    #[error(
        "this is not a strsaga model, or its start is damaged. Name a file from `strsaga train`"
    )]
    Foreign,
    #[error("the model has format {0}, which is newer than this release reads. Upgrade strsaga")]
    Newer(u32),
    #[error("the model is damaged or cut short. Restore a copy, or train it again")]
    Damaged,
}
