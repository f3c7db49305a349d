//! Rows in memory, and the ways to get them.

mod census;
mod dataset;
mod load;
mod memory;
mod request;
mod rows;

pub use census::SYNTHETIC_CENSUS;
pub use dataset::{Dataset, Description};
pub use load::{DataError, load, names};
pub use memory::available_memory;
pub use request::{Request, Source, Task};
pub use rows::{Row, Rows, RowsView, Selection, Span};
