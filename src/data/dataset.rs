//! A loaded data set, ready to stream.

use serde::{Deserialize, Serialize};

use super::Rows;

/// Rows with their labels mapped, their columns renumbered and any intercept appended.
#[derive(Clone, Debug)]
pub struct Dataset {
    /// The training file's rows, followed by those of a separate test file, if any.
    pub rows: Rows,
    /// What the rows are, for titles and for `run.json`.
    pub description: Description,
}

/// The identity and shape of a data set.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Description {
    /// The catalogue's or the file's name. It contains "synthetic" for generated data.
    pub name: String,
    /// A digest of the rows as they were parsed, in hexadecimal.
    pub hash: String,
    /// Rows in the training file.
    pub rows: usize,
    /// Rows in a separate test file.
    pub test_rows: usize,
    /// Distinct features, without the intercept; for ratings, users plus items.
    pub features: usize,
    /// Stored values in the training file, without the intercept.
    pub nonzeros: usize,
    /// How labels became classes, such as "2 → +1, 1 → −1", unless they are used as they are.
    pub label_mapping: Option<String>,
}
