//! The LIBSVM format: `label id:value id:value …`, one row a line.

mod line;
mod number;
mod row_reader;
mod start;
mod whole_file;

pub(super) use number::finite;
pub use row_reader::{ParsedRow, RowReader};
pub(super) use whole_file::read;
