//! The rows that the thread which reads hands over at a time.

use std::ops::Range;

use super::Report;
use crate::data::{DataError, Encoding, Label};
use crate::live::Example;
use crate::live::names::Names;

/// Rows of one input that arrived together.
#[derive(Default)]
pub(super) struct Batch {
    pub input: usize,
    pub heads: Vec<Head>,
    pub entries: Vec<(u64, f64)>,
    text: String,
    /// What is wrong with the line after the rows.
    pub bad_line: Option<DataError>,
    /// Whether the reader has taken no further rows from its input.
    pub is_drained: bool,
    /// A table's, after the last row.
    pub encoding: Option<Encoding>,
    /// The names of a table's ids, but for some that have been named before.
    pub names: Names,
    /// After this batch, every id is named anew.
    pub forgets_names: bool,
    pub reports: Vec<Report>,
}

/// All of a row but its entries and its text.
pub(super) struct Head {
    pub line: u64,
    pub hash: u64,
    pub weight: f64,
    pub label: Option<Label<Range<usize>>>,
    pub name: Option<Range<usize>>,
    pub entries: Range<usize>,
}

impl Batch {
    #[inline(always)]
    pub fn entries(&self, head: &Head) -> &[(u64, f64)] {
        &self.entries[head.entries.clone()]
    }

    /// The entries of each row.
    pub fn rows(&self) -> impl Iterator<Item = &[(u64, f64)]> + Clone {
        self.heads.iter().map(|head| self.entries(head))
    }

    /// Only for a source that needs labels.
    #[inline(always)]
    pub fn label(&self, head: &Head) -> Label<&str> {
        head.label.clone().expect("the reader requires labels").map_text(|text| &self.text[text])
    }

    #[inline(always)]
    pub fn example(&self, head: &Head) -> Example<'_> {
        Example { label: self.label(head), weight: head.weight, entries: self.entries(head) }
    }

    #[inline(always)]
    pub fn name(&self, head: &Head) -> Option<&str> {
        head.name.clone().map(|name| &self.text[name])
    }

    /// Empties it, and keeps the room.
    pub fn clear(&mut self) {
        self.heads.clear();
        self.entries.clear();
        self.text.clear();
        self.names.clear();
        self.reports.clear();
        (self.bad_line, self.encoding, self.forgets_names) = (None, None, false);
    }

    pub fn keep(&mut self, text: &str) -> Range<usize> {
        self.text.push_str(text);
        self.text.len() - text.len()..self.text.len()
    }
}
