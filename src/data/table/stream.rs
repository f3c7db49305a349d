//! Reads a table's rows one at a time, in memory that does not grow with them.

use super::doubt::Doubt;
use super::encoder::Mark;
use super::open::{Parser, Table};
use super::record::{Record, Split};
use super::splitter::unclosed;
use super::{Purpose, TableFault};
use crate::data::encoding::{category, is_mark};
use crate::data::parsed_row::RowBuffer;
use crate::data::text::Cursor;
use crate::data::{DataFault, Encoding, Role, tidy_up};

pub struct Stream {
    parser: Parser,
    doubts: Vec<(usize, Doubt)>,
    latest: Record,
    /// The latest row's marks, and their ids and columns.
    marks: Vec<Mark>,
    marked: Vec<(u64, usize)>,
    /// The row after it, which is cut ahead so that it is known whether one has arrived.
    next: Record,
    found: Option<Result<(), TableFault>>,
    ended: bool,
}

impl Stream {
    pub fn new(table: Table) -> Self {
        Self {
            parser: table.parser,
            doubts: table.outline.doubts,
            latest: Record::default(),
            marks: Vec::new(),
            marked: Vec::new(),
            next: Record::default(),
            found: None,
            ended: false,
        }
    }

    /// Puts the next row into `row`, or returns false at the end.
    pub fn next_row(
        &mut self,
        cursor: &mut Cursor,
        row: &mut RowBuffer,
    ) -> Result<bool, DataFault> {
        self.marked.clear();
        let found = loop {
            if let Some(found) = self.found.take() {
                break found;
            } else if self.ended {
                return Ok(false);
            }
            self.ended = !cursor.refill()?;
            self.look_ahead(cursor);
        };
        std::mem::swap(&mut self.latest, &mut self.next);
        cursor.take(self.latest.bytes, self.latest.lines);
        let encoded = found.map_err(DataFault::from).and_then(|()| self.encode(cursor, row));
        self.look_ahead(cursor);
        encoded.map(|()| true)
    }

    fn look_ahead(&mut self, cursor: &mut Cursor) {
        while self.found.is_none() && !cursor.rest().is_empty() {
            let text = cursor.rest();
            match self.parser.split(text, &mut self.next) {
                Ok(Split::Row) => self.found = Some(Ok(())),
                Ok(Split::Nothing) => cursor.skip(self.next.bytes, self.next.lines),
                Ok(Split::Unfinished) if self.ended => self.found = Some(Err(unclosed(text))),
                Ok(Split::Unfinished) => return,
                Err(fault) => self.found = Some(Err(fault)),
            }
        }
    }

    fn encode(&mut self, cursor: &Cursor, row: &mut RowBuffer) -> Result<(), DataFault> {
        let (encoder, cells) = (&mut self.parser.encoder, self.latest.cells(cursor.row_onwards()));
        row.weight = encoder.weight(cells)?;
        row.set_label(encoder.label(cells)?);
        if let Some(field) = encoder.id {
            row.set_name(Some(cells.get(field)));
        }
        row.entries.clear();
        self.marks.clear();
        encoder.entries(cells, &mut row.entries, &mut self.marks)?;
        self.marked.extend(self.marks.iter().map(|mark| (row.entries[mark.entry].0, mark.column)));

        let learns = encoder.purpose != Purpose::Predictions && row.weight > 0.0;
        let columns = &mut encoder.encoding.columns;
        if learns {
            for &(id, value) in row.entries.iter().filter(|&&(id, _)| !is_mark(id)) {
                columns[id as usize - 1].sum += value;
            }
        }
        // The mean of the earlier numbers stands in for a missing one.
        let mut marks = self.marks.iter().peekable();
        for (place, column) in columns.iter_mut().enumerate() {
            let is_marked = marks.next_if(|mark| mark.column == place).is_some();
            match (column.role, is_marked) {
                (Role::Number, false) => column.count = column.count.saturating_add(learns.into()),
                (Role::Number, true) => {
                    row.entries.extend(column.mean().map(|mean| (place as u64 + 1, mean)));
                }
                _ => {}
            }
        }
        if !self.marks.is_empty() {
            tidy_up(&mut row.entries, 0).map_err(DataFault::RepeatedId)?;
        }
        Ok(())
    }

    pub fn is_drained(&self) -> bool {
        self.found.is_none()
    }

    pub fn encoding(&self) -> &Encoding {
        &self.parser.encoder.encoding
    }

    /// An encoding only gains columns, at its end, so the earlier ones keep their places.
    pub fn restore_means(&mut self, earlier: &Encoding) {
        for (place, column) in self.parser.encoder.encoding.columns.iter_mut().enumerate() {
            let saved = earlier.columns.get(place).filter(|it| it.name == column.name);
            (column.sum, column.count) = saved.map_or((0.0, 0), |it| (it.sum, it.count));
        }
    }

    pub fn missing_values(&self) -> u64 {
        self.parser.encoder.missing
    }

    pub fn doubts(&self) -> Vec<String> {
        let columns = &self.encoding().columns;
        self.doubts.iter().map(|(column, doubt)| doubt.about(&columns[*column].name)).collect()
    }

    /// The latest row's ids that are hashes, and their columns.
    pub fn marks(&self) -> &[(u64, usize)] {
        &self.marked
    }

    /// Appends the name of the mark that the latest row has in this column.
    pub fn name_mark(&self, column: usize, cursor: &Cursor, name: &mut String) {
        let (encoder, cells) = (&self.parser.encoder, self.latest.cells(cursor.row_onwards()));
        let text = encoder.field_of(column).map_or(&[][..], |field| cells.get(field));
        encoder.encoding.columns[column].name_mark(category(text), name);
    }
}
