//! Collects parsed rows, within the limits.

use super::room::Room;
use super::{DataFault, IdMap, Rows};

/// Some rows that still have their files' feature ids.
#[derive(Default)]
pub(super) struct Batch {
    /// The pairs (id, value) of all the rows.
    pub entries: Vec<(u64, f64)>,
    /// Each row's label, and where its entries end.
    ends: Vec<(f64, usize)>,
    /// The rows whose weight is not 1, and that weight.
    weights: Vec<(usize, f64)>,
    weightless_rows: usize,
}

impl Batch {
    /// Makes a row of the entries since the last one.
    pub fn end_row(&mut self, label: f64) {
        self.ends.push((label, self.entries.len()));
    }

    /// [`Batch::end_row`] for a row that counts `weight` times. One of weight 0 is left out.
    #[inline(always)]
    pub fn end_weighted_row(&mut self, label: f64, weight: f64) {
        if weight == 0.0 {
            self.weightless_rows += 1;
            return self.entries.truncate(self.ends.last().map_or(0, |&(_, end)| end));
        }
        if weight != 1.0 {
            self.weights.push((self.ends.len(), weight));
        }
        self.end_row(label);
    }

    pub fn len(&self) -> usize {
        self.ends.len()
    }

    pub fn map_labels(&mut self, new_label: impl Fn(f64) -> f64) {
        self.ends.iter_mut().for_each(|(label, _)| *label = new_label(*label));
    }

    pub fn clear(&mut self) {
        self.weightless_rows = 0;
        self.weights.clear();
        self.entries.clear();
        self.ends.clear();
    }
}

/// The rows of the training file and then the test file, until all the ids are known.
pub(super) struct Builder {
    rows: Rows,
    ids: IdMap,
    keys: Vec<u32>,
    room: Room,
    /// Memory that a reader holds for these rows.
    charged: usize,
    weightless_rows: usize,
}

impl Builder {
    pub fn new() -> Self {
        Self {
            rows: Rows::default(),
            ids: IdMap::default(),
            keys: Vec::new(),
            room: Room::measure(),
            charged: 0,
            weightless_rows: 0,
        }
    }

    pub fn append(&mut self, batch: &Batch) -> Result<(), DataFault> {
        self.ids.assign(&batch.entries, &mut self.keys)?;
        self.store(batch)
    }

    /// For a reader whose ids fit 32 bits, and which renumbers them itself.
    pub fn append_keyed(&mut self, batch: &Batch) -> Result<(), DataFault> {
        self.keys.clear();
        self.keys.try_reserve(batch.entries.len())?;
        self.keys.extend(batch.entries.iter().map(|&(id, _)| id as u32));
        self.store(batch)
    }

    fn store(&mut self, batch: &Batch) -> Result<(), DataFault> {
        self.check_room(batch.len(), batch.entries.len())?;
        self.weightless_rows += batch.weightless_rows;
        let values = batch.entries.iter().map(|&(_, value)| value);
        let first = self.len();
        self.rows.try_extend(&batch.ends, &self.keys, values)?;
        for &(row, weight) in &batch.weights {
            self.rows.try_weigh(first + row, weight)?;
        }
        Ok(())
    }

    /// Counts memory that a reader is about to take against the same limit as the rows.
    pub fn charge(&mut self, bytes: usize) -> Result<(), DataFault> {
        self.charged += bytes;
        self.check_room(0, 0)
    }

    fn check_room(&self, more_rows: usize, more_nonzeros: usize) -> Result<(), DataFault> {
        let weights =
            if self.rows.view().is_weighted() { size_of::<f64>() * self.len() } else { 0 };
        let other_bytes = self.ids.bytes() + self.charged + weights;
        self.room.check(self.len() + more_rows, self.rows.nonzeros() + more_nonzeros, other_bytes)
    }

    pub fn len(&self) -> usize {
        self.rows.view().len()
    }

    pub fn has_id_zero(&self) -> bool {
        self.ids.find(0).is_some()
    }

    pub fn weightless_rows(&self) -> usize {
        self.weightless_rows
    }

    /// The rows of [`Builder::append_keyed`].
    pub fn into_keyed(self) -> Rows {
        self.rows
    }

    /// Each id's column is its rank.
    pub fn finish(mut self) -> Rows {
        let mut columns = vec![0; self.ids.bound()];
        (0..).zip(self.ids.in_order()).for_each(|(rank, (_, key))| columns[key as usize] = rank);
        self.rows.renumber(|key| columns[key as usize]);
        self.rows
    }
}
