//! Reads a whole table in parallel blocks.
//!
//! A thread parses its block on the guess that it starts with a row, and that no row before it or
//! in it changes the encoding. Where that proves wrong, the block is parsed again in its turn.

use super::cell::{self, Decimal, Value};
use super::collector::{Collector, Piece};
use super::open::{Parser, Table};
use super::record::{Cells, Record, Split};
use super::splitter::unclosed;
use super::{TableFault, date};
use crate::data::builder::Builder;
use crate::data::error::Located;
use crate::data::text::{Blocks, Worker, read_in_order};
use crate::data::{DataFault, Excerpt, Label};

struct Store<'a> {
    parser: Parser,
    collector: &'a mut Collector,
    builder: &'a mut Builder,
    lines: u64,
    /// The start of a row that the last block ended in.
    unfinished: Vec<u8>,
}

struct Thread {
    parser: Parser,
    /// The parser's revision when it was last the store's.
    revision: u64,
    dated: bool,
    record: Record,
    piece: Piece,
    /// The good text and its lines, and the fault that follows them.
    bytes: usize,
    lines: u64,
    fault: Option<DataFault>,
}

pub fn read(
    blocks: Blocks,
    table: Table,
    collector: &mut Collector,
    builder: &mut Builder,
) -> Result<(), Located> {
    let Table { parser, outline, lines_above: lines, .. } = table;
    let mut store =
        Store { parser: parser.clone(), collector, builder, lines, unfinished: Vec::new() };
    let thread = || Thread {
        parser: parser.clone(),
        revision: parser.encoder.revision,
        dated: outline.dated,
        record: Record::default(),
        piece: Piece::default(),
        bytes: 0,
        lines: 0,
        fault: None,
    };
    let read = read_in_order(blocks, &mut store, thread);
    read.map_err(|fault| Located::at(store.lines + 1, fault))?;
    if !store.unfinished.is_empty() {
        return Err(Located::at(store.lines + 1, unclosed(&store.unfinished)));
    }
    store.collector.end_file(store.parser.encoder, outline, store.builder.len())
}

impl Worker<Store<'_>> for Thread {
    fn parse(&mut self, text: &[u8]) {
        (self.bytes, self.lines) = (0, 0);
        self.piece.clear();
        self.fault = self.parse_rows(text).err();
    }

    fn store(&mut self, block: &[u8], store: &mut Store) -> Result<(), DataFault> {
        let mut joined = std::mem::take(&mut store.unfinished);
        let mut text = block;
        let revisions = [self.parser.encoder.revision, store.parser.encoder.revision];
        if !joined.is_empty() || revisions != [self.revision; 2] {
            joined.extend_from_slice(text);
            text = &joined;
            self.parser.clone_from(&store.parser);
            self.parse(text);
            store.parser.clone_from(&self.parser);
            self.revision = self.parser.encoder.revision;
        }
        let lines_above = store.lines;
        store.lines += self.lines;
        self.fault.take().map_or(Ok(()), Err)?;
        store.unfinished = text[self.bytes..].to_vec();
        store.collector.append(&mut self.piece, lines_above, store.builder)
    }
}

impl Thread {
    #[inline(never)]
    fn parse_rows(&mut self, block: &[u8]) -> Result<(), DataFault> {
        let Self { parser, record, piece, .. } = self;
        while self.bytes < block.len() {
            let text = &block[self.bytes..];
            match parser.split(text, record)? {
                Split::Row => add_row(record.cells(text), parser, piece, self.dated, self.lines)?,
                Split::Nothing => {}
                Split::Unfinished => break,
            }
            self.bytes += record.bytes;
            self.lines += record.lines;
        }
        Ok(())
    }
}

#[inline(always)]
fn add_row(
    cells: Cells,
    parser: &mut Parser,
    piece: &mut Piece,
    dated: bool,
    lines_above: u64,
) -> Result<(), DataFault> {
    let encoder = &mut parser.encoder;
    let label = encoder.label(cells)?;
    let weight = encoder.weight(cells)?;
    let marks = piece.marks.len();
    encoder.entries(cells, &mut piece.batch.entries, &mut piece.marks)?;
    while let Some(column) = encoder.newly_numeric.pop() {
        piece.newly_numeric.push((column, piece.batch.len()));
    }
    if weight == 0.0 {
        piece.marks.truncate(marks);
        piece.batch.end_weighted_row(0.0, weight);
        return Ok(());
    }
    if let Some(field) = encoder.time {
        let text = cells.get(field);
        let readings = time(text, dated, encoder.decimal)?;
        piece.times.push(readings, text, lines_above + 1);
    }
    let label = match label {
        Some(Label::Text(name)) => piece.label_number(name),
        label => label.and_then(|label| label.number()).unwrap_or_default(),
    };
    piece.batch.end_weighted_row(label, weight);
    Ok(())
}

fn time(text: &[u8], dated: bool, decimal: Decimal) -> Result<date::Readings, TableFault> {
    let readings = match dated {
        true => date::read(text),
        false => match cell::read(text, decimal) {
            Value::Number(number) if number.abs() <= crate::data::MAX_MAGNITUDE => {
                Some([number; 2])
            }
            _ => None,
        },
    };
    readings.ok_or_else(|| TableFault::Time(Excerpt::of(text)))
}
