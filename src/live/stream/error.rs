//! Why training or predicting on a stream ends early.

use std::io;
use std::path::PathBuf;

use crate::data::{DataError, Label};
use crate::live::{BadRow, LiveError};
use crate::output::OutputError;

/// Why a [`Training`](super::Training) or a [`Serving`](super::Serving) cannot start or go on.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "the messages are the documentation")]
#[non_exhaustive]
pub enum StreamError {
    #[error(transparent)]
    Live(#[from] LiveError),
    /// If it has a line, the line could have been skipped.
    #[error(transparent)]
    Data(#[from] DataError),
    #[error("{file}, line {line}: {problem}")]
    BadRow { file: String, line: u64, problem: BadRow },
    #[error(
        "{file}, line {line}: labels other than {} and {}, such as {label}, are too common beside \
         one of those two to be slips. Correct the stray label, choose the positive \
         labels, or predict values with the squared loss",
        known[0], known[1]
    )]
    WrongClasses { file: String, line: u64, label: Label, known: Box<[Label; 2]> },
    #[error("{0} gave no rows")]
    NoRows(String),
    #[error("{input} does not begin with the {rows} rows that the last run read")]
    NotReplayed { input: String, rows: u64 },
    #[error(
        "{0} begins like the last run's input, but lacks the rows that it read last, so it is not \
         clear which rows are new. Give the new rows alone"
    )]
    LostPlace(String),
    #[error(
        "the model takes the column {column} as {saved}, and not as {given}. Keep that, or train a \
         new model"
    )]
    OtherColumns { column: String, saved: String, given: &'static str },
    #[error("{0}")]
    ShiftedIds(String),
    #[error("{} exists", .0.display())]
    ModelExists(PathBuf),
    #[error("{} exists, and is not this model's. Remove it, or choose another name", .0.display())]
    LogExists(PathBuf),
    /// An output is refused before the work.
    #[error(transparent)]
    Refused(#[from] OutputError),
    /// An output has failed during the work.
    #[error(transparent)]
    Write(OutputError),
    #[error("cannot {action}: {error}")]
    System { action: &'static str, error: io::Error },
}
