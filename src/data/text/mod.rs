//! From a file or a pipe to blocks of whole lines.

mod blocks;
mod cursor;
mod in_order;
mod members;
mod unpack;
mod zip_member;

pub(super) use blocks::{BYTE_ORDER_MARK, Block, Blocks, first_line, lines};
pub(super) use cursor::Cursor;
pub(super) use in_order::{Worker, read_in_order};
pub(super) use unpack::Input;
pub(super) use zip_member::is_usual_for_ratings;
