//! Rows in memory, and the ways to get them.
//!
//! [`load`] gives a whole data set and [`RowReader`] one row at a time. Bytes become blocks of
//! lines in `text`, lines become rows in `libsvm` or `ratings`, and `builder` stores them.

mod builder;
pub mod catalogue;
mod classes;
mod columns;
mod dataset;
mod error;
mod label;
mod libsvm;
mod limits;
mod load;
mod memory;
mod ratings;
mod reader;
mod request;
mod rows;
mod summary;
mod synthetic;
mod text;

pub use dataset::{Dataset, Description};
pub use error::{DataError, DataFault, Excerpt};
pub use label::Label;
pub use libsvm::{ParsedRow, RowReader};
pub use load::{load, names};
pub use memory::available_memory;
pub use request::{Request, Source};
pub use rows::{InvalidRow, Row, Rows, RowsView, Selection};
pub(crate) use rows::{MAX_MAGNITUDE, MAX_WEIGHT, tidy_up};
pub use summary::{Spread, Summary};
pub use synthetic::{Blueprint, CENSUS_FEATURES, CENSUS_ROWS, SYNTHETIC_CENSUS};
