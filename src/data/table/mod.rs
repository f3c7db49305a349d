//! Tables: CSV and its kin, ARFF and JSON Lines, with features or with ratings.
//!
//! A sample of the first lines gives a `layout`, and with the user's wishes each column's role.
//! From then on a `splitter` cuts each row into cells and the `encoder` turns those into
//! entries, for a `whole_file` and for a `stream` alike.

mod arff;
mod cell;
mod collector;
mod date;
mod delimited;
mod dialect;
mod doubt;
mod encoder;
mod fault;
mod header;
mod json;
mod kinds;
mod layout;
mod open;
mod plain;
mod ratings;
mod record;
mod roles;
mod splitter;
mod stream;
mod timeline;
mod whole_file;
mod wishes;

pub(super) use collector::{Collected, Collector};
pub use fault::TableFault;
pub(super) use layout::Syntax;
pub(super) use open::Table;
pub(super) use stream::Stream;
pub(super) use whole_file::read;
pub(super) use wishes::{Purpose, Wishes};
