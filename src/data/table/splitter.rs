//! Cuts the rows of any format into cells.

use super::TableFault;
use super::arff::Arff;
use super::delimited::Delimited;
use super::json::Json;
use super::record::{Record, Split};
use crate::data::text::{first_line, lines};

/// The most rows that a table's roles are decided from.
const SAMPLE_ROWS: usize = 1000;

#[derive(Clone, Debug)]
pub enum Splitter {
    Delimited(Delimited),
    Arff(Arff),
    Json(Json),
}

/// One of the first rows.
pub struct SampleRow {
    pub line: u64,
    /// Where its text starts and ends.
    pub start: usize,
    pub end: usize,
    pub cells: Vec<Vec<u8>>,
}

impl SampleRow {
    /// A cell beyond the last is empty.
    pub fn get(&self, field: usize) -> &[u8] {
        self.cells.get(field).map_or(&[], Vec::as_slice)
    }

    /// The number of cells up to the last that is not empty.
    pub fn filled(&self) -> usize {
        self.cells.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1)
    }

    /// Its first line, within the sample's `text`.
    pub fn text<'t>(&self, text: &'t [u8]) -> &'t [u8] {
        lines(&text[self.start..]).next().unwrap_or_default()
    }
}

impl Splitter {
    /// Cuts the row at the start of `text`, which is whole lines.
    #[inline(always)]
    pub fn split(&mut self, text: &[u8], record: &mut Record) -> Result<Split, TableFault> {
        match self {
            Self::Delimited(delimited) => delimited.split(text, record),
            Self::Arff(arff) => arff.split(text, record),
            Self::Json(json) => json.split(text, record),
        }
    }

    /// The good rows from `start` on, and the first fault among them, with its line.
    pub fn sample(
        &mut self,
        text: &[u8],
        mut start: usize,
    ) -> (Vec<SampleRow>, Option<(u64, TableFault)>) {
        let (mut rows, mut fault, mut record) = (Vec::new(), None, Record::default());
        let (mut line, mut cell_count) = (1 + lines(&text[..start]).count() as u64, 0);
        // Sparse rows can stand for far more cells than they have bytes.
        while start < text.len() && rows.len() < SAMPLE_ROWS && cell_count <= text.len() {
            match self.split(&text[start..], &mut record) {
                Ok(Split::Row) => {
                    let cells = record.cells(&text[start..]);
                    cell_count += cells.len();
                    let cells = (0..cells.len()).map(|field| cells.get(field).to_vec()).collect();
                    rows.push(SampleRow { line, start, end: start + record.bytes, cells });
                }
                Ok(Split::Nothing) => {}
                Ok(Split::Unfinished) => fault = fault.or(Some((line, unclosed(&text[start..])))),
                Err(found) => fault = fault.or(Some((line, found))),
            }
            (start, line) = (start + record.bytes, line + record.lines);
        }
        (rows, fault)
    }
}

/// The fault of an unfinished row at the start of `text`, once the input has ended.
pub fn unclosed(text: &[u8]) -> TableFault {
    TableFault::Quote(crate::data::Excerpt::of(first_line(text).0))
}
