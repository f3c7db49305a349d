//! One row of a stream.

use super::Label;

/// A row as its line gives it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ParsedRow<'a> {
    /// The label, unmapped. Only an [`unlabelled`](super::RowReader::unlabelled) reader gives none.
    pub label: Option<Label<&'a str>>,
    /// How many times the row counts, which may be 0.
    pub weight: f64,
    /// A table's [`id`](super::Columns::id) field. For LIBSVM rows of an
    /// [`unlabelled`](super::RowReader::unlabelled) reader, the word in the label's place.
    pub name: Option<&'a str>,
    /// The pairs (id, value), in the order of their ids, without zeros.
    pub entries: &'a [(u64, f64)],
}

/// What a [`ParsedRow`] borrows.
#[derive(Default)]
pub(super) struct RowBuffer {
    pub entries: Vec<(u64, f64)>,
    pub weight: f64,
    label: Option<Label<()>>,
    label_text: String,
    has_name: bool,
    name: String,
}

impl RowBuffer {
    #[inline(always)]
    pub fn set_label(&mut self, label: Option<Label<&[u8]>>) {
        self.label = label.map(|label| label.map_text(|text| replace(&mut self.label_text, text)));
    }

    pub fn set_name(&mut self, name: Option<&[u8]>) {
        self.has_name = name.is_some();
        replace(&mut self.name, name.unwrap_or_default());
    }

    #[inline(always)]
    pub fn row(&self) -> ParsedRow<'_> {
        ParsedRow {
            label: self.label.map(|label| label.map_text(|()| self.label_text.as_str())),
            weight: self.weight,
            name: self.has_name.then_some(&self.name),
            entries: &self.entries,
        }
    }
}

fn replace(string: &mut String, text: &[u8]) {
    string.clear();
    string.push_str(&String::from_utf8_lossy(text));
}
