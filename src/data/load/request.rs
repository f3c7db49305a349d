//! What to load, and how to prepare it.

use std::path::PathBuf;

use super::Given;
use crate::Objective;
use crate::data::Columns;

/// Where rows come from.
#[derive(Clone, Debug, PartialEq)]
pub enum Source {
    /// A file, plain or compressed.
    File(PathBuf),
    /// Standard input, plain or compressed.
    Stdin,
    /// One of [`names`](crate::data::names).
    Named(String),
    /// A program's own table or matrix.
    Memory(Given),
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
    /// Which columns of a table are what, and which labels are positive.
    pub columns: Columns,
    /// Appends a last column that is 1 in every row. Ratings never get one.
    pub intercept: bool,
}

impl Request {
    /// The rows as they are, with no test file and no intercept.
    pub fn new(source: Source, objective: Objective) -> Self {
        Self { source, test: None, objective, columns: Columns::default(), intercept: false }
    }
}
