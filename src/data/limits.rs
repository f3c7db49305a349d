//! How large an input may be.

/// The longest line, in bytes.
pub(super) const MAX_LINE_BYTES: usize = 64 << 20;
/// The most text in one file, in bytes after decompression.
pub(super) const MAX_TEXT_BYTES: u64 = 64 << 30;
/// The most columns of a table, and the most different keys of JSON Lines.
pub(super) const MAX_COLUMNS: usize = 1 << 20;
pub(super) const MAX_KEYS: usize = 10_000;
/// How far a quoted field may go on past the end of its row's first line.
pub(super) const MAX_QUOTED_BYTES: usize = 1 << 20;
/// With more distinct labels than this, they are not classes.
pub(super) const MAX_CLASSES: usize = 100_000;
