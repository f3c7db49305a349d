//! What to load, and how to prepare it.

use std::path::PathBuf;

use crate::Objective;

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

/// The argument of [`load`](super::load).
#[derive(Clone, Debug, PartialEq)]
pub struct Request {
    /// The training rows.
    pub source: Source,
    /// Separate test rows.
    pub test: Option<Source>,
    /// Says what the labels are: classes, values to predict, or ratings.
    pub objective: Objective,
    /// The labels that become +1. Without it there must be two, and the larger does.
    pub positive: Option<Vec<f64>>,
    /// Scales each row to length 1, before the intercept is added. Ratings are never scaled.
    pub unit_rows: bool,
    /// Appends a last column that is 1 in every row. Ratings never get one.
    pub intercept: bool,
}

impl Request {
    /// The rows as they are, with no test file and no intercept.
    pub fn new(source: Source, objective: Objective) -> Self {
        Self { source, test: None, objective, positive: None, unit_rows: false, intercept: false }
    }
}
