//! From a file or a pipe to blocks of whole lines.

mod blocks;
mod unpack;
mod zip_member;

pub(super) use blocks::{BYTE_ORDER_MARK, Block, Blocks, first_line};
pub(super) use unpack::Input;
