//! What can go wrong in live training, and what to do about it.

use std::io;
use std::path::PathBuf;

use crate::algorithm::{Kind, MethodError};
use crate::data::{BadLabel, Label, MAX_MAGNITUDE, MAX_WEIGHT};
use crate::output::OutputError;

/// Why a learner cannot start, go on, or be stored.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "the messages are the documentation")]
#[non_exhaustive]
pub enum LiveError {
    #[error("{name} must be {requirement}, not {value}")]
    Setting { name: &'static str, requirement: &'static str, value: String },
    #[error("{name} is {given}, but the model has {saved}. Keep that, or train a new model")]
    Unchangeable { name: &'static str, given: String, saved: String },
    #[error("{} runs only in experiments. Train with one of {}", .0.name(), Kind::trainable_names())]
    NotLive(Box<Kind>),
    #[error(transparent)]
    Method(#[from] MethodError),
    #[error("{algorithm} serves {most} features at most. Train with {alternative}")]
    TooWide { algorithm: String, most: usize, alternative: &'static str },
    #[error(transparent)]
    Row(#[from] BadRow),
    #[error("row {row} of the batch, counted from 0: {problem}")]
    InBatch { row: usize, problem: BadRow },
    #[error("the model knows its features by number, and not by name. Give it their ids")]
    NoNames,
    #[error("{0}")]
    Bytes(FileProblem),
    #[error("the model has outgrown the memory. Give it a smaller window, or fewer ids")]
    Full,
    #[error(
        "training has diverged, so this model is not saved. Start again with a smaller step size, \
         or scale the features"
    )]
    Diverged,
    #[error("{0}. Any earlier model is unchanged")]
    Save(#[from] OutputError),
    #[error("{}: {problem}", path.display())]
    File { path: PathBuf, problem: FileProblem },
    #[error("liblinear needs two classes, and the model has seen one at most. Train it on both")]
    OneClass,
    #[error("liblinear's labels are 32-bit integers, and {0} is not")]
    UnfitLabel(Label),
    #[error("liblinear cannot name the categories or missing values of a table. Export it as JSON")]
    NamedIds,
    #[error("the model has a feature 0, and liblinear counts from 1")]
    ZeroId,
    #[error(
        "the model has the feature id {0}, and liblinear's ids stay below 2^31 − 1. Export it as \
         JSON, or train on smaller ids"
    )]
    LargeId(u64),
}

/// Why a row is refused. The learner is then as it was before.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[allow(missing_docs, reason = "the messages are the documentation")]
#[non_exhaustive]
pub enum BadRow {
    #[error(
        "the label {label} is a third class, after {} and {}. Correct it, choose the positive \
         labels, or predict values with the squared loss",
        known[0], known[1]
    )]
    ThirdLabel { label: Label, known: Box<[Label; 2]> },
    #[error("the label {0} is not a number, and the squared loss predicts numbers. Correct it")]
    TextLabel(String),
    #[error("{0:e} is not a number within ±{MAX_MAGNITUDE:e}. Scale it, or leave it out")]
    Number(f64),
    #[error("the weight {0:?} is not from 0 to {MAX_WEIGHT:e}. Correct it")]
    Weight(f64),
    #[error("feature {0} is given twice. Keep one value, or add the two up")]
    RepeatedId(u64),
    #[error("the column {0:?} is given twice. Keep one value")]
    RepeatedName(String),
    #[error("{text:?} is not a number, and the column {column:?} has numbers. Correct it")]
    NotANumber { column: String, text: String },
}

impl From<BadLabel> for BadRow {
    fn from(problem: BadLabel) -> Self {
        match problem {
            BadLabel::Number(number) => Self::Number(number),
            BadLabel::Text(text) => Self::TextLabel(text),
            BadLabel::Third { label, known } => Self::ThirdLabel { label, known },
        }
    }
}

impl From<BadLabel> for LiveError {
    fn from(problem: BadLabel) -> Self {
        Self::Row(problem.into())
    }
}

/// What is wrong with a model file.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "the messages are the documentation")]
#[non_exhaustive]
pub enum FileProblem {
    #[error("cannot read the model: {0}. Check the path")]
    Read(io::Error),
    #[error(
        "this is not a strsaga model, or its start is damaged. Name a file that training saved"
    )]
    Foreign,
    #[error("the model has format {0}, which is newer than this release reads. Upgrade strsaga")]
    Newer(u32),
    #[error("the model was trained with {0}, which is not built into this release")]
    Algorithm(String),
    #[error("the model is damaged or cut short. Restore a copy, or train it again")]
    Damaged,
    #[error("the model does not fit in the memory that is free. Allow this process more")]
    TooLarge,
    #[error("this is an export, which predicts but cannot learn. Name the model that it came from")]
    Export,
    #[error("this JSON is not an exported model: {0}. Export the model again")]
    Json(String),
}
