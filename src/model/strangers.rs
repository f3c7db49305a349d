//! Ratings whose user or item has not arrived. Their factors are still the random start, so they
//! are predicted by the mean of the ratings that have arrived.

use super::kernel::{Batch, Lanes};
use crate::data::{Row, RowsView};

pub(super) struct Strangers {
    /// For each column, the shortest prefix that has it.
    first_prefix: Vec<f64>,
    /// The mean rating of each prefix, from the length 1.
    means: Vec<f64>,
}

impl Strangers {
    pub fn new(training: RowsView) -> Self {
        let mut first_prefix = vec![f64::INFINITY; training.features()];
        let (mut means, mut sum, mut total) = (Vec::with_capacity(training.len()), 0.0, 0.0);
        for (index, row) in training.walk(0..training.len()) {
            for (column, _) in row.entries() {
                first_prefix[column] = first_prefix[column].min(index as f64 + 1.0);
            }
            (sum, total) = (sum + row.weight() * row.label(), total + row.weight());
            means.push(sum / total);
        }
        Self { first_prefix, means }
    }

    /// The shortest prefix that holds both the row's user and its item.
    #[inline(always)]
    pub fn known_from(&self, row: Row) -> f64 {
        row.entries().map(|(column, _)| self.first_prefix[column]).fold(0.0, f64::max)
    }

    pub fn guess(&self, lengths: Batch) -> Batch {
        lengths.map(|length| self.means[length as usize - 1])
    }
}
