//! Reads rows one at a time, as they come.

use std::io::Read;
use std::path::Path;

use super::line::{self, Head};
use super::start::Start;
use crate::data::text::{Block, Blocks, Input, first_line};
use crate::data::{DataError, DataFault, Label};

/// So many lines show whether the rows have weights.
const SAMPLE_LINES: u64 = 100;

/// A row as its line gives it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ParsedRow<'a> {
    /// The label, unmapped. Only an [`unlabelled`](RowReader::unlabelled) reader gives none.
    pub label: Option<Label<&'a str>>,
    /// How many times the row counts. It is positive: a row of weight 0 is passed over.
    pub weight: f64,
    /// For an [`unlabelled`](RowReader::unlabelled) reader, the word in the label's place.
    pub name: Option<&'a str>,
    /// The pairs (id, value), in the order of their ids, without zeros.
    pub entries: &'a [(u64, f64)],
}

/// Reads LIBSVM rows, plain or compressed, from a source that may never end.
///
/// ```
/// # use strsaga::data::{Label, RowReader};
/// let mut reader = RowReader::new("feed", &b"+1 7:2 3:0.5\n-1 oops\n-1 4:1\n"[..])?;
/// assert_eq!(reader.next_row()?.unwrap().entries, [(3, 0.5), (7, 2.0)]);
/// assert_eq!(reader.next_row().unwrap_err().line, Some(2));
/// assert_eq!(reader.next_row()?.unwrap().label, Some(Label::Number(-1.0)));
/// assert_eq!(reader.next_row()?, None);
/// # Ok::<(), strsaga::data::DataError>(())
/// ```
pub struct RowReader {
    name: String,
    blocks: Blocks,
    block: Block,
    /// How much of the block has been parsed.
    parsed: usize,
    line: u64,
    start: Start,
    entries: Vec<(u64, f64)>,
    row_name: String,
}

impl RowReader {
    /// Reads a file or a named pipe. Like the other constructors, it waits for the first byte.
    pub fn open(path: &Path) -> Result<Self, DataError> {
        Self::from_input(Input::open(path)?)
    }

    /// Reads standard input.
    pub fn stdin() -> Result<Self, DataError> {
        Self::from_input(Input::stdin())
    }

    /// Reads any bytes, which errors will call `name`.
    pub fn new(name: &str, bytes: impl Read + Send + 'static) -> Result<Self, DataError> {
        Self::from_input(Input::stream(name, bytes))
    }

    fn from_input(input: Input) -> Result<Self, DataError> {
        let (name, blocks) = (input.name.clone(), Blocks::endless(input)?);
        Ok(Self {
            name,
            blocks,
            block: Block::default(),
            parsed: 0,
            line: 0,
            start: Start::default(),
            entries: Vec::new(),
            row_name: String::new(),
        })
    }

    /// For predictions: a row may have no label, or a name in its place. Weights are ignored.
    pub fn unlabelled(mut self) -> Self {
        self.start.unlabelled = true;
        self
    }

    /// The next row, as soon as its line is complete, or `None` at the end.
    ///
    /// After an error that has a [`line`](DataError::line), the next call goes on with the line
    /// that follows. Any other error is final.
    pub fn next_row(&mut self) -> Result<Option<ParsedRow<'_>>, DataError> {
        let head = self.advance().map_err(|fault| fault.at_line(&self.name, self.line))?;
        Ok(head.map(|Head { label, weight }| ParsedRow {
            label: (!label.is_nan()).then_some(Label::Number(label)),
            weight,
            name: Some(self.row_name.as_str()).filter(|name| !name.is_empty()),
            entries: &self.entries,
        }))
    }

    /// The number of the line that gave the latest row, counted from 1.
    pub fn line(&self) -> u64 {
        self.line
    }

    /// Whether every row that has arrived has been read, so that the next call may wait.
    pub fn is_drained(&self) -> bool {
        line::has_no_rows(&self.block.text()[self.parsed..])
    }

    fn advance(&mut self) -> Result<Option<Head>, DataFault> {
        loop {
            self.line += 1;
            self.entries.clear();
            if self.parsed == self.block.text().len() {
                self.parsed = 0;
                if !self.blocks.next(&mut self.block)? {
                    self.line -= 1;
                    return Ok(None);
                }
                if self.line <= SAMPLE_LINES {
                    self.start.learn(self.block.text());
                }
                line::reserve(&mut self.entries, self.block.text())?;
            }
            let text = &self.block.text()[self.parsed..];
            let (head, rest) = line::parse(text, self.start, &mut self.entries)
                .inspect_err(|_| self.parsed += first_line(text).1)?;
            self.parsed += text.len() - rest.len();
            match head {
                Some(head) if self.start.unlabelled => {
                    self.row_name.clear();
                    let name = line::name(text, head).unwrap_or_default();
                    self.row_name.push_str(&String::from_utf8_lossy(name));
                    return Ok(Some(Head { weight: 1.0, ..head }));
                }
                Some(head) if head.weight > 0.0 => return Ok(Some(head)),
                _ => {}
            }
        }
    }
}
