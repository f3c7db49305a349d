//! Reads several inputs as one stream, into batches of rows.

use std::path::Path;

use xxhash_rust::xxh3::xxh3_64;

use super::batch::{Batch, Head};
use super::{Inputs, Report};
use crate::data::{DataError, Encoding, RowReader};
use crate::model::Loss;

/// After this many names a source names every id anew, so that its reader may drop some.
const MOST_NAMED: usize = 1 << 16;
/// It remembers so many of the ids that it has named, which stay in the cache.
const REMEMBERED: usize = 1 << 14;
/// A batch with both so many entries and rows is handed on, so that learning need not wait.
const FULL_ENTRIES: usize = 8192;
const FULL_ROWS: usize = 128;

/// How to read some inputs.
#[derive(Clone)]
pub(super) struct Reading {
    pub inputs: Inputs,
    /// The loss that the labels are for, or `None` if they are not needed.
    pub labels: Option<Loss>,
    /// What a model was trained on: a table, or LIBSVM rows.
    pub known: Option<Option<Encoding>>,
    /// Whether the rows get hashes, and a table's ids get names.
    pub is_for_training: bool,
}

/// The ids that have been named lately. Each has one slot, from which it pushes out another.
#[derive(Default)]
struct Named {
    slots: Vec<u64>,
    count: usize,
}

impl Named {
    /// Whether the id, which is a hash, is due to be named. It is not from now on.
    #[inline(always)]
    fn is_due(&mut self, id: u64) -> bool {
        self.slots.resize(REMEMBERED, 0);
        let is_due = std::mem::replace(&mut self.slots[id as usize % REMEMBERED], id) != id;
        self.count += usize::from(is_due);
        is_due
    }
}

pub(super) struct Source {
    reading: Reading,
    /// The input being read, its reader, and whether that has given a row.
    input: usize,
    reader: Option<RowReader>,
    has_rows: bool,
    has_names: bool,
    named: Named,
    missing_values: u64,
}

impl Source {
    pub fn new(reading: Reading) -> Self {
        let has_names = reading.inputs.columns.id.is_some();
        Self {
            reading,
            input: 0,
            reader: None,
            has_rows: false,
            has_names,
            named: Named::default(),
            missing_values: 0,
        }
    }

    /// Replaces the batch with the rows that have arrived, up to `most` of them or a bad line.
    /// Waits for the first, and returns false at the end of the last input.
    pub fn read(&mut self, batch: &mut Batch, most: usize) -> Result<bool, DataError> {
        batch.clear();
        while batch.heads.is_empty() && batch.bad_line.is_none() {
            let Some(path) = self.reading.inputs.paths.get(self.input) else { return Ok(false) };
            let mut reader = self.reader.take().map_or_else(|| self.open(path), Ok)?;
            batch.input = self.input;
            let goes_on = self.read_from(&mut reader, batch, most)?;
            batch.is_drained = !goes_on || reader.is_drained();
            batch.encoding = reader.encoding().cloned();
            if !batch.heads.is_empty() && !std::mem::replace(&mut self.has_rows, true) {
                batch.reports.extend(reader.doubts().into_iter().map(Report::Warning));
                if self.reading.inputs.columns.id.is_some() && batch.heads[0].name.is_none() {
                    let warning = "these LIBSVM rows have no ids, so their predictions have none";
                    batch.reports.push(Report::Warning(warning.into()));
                }
            }
            if goes_on {
                self.reader = Some(reader);
                continue;
            }
            if std::mem::take(&mut self.has_rows) {
                self.reading.known = Some(batch.encoding.clone());
            }
            self.missing_values += reader.missing_values();
            self.input += 1;
        }
        if self.named.count > MOST_NAMED {
            self.named = Named::default();
            batch.forgets_names = true;
        }
        Ok(true)
    }

    /// Goes on as if the rows so far had never been read.
    pub fn forget(&mut self, known: Option<Option<Encoding>>) {
        if let (Some(reader), Some(Some(encoding))) = (&mut self.reader, &known) {
            reader.restore_means(encoding);
        }
        self.reading.known = known;
        self.named = Named::default();
    }

    /// The values that the inputs which have ended lacked.
    pub fn missing_values(&self) -> u64 {
        self.missing_values
    }

    fn open(&self, path: &Path) -> Result<RowReader, DataError> {
        let reader = if path == "-" { RowReader::stdin() } else { RowReader::open(path) };
        let mut reader = reader?.with_columns(self.reading.inputs.columns.clone());
        if let Some(known) = &self.reading.known {
            reader = reader.encoded_as(known.clone());
        }
        Ok(match self.reading.labels {
            Some(Loss::Logistic) => reader,
            Some(Loss::Squared) => reader.with_numeric_labels(),
            None => reader.unlabelled(),
        })
    }

    /// Returns false at the reader's end.
    fn read_from(
        &mut self,
        reader: &mut RowReader,
        batch: &mut Batch,
        most: usize,
    ) -> Result<bool, DataError> {
        loop {
            let row = match reader.next_row() {
                Ok(Some(row)) => row,
                Ok(None) => return Ok(false),
                Err(error) if error.line.is_none() => return Err(error),
                Err(error) => {
                    batch.bad_line = Some(error);
                    return Ok(true);
                }
            };
            let entries = batch.entries.len()..batch.entries.len() + row.entries.len();
            batch.entries.extend_from_slice(row.entries);
            let label = row.label.map(|label| label.map_text(|text| batch.keep(text)));
            // A number in the label's place is a label, unless the rows are known to have names.
            self.has_names |= row.name.is_some() && label.is_none();
            let name = row.name.filter(|_| self.has_names).map(|name| batch.keep(name));
            let weight = row.weight;
            let hash = if self.reading.is_for_training { xxh3_64(reader.text()) } else { 0 };
            let head = Head { line: reader.line(), hash, weight, label, name, entries };
            if self.reading.is_for_training {
                for &(id, column) in reader.marks().iter().filter(|it| self.named.is_due(it.0)) {
                    batch.names.push(id, |name| reader.name_mark(column, name));
                }
            }
            batch.heads.push(head);
            let is_full = batch.entries.len() >= FULL_ENTRIES && batch.heads.len() >= FULL_ROWS;
            if is_full || batch.heads.len() >= most || reader.is_drained() {
                return Ok(true);
            }
        }
    }
}
