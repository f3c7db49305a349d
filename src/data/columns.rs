//! What a user says about a table's columns.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::{Label, Role};

/// A column of a table.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(untagged, expecting = "a column's name, or its number from 1")]
pub enum ColumnName {
    /// Its place, counted from 1.
    Number(usize),
    /// Its name. Case matters only where two names differ in nothing else. Digits that name no
    /// column are taken as a place.
    Name(String),
}

impl From<&str> for ColumnName {
    fn from(name: &str) -> Self {
        Self::Name(name.into())
    }
}

impl fmt::Display for ColumnName {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Number(number) => write!(formatter, "{number}"),
            Self::Name(name) => write!(formatter, "{name:?}"),
        }
    }
}

/// The choice of a table's columns. Of these, LIBSVM data takes only `positive`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Columns {
    /// The label. Without it, the last column that has no other use.
    pub label: Option<ColumnName>,
    /// The labels that become +1. Without it there must be two, and the later in order does.
    pub positive: Option<Vec<Label>>,
    /// Columns that are not used.
    pub ignore: Vec<ColumnName>,
    /// Columns whose values are categories, even if they are numbers or all differ.
    pub categorical: Vec<ColumnName>,
    /// How many times each row counts.
    pub weight: Option<ColumnName>,
    /// When each row came. It is no feature, and a whole data set is sorted by it.
    pub time: Option<ColumnName>,
    /// A field that a [`RowReader`](super::RowReader) hands back as each row's name.
    pub id: Option<ColumnName>,
}

impl Columns {
    /// Each column that is chosen for a role, and that role.
    pub(super) fn choices(&self) -> impl Iterator<Item = (&ColumnName, Role)> {
        let choices = [
            (self.label.as_slice(), Role::Label),
            (self.weight.as_slice(), Role::Weight),
            (self.time.as_slice(), Role::Time),
            (&self.ignore, Role::Ignored),
            (&self.categorical, Role::Category),
        ];
        choices.into_iter().flat_map(|(columns, role)| columns.iter().map(move |it| (it, role)))
    }

    /// Every column that is named.
    pub(super) fn mentioned(&self) -> impl Iterator<Item = &ColumnName> {
        let single = [&self.label, &self.weight, &self.time, &self.id].into_iter().flatten();
        single.chain(&self.ignore).chain(&self.categorical)
    }
}
