//! What is asked of a table.

use crate::data::{Columns, Encoding};

/// What the rows are for, and so what their labels must be.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Purpose {
    /// Numbers or text.
    Classes,
    /// Numbers.
    Values,
    Ratings,
    /// No label is needed.
    Predictions,
}

#[derive(Clone, Copy)]
pub struct Wishes<'a> {
    pub columns: &'a Columns,
    pub purpose: Purpose,
    /// The encoding of the training rows, which these must follow.
    pub known: Option<&'a Encoding>,
    /// The training rows were LIBSVM, so no table will do.
    pub libsvm_only: bool,
}

/// Whether a row is a header.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Verdict {
    Row,
    Likely,
    /// It has names that were asked for.
    Certain,
}
