//! Reads a whole file.

use super::line;
use super::start::Start;
use crate::data::DataFault;
use crate::data::builder::{Batch, Builder};
use crate::data::error::Located;
use crate::data::text::{Blocks, Worker, read_in_order};

struct Store<'a> {
    builder: &'a mut Builder,
    lines: u64,
}

/// What one block gave.
#[derive(Default)]
struct Piece {
    start: Start,
    batch: Batch,
    /// The good lines, and the fault that follows them.
    lines: u64,
    fault: Option<DataFault>,
}

pub fn read(blocks: Blocks, start: Start, builder: &mut Builder) -> Result<(), Located> {
    let mut store = Store { builder, lines: 0 };
    read_in_order(blocks, &mut store, || Piece { start, ..Piece::default() })
        .map_err(|fault| Located::at(store.lines + 1, fault))
}

impl Worker<Store<'_>> for Piece {
    fn parse(&mut self, text: &[u8]) {
        self.lines = 0;
        self.fault = self.parse_lines(text).err();
    }

    fn store(&mut self, _: &[u8], store: &mut Store) -> Result<(), DataFault> {
        store.lines += self.lines;
        self.fault.take().map_or_else(|| store.builder.append(&self.batch), Err)
    }
}

impl Piece {
    #[inline(never)]
    fn parse_lines(&mut self, mut text: &[u8]) -> Result<(), DataFault> {
        let Self { start, batch, lines, .. } = self;
        batch.clear();
        line::reserve(&mut batch.entries, text)?;
        while !text.is_empty() {
            let head;
            (head, text) = line::parse(text, *start, &mut batch.entries)?;
            if let Some(head) = head {
                batch.end_weighted_row(head.label, head.weight);
            }
            *lines += 1;
        }
        Ok(())
    }
}
