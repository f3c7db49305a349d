//! A place in a text that is read as it comes.

use super::{Block, Blocks};
use crate::data::DataFault;

pub struct Cursor {
    pub blocks: Blocks,
    block: Block,
    /// How much of the block has been passed.
    offset: usize,
    /// Where in the block the latest row lies.
    row: std::ops::Range<usize>,
    /// The lines passed so far.
    pub lines: u64,
    /// The line on which the latest row or fault began.
    pub line: u64,
}

impl Cursor {
    pub fn new(blocks: Blocks) -> Self {
        Self { blocks, block: Block::default(), offset: 0, row: 0..0, lines: 0, line: 0 }
    }

    /// The whole lines that have arrived and have not been passed.
    #[inline(always)]
    pub fn rest(&self) -> &[u8] {
        &self.block.text()[self.offset..]
    }

    /// The latest row's text.
    pub fn row(&self) -> &[u8] {
        &self.block.text()[self.row.clone()]
    }

    /// The latest row's text, and what follows it.
    #[inline(always)]
    pub fn row_onwards(&self) -> &[u8] {
        &self.block.text()[self.row.start..]
    }

    #[inline(always)]
    pub fn skip(&mut self, bytes: usize, lines: u64) {
        self.offset += bytes;
        self.lines += lines;
    }

    /// Passes a row, which becomes the latest.
    #[inline(always)]
    pub fn take(&mut self, bytes: usize, lines: u64) {
        (self.row, self.line) = (self.offset..self.offset + bytes, self.lines + 1);
        self.skip(bytes, lines);
    }

    /// Waits for more lines to follow the rest, or returns false at the end of the text.
    pub fn refill(&mut self) -> Result<bool, DataFault> {
        let unfinished = self.rest().to_vec();
        (self.offset, self.row) = (0, 0..0);
        let more = self.blocks.next(&mut self.block).inspect_err(|_| {
            self.skip(0, super::lines(&unfinished).count() as u64);
            self.take(0, 1);
        })?;
        self.block.prepend(&unfinished);
        Ok(more)
    }
}
