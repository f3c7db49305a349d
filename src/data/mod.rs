//! Rows in memory, and the ways to get them.

mod dataset;
mod rows;

pub use dataset::{Dataset, Description};
pub use rows::{Row, Rows, RowsView, Selection, Span};
