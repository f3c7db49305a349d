//! The rows in memory: the sample T, oldest first, and then the backlog.

use std::fmt;

use serde::de::{Error, SeqAccess, Visitor};
use serde::ser::SerializeSeq;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::LiveError;
use crate::data::{Row, Rows, RowsView};

#[derive(Clone, Debug, Default)]
pub(super) struct Window {
    rows: Rows,
    /// The rows at the front that have left, and their nonzeros.
    gone: usize,
    gone_nonzeros: usize,
    /// The row being added. Copying it whole is faster than entry by entry.
    columns: Vec<u32>,
    values: Vec<f64>,
}

impl Window {
    pub fn view(&self) -> RowsView<'_> {
        let all = self.rows.view();
        all.slice(self.gone..all.len())
    }

    #[inline(always)]
    pub fn push(
        &mut self,
        target: f64,
        columns: impl Iterator<Item = u32>,
        values: impl Iterator<Item = f64>,
    ) -> Result<Row<'_>, LiveError> {
        self.columns.clear();
        self.columns.extend(columns);
        self.values.clear();
        self.values.extend(values);
        if self.columns.len() > Rows::MAX_NONZEROS - self.rows.nonzeros() {
            return Err(LiveError::Full);
        }
        let (ends, values) = ([(target, self.columns.len())], self.values.iter().copied());
        self.rows.try_extend(&ends, &self.columns, values).map_err(|_| LiveError::Full)?;
        let all = self.rows.view();
        Ok(all.row(all.len() - 1))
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

/// A row as it is stored, in little-endian bytes. It has no values if they are all 1.
#[derive(Serialize, Deserialize)]
struct Stored<'a> {
    target: f64,
    #[serde(serialize_with = "in_one_piece")]
    columns: &'a [u8],
    #[serde(serialize_with = "in_one_piece")]
    values: &'a [u8],
}

fn in_one_piece<S: Serializer>(bytes: &[u8], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_bytes(bytes)
}

impl Serialize for Window {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut rows = serializer.serialize_seq(Some(self.view().len()))?;
        let (mut columns, mut values) = (Vec::new(), Vec::new());
        for row in self.view().iter() {
            columns.clear();
            columns.extend(row.columns().iter().map(|column| column.to_le_bytes()));
            values.clear();
            if row.values().iter().any(|&value| value != 1.0) {
                values.extend(row.values().iter().map(|value| value.to_le_bytes()));
            }
            let (columns, values) = (columns.as_flattened(), values.as_flattened());
            rows.serialize_element(&Stored { target: row.label(), columns, values })?;
        }
        rows.end()
    }
}

impl<'de> Deserialize<'de> for Window {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_seq(Self::default())
    }
}

impl<'de> Visitor<'de> for Window {
    type Value = Self;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("rows")
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut rows: A) -> Result<Self, A::Error> {
        while let Some(Stored { target, columns, values }) = rows.next_element()? {
            let columns = columns.as_chunks().0.iter().copied().map(u32::from_le_bytes);
            let values = values.as_chunks().0.iter().copied().map(f64::from_le_bytes);
            let values = values.chain(std::iter::repeat(1.0)).take(columns.len());
            self.push(target, columns, values).map_err(Error::custom)?;
        }
        Ok(self)
    }
}
