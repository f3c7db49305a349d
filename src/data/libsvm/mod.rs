//! The LIBSVM format: `label id:value id:value …`, one row a line.

mod line;
mod number;
mod start;
mod stream;
mod whole_file;

pub(super) use line::has_no_rows;
pub(super) use number::{finite, leading_digits, spelt_by};
pub(super) use start::{Start, resembles};
pub(super) use stream::next_row;
pub(super) use whole_file::read;
