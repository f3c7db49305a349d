//! Reads rows one at a time, as they come.

use std::io::Read;
use std::path::Path;

use super::format::{self, Format};
use super::libsvm::{self, Start};
use super::parsed_row::RowBuffer;
use super::table::{self, Purpose, Wishes};
use super::text::{Blocks, Cursor, Input};
use super::{Columns, DataError, Encoding, ParsedRow};

/// Reads LIBSVM rows or a table, plain or compressed, from a source that may never end.
///
/// ```
/// # use strsaga::data::{Label, RowReader};
/// let mut reader = RowReader::new("feed", &b"+1 7:2 3:0.5\n-1 oops\n-1 4:1\n"[..])?;
/// assert_eq!(reader.next_row()?.unwrap().entries, [(3, 0.5), (7, 2.0)]);
/// assert_eq!(reader.next_row().unwrap_err().line, Some(2));
/// assert_eq!(reader.next_row()?.unwrap().label, Some(Label::Number(-1.0)));
/// assert_eq!(reader.next_row()?, None);
///
/// let mut reader = RowReader::new("log", &b"age,city,clicked\n31,Oslo,yes\n"[..])?;
/// let row = reader.next_row()?.unwrap();
/// assert_eq!((row.label, row.entries[0]), (Some(Label::Text("yes")), (1, 31.0)));
/// let (id, _) = row.entries[1];
/// assert_eq!(reader.name_of(id).unwrap(), "city=Oslo");
/// # Ok::<(), strsaga::data::DataError>(())
/// ```
pub struct RowReader {
    name: String,
    cursor: Cursor,
    /// A regular file never keeps a reader waiting, so more of it is looked at first.
    is_file: bool,
    columns: Columns,
    purpose: Purpose,
    /// What a model was trained on: a table, or LIBSVM rows.
    known: Option<Option<Encoding>>,
    state: State,
    row: RowBuffer,
}

enum State {
    Unopened,
    Libsvm(Start),
    Table(Box<table::Stream>),
    Failed,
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
        Ok(Self {
            name: input.name.clone(),
            is_file: input.is_file(),
            cursor: Cursor::new(Blocks::endless(input)?),
            columns: Columns::default(),
            purpose: Purpose::Classes,
            known: None,
            state: State::Unopened,
            row: RowBuffer::default(),
        })
    }

    /// Chooses a table's columns. Like the other options, it must come before the first row.
    pub fn with_columns(self, columns: Columns) -> Self {
        Self { columns, ..self }
    }

    /// Reads rows like those that an earlier reader's [`encoding`](Self::encoding) came from: the
    /// same table with its columns in any order, or LIBSVM rows if it gave none. Of the chosen
    /// columns, only the id then counts.
    pub fn encoded_as(self, encoding: Option<Encoding>) -> Self {
        Self { known: Some(encoding), ..self }
    }

    /// For regression: a label that is not a number is a fault of its line.
    pub fn with_numeric_labels(self) -> Self {
        Self { purpose: Purpose::Values, ..self }
    }

    /// For predictions: a row may have no label, or in LIBSVM a name in its place. Weights are
    /// ignored, and the encoding does not change.
    pub fn unlabelled(self) -> Self {
        Self { purpose: Purpose::Predictions, ..self }
    }

    /// The next row, as soon as its line is complete, or `None` at the end.
    ///
    /// After an error that has a [`line`](DataError::line), the next call goes on with the line
    /// that follows. Any other error is final.
    pub fn next_row(&mut self) -> Result<Option<ParsedRow<'_>>, DataError> {
        if let State::Unopened = self.state {
            self.state = State::Failed;
            self.state = self.recognise()?;
        }
        let (cursor, row) = (&mut self.cursor, &mut self.row);
        let found = match &mut self.state {
            State::Libsvm(start) => libsvm::next_row(cursor, start, row),
            State::Table(stream) => stream.next_row(cursor, row),
            State::Unopened | State::Failed => Ok(false),
        };
        Ok(found.map_err(|fault| fault.at_line(&self.name, cursor.line))?.then(|| row.row()))
    }

    /// The number of the line that gave the latest row, counted from 1.
    pub fn line(&self) -> u64 {
        self.cursor.line
    }

    /// The latest row as it is written, without its line end. Unlike a table's entries, this does
    /// not depend on the rows that came before.
    pub fn text(&self) -> &[u8] {
        self.cursor.row().trim_ascii_end()
    }

    /// Whether every row that has arrived has been read, so that the next call may wait.
    pub fn is_drained(&self) -> bool {
        match &self.state {
            State::Libsvm(_) => libsvm::has_no_rows(self.cursor.rest()),
            State::Table(stream) => stream.is_drained(),
            State::Unopened | State::Failed => true,
        }
    }

    /// A table's encoding, as of the latest row. It changes as rows come.
    pub fn encoding(&self) -> Option<&Encoding> {
        match (&self.state, &self.known) {
            (State::Table(stream), _) => Some(stream.encoding()),
            (_, known) => known.as_ref()?.as_ref(),
        }
    }

    /// Puts back the means that an earlier [`encoding`](Self::encoding) held, after rows that it
    /// had counted already have been read again.
    pub fn restore_means(&mut self, earlier: &Encoding) {
        if let State::Table(stream) = &mut self.state {
            stream.restore_means(earlier);
        }
    }

    /// For a table, the name of an id of the latest row: `age`, `age is missing` or `city=Oslo`.
    pub fn name_of(&self, id: u64) -> Option<String> {
        let State::Table(stream) = &self.state else { return None };
        let Some(&(_, column)) = self.marks().iter().find(|mark| mark.0 == id) else {
            return stream.encoding().name_of(id).map(String::from);
        };
        let mut name = String::new();
        self.name_mark(column, &mut name);
        Some(name)
    }

    /// The latest row's categories and missing numbers: the id and the column of each.
    pub(crate) fn marks(&self) -> &[(u64, usize)] {
        if let State::Table(stream) = &self.state { stream.marks() } else { &[] }
    }

    /// Appends the name of one of the [`marks`](Self::marks).
    pub(crate) fn name_mark(&self, column: usize, name: &mut String) {
        if let State::Table(stream) = &self.state {
            stream.name_mark(column, &self.cursor, name);
        }
    }

    /// How many values the rows of a table have lacked so far.
    pub fn missing_values(&self) -> u64 {
        if let State::Table(stream) = &self.state { stream.missing_values() } else { 0 }
    }

    /// What looked like a mistake in a table's first rows, such as an id taken as a feature.
    pub fn doubts(&self) -> Vec<String> {
        if let State::Table(stream) = &self.state { stream.doubts() } else { Vec::new() }
    }

    fn recognise(&mut self) -> Result<State, DataError> {
        let wishes = Wishes {
            columns: &self.columns,
            purpose: self.purpose,
            known: self.known.as_ref().and_then(Option::as_ref),
            libsvm_only: self.known == Some(None),
        };
        let format = format::recognise(&mut self.cursor.blocks, wishes, self.is_file);
        Ok(match format.map_err(|located| located.into_final(&self.name))? {
            Format::Libsvm(start) => State::Libsvm(start),
            Format::Table(table) => {
                self.cursor.skip(0, table.lines_above);
                State::Table(Box::new(table::Stream::new(*table)))
            }
        })
    }
}
