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
pub use error::{DataError, Excerpt, Problem};
pub(crate) use libsvm::tidy_up;
pub use libsvm::{ParsedRow, RowReader};
pub(crate) use limits::MAX_MAGNITUDE;
pub use load::{load, names};
pub use memory::available_memory;
pub use request::{Request, Source, Task};
pub use rows::{Row, Rows, RowsView, Selection};
pub use summary::{Spread, Summary};
pub use synthetic::{Blueprint, CENSUS_FEATURES, CENSUS_ROWS, SYNTHETIC_CENSUS};
