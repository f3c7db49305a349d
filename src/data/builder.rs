//! Collects parsed rows, within the limits.

use super::columns::Ids;
use super::limits::Room;
use super::{Problem, Rows};

/// Some rows that still have their files' feature ids.
#[derive(Default)]
pub(super) struct Batch {
    /// The pairs (id, value) of all the rows.
    pub entries: Vec<(u64, f64)>,
    /// Each row's label, and where its entries end.
    ends: Vec<(f64, usize)>,
}

impl Batch {
    /// Makes a row of the entries since the last one.
    pub fn end_row(&mut self, label: f64) {
        self.ends.push((label, self.entries.len()));
    }

    pub fn clear(&mut self) {
        self.entries.clear();
        self.ends.clear();
    }
}

/// The rows of the training file and then the test file, until all the ids are known.
pub(super) struct Builder {
    rows: Rows,
    ids: Ids,
    keys: Vec<u32>,
    room: Room,
    /// Memory that a reader holds for these rows.
    charged: usize,
}

impl Builder {
    pub fn new() -> Self {
        Self {
            rows: Rows::default(),
            ids: Ids::default(),
            keys: Vec::new(),
            room: Room::measure(),
            charged: 0,
        }
    }

    pub fn append(&mut self, batch: &Batch) -> Result<(), Problem> {
        let (rows, nonzeros) = (batch.ends.len(), batch.entries.len());
        self.ids.assign(&batch.entries, &mut self.keys)?;
        self.check_room(rows, nonzeros)?;
        let values = batch.entries.iter().map(|&(_, value)| value);
        Ok(self.rows.try_extend(&batch.ends, &self.keys, values)?)
    }

    /// Counts memory that a reader is about to take against the same limit as the rows.
    pub fn charge(&mut self, bytes: usize) -> Result<(), Problem> {
        self.charged += bytes;
        self.check_room(0, 0)
    }

    fn check_room(&self, more_rows: usize, more_nonzeros: usize) -> Result<(), Problem> {
        let other_bytes = self.ids.bytes() + self.charged;
        self.room.check(self.len() + more_rows, self.rows.nonzeros() + more_nonzeros, other_bytes)
    }

    pub fn len(&self) -> usize {
        self.rows.view().len()
    }

    pub fn has_id_zero(&self) -> bool {
        self.ids.has_zero()
    }

    pub fn finish(mut self) -> Rows {
        self.rows.renumber(self.ids.into_columns());
        self.rows
    }
}
