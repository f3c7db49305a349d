//! What to load, and how to prepare it.

use std::path::PathBuf;

/// Where rows come from.
#[derive(Clone, Debug, PartialEq)]
pub enum Source {
    /// A file, plain or compressed.
    File(PathBuf),
    /// Standard input, plain or compressed.
    Stdin,
    /// One of [`names`](super::names).
    Named(String),
}

/// What the labels mean.
#[derive(Clone, Debug, PartialEq)]
pub enum Task {
    /// LIBSVM rows whose labels become −1 and +1.
    Classes {
        /// The labels that become +1. Without it there must be two, and the larger does.
        positive: Option<Vec<f64>>,
    },
    /// LIBSVM rows whose labels are values to predict.
    Values,
    /// A table of user, item and rating.
    Ratings,
}

/// The argument of [`load`](super::load).
#[derive(Clone, Debug, PartialEq)]
pub struct Request {
    /// The training rows.
    pub source: Source,
    /// Separate test rows.
    pub test: Option<Source>,
    /// What the labels mean.
    pub task: Task,
    /// Scales each row to length 1, before the intercept is added. Ratings are never scaled.
    pub unit_rows: bool,
    /// Appends a last column that is 1 in every row. Ratings never get one.
    pub intercept: bool,
}
