//! The rows in memory: the sample T, oldest first, and then the backlog.

use std::fmt;

use serde::de::{SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::data::{Row, Rows, RowsView};

#[derive(Clone, Debug, Default)]
pub(super) struct Window {
    rows: Rows,
    /// The rows at the front that have left, and their nonzeros.
    gone: usize,
    gone_nonzeros: usize,
}

impl Window {
    pub fn view(&self) -> RowsView<'_> {
        let all = self.rows.view();
        all.slice(self.gone..all.len())
    }

    pub fn has_room_for(&self, nonzeros: usize) -> bool {
        nonzeros < Rows::MAX_NONZEROS - self.rows.nonzeros()
    }

    pub fn push(&mut self, target: f64, entries: impl Iterator<Item = (u32, f64)>) -> Row<'_> {
        self.rows.push(target, entries);
        let all = self.rows.view();
        all.row(all.len() - 1)
    }

    pub fn drop_oldest(&mut self, count: usize) {
        self.gone_nonzeros += self.view().slice(0..count).nonzeros();
        self.gone += count;
        // Moving the rest up only when a third has left keeps the cost for each row constant.
        if 3 * (self.gone + self.gone_nonzeros) > self.rows.view().len() + self.rows.nonzeros() {
            self.rows.drop_first(self.gone);
            (self.gone, self.gone_nonzeros) = (0, 0);
        }
    }
}

/// A row's entries as they are stored. With its bits reversed, a round value such as 1 is a
/// small integer, which takes two bytes instead of eight.
struct Entries<'a>(Row<'a>);

impl Serialize for Entries<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let values = self.0.values().iter().map(|value| value.to_bits().reverse_bits());
        serializer.collect_seq(self.0.columns().iter().zip(values))
    }
}

impl Serialize for Window {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.view().iter().map(|row| (row.label(), Entries(row))))
    }
}

impl<'de> Deserialize<'de> for Window {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_seq(Self::default())
    }
}

/// Takes one stored row at a time, so that there is never a second copy of them all.
impl<'de> Visitor<'de> for Window {
    type Value = Self;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("rows")
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut rows: A) -> Result<Self, A::Error> {
        while let Some((target, entries)) = rows.next_element::<(f64, Vec<(u32, u64)>)>()? {
            let entry = |(column, bits): (u32, u64)| (column, f64::from_bits(bits.reverse_bits()));
            self.rows.push(target, entries.into_iter().map(entry));
        }
        Ok(self)
    }
}
