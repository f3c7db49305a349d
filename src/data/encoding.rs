//! How a table's columns become features.

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

/// How a column of a table is taken.
// Model files store a role by its place in this list, so a new one goes last.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Role {
    /// One feature, and one more that is 1 where the number is missing.
    Number,
    /// One 0/1 feature for each value.
    Category,
    /// No value so far. Its first will make it a number or a category.
    Empty,
    /// The label, a number.
    Label,
    /// The label, a class's name.
    TextLabel,
    /// How many times the row counts.
    Weight,
    /// When the row came.
    Time,
    /// Not used.
    Ignored,
    /// Who gave a rating.
    User,
    /// What was rated.
    Item,
}

impl Role {
    /// Whether the column gives features.
    pub fn is_feature(self) -> bool {
        matches!(self, Self::Number | Self::Category | Self::Empty | Self::User | Self::Item)
    }
}

/// What a model must store to read more rows of its table: each column's name and role, and the
/// mean that stands in for a missing number. Its size does not grow with the categories.
///
/// A numeric column's feature id is its place in the table, from 1. A category's id is a hash of
/// its column's place and its text, with the top bit set.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Encoding {
    pub(super) columns: Vec<Column>,
    /// Whether the names came from the table. If not, columns are known by their places.
    pub(super) named: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Column {
    pub name: String,
    pub role: Role,
    /// The sum and the count of the numbers that a stream has given.
    pub sum: f64,
    pub count: u64,
}

impl Encoding {
    /// Each column's name and role.
    pub fn columns(&self) -> impl ExactSizeIterator<Item = (&str, Role)> {
        self.columns.iter().map(|column| (column.name.as_str(), column.role))
    }

    /// The name of the numeric column that has this feature id.
    pub fn name_of(&self, id: u64) -> Option<&str> {
        let column = self.columns.get(usize::try_from(id).ok()?.checked_sub(1)?)?;
        (column.role == Role::Number).then_some(&column.name)
    }
}

/// The id of a column's category, or with no text, of its missing number.
#[inline(always)]
pub(super) fn mark_id(column: usize, text: &[u8]) -> u64 {
    // The column must not be the hash's seed: short texts collide under neighbouring seeds.
    (xxh3_64(text) ^ (column as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15)) | 1 << 63
}

/// Whether an id is a [`mark_id`].
#[cfg(feature = "experiments")]
pub(super) fn is_mark(id: u64) -> bool {
    id >> 63 == 1
}

impl Column {
    pub fn new(name: String, role: Role) -> Self {
        Self { name, role, sum: 0.0, count: 0 }
    }

    /// What stands in for a missing number.
    pub fn mean(&self) -> Option<f64> {
        (self.count > 0).then(|| self.sum / self.count as f64)
    }

    /// Appends the name of a category, such as `city=Oslo`, or of a missing number.
    pub fn name_mark(&self, category: &[u8], name: &mut String) {
        name.push_str(&self.name);
        match self.role {
            Role::Number => name.push_str(" is missing"),
            _ => name.extend(["=", &String::from_utf8_lossy(category)]),
        }
    }
}

/// A category's one spelling. pandas writes 12 as 12.0 once its column has a missing value.
#[inline(always)]
pub(super) fn category(text: &[u8]) -> &[u8] {
    let is_whole = |digits: &&[u8]| !digits.is_empty() && digits.iter().all(u8::is_ascii_digit);
    text.strip_suffix(b".0").filter(is_whole).or(boolean(text)).unwrap_or(text)
}

/// `true` or `false`, if the text is one of them in any case.
#[inline(always)]
pub(super) fn boolean(text: &[u8]) -> Option<&'static [u8]> {
    let word: &[u8] = match text.first()?.to_ascii_lowercase() {
        b't' => b"true",
        b'f' => b"false",
        _ => return None,
    };
    word.eq_ignore_ascii_case(text).then_some(word)
}
