//! What loading does to all the rows at once, in place, and without aborting for lack of memory.

use rayon::prelude::*;
use xxhash_rust::xxh3::xxh3_128;

use super::grow::{SPARE, bound};
use super::{Rows, Span};
use crate::data::DataFault;
use crate::parallel;

/// How many entries make a task for one thread.
const CHUNK: usize = 1 << 16;

impl Rows {
    /// The most memory that so many rows take while they are loaded.
    pub(in crate::data) fn bytes_for(rows: usize, nonzeros: usize) -> u64 {
        let per_nonzero = size_of::<u32>() + size_of::<f64>();
        let bytes = rows as u64 * size_of::<Span>() as u64 + nonzeros as u64 * per_nonzero as u64;
        bytes + bytes / SPARE as u64
    }

    /// Replaces each column, and fits the feature count to the new ones.
    pub(in crate::data) fn renumber(&mut self, new_column: impl Fn(u32) -> u32 + Sync) {
        let bounds = self.columns.par_chunks_mut(CHUNK).map(|columns| {
            columns.iter_mut().for_each(|column| *column = new_column(*column));
            bound(columns)
        });
        self.features = bounds.max().unwrap_or(0);
    }

    pub(in crate::data) fn map_labels(&mut self, new_label: impl Fn(f64) -> f64) {
        self.spans.iter_mut().for_each(|span| span.label = new_label(span.label));
    }

    /// Makes the feature count at least this.
    pub(in crate::data) fn widen(&mut self, features: usize) {
        self.features = self.features.max(features);
    }

    /// A copy of the rows at `indices`, whose entries `edit` may change, given each row's index.
    pub(in crate::data) fn try_rebuild(
        &self,
        indices: impl Iterator<Item = usize>,
        mut edit: impl FnMut(usize, &mut Vec<(u32, f64)>),
    ) -> Result<Self, DataFault> {
        let mut copy = Self { features: self.features, ..Self::default() };
        let (mut entries, mut columns) = (Vec::new(), Vec::new());
        for (place, index) in indices.enumerate() {
            let row = self.view().row(index);
            entries.clear();
            entries.extend(row.columns.iter().copied().zip(row.values.iter().copied()));
            edit(index, &mut entries);
            if entries.len() > Self::MAX_NONZEROS - copy.nonzeros() {
                return Err(DataFault::TooManyNonzeros);
            }
            columns.clear();
            columns.extend(entries.iter().map(|&(column, _)| column));
            let values = entries.iter().map(|&(_, value)| value);
            copy.try_extend(&[(row.label, columns.len())], &columns, values)?;
            copy.try_weigh(place, row.weight)?;
        }
        Ok(copy)
    }

    /// Adds a last column that is 1 in every row, and returns it.
    pub(in crate::data) fn try_append_intercept(&mut self) -> Result<u32, DataFault> {
        let fits = self.spans.len() <= Self::MAX_NONZEROS - self.columns.len();
        let column = u32::try_from(self.features).ok().filter(|&column| fits && column < u32::MAX);
        let column = column.ok_or(DataFault::TooManyNonzeros)?;
        self.columns.try_reserve_exact(self.spans.len())?;
        self.values.try_reserve_exact(self.spans.len())?;
        self.features += 1;
        rayon::join(
            || append_to_each_row(&mut self.columns, &self.spans, column),
            || append_to_each_row(&mut self.values, &self.spans, 1.0),
        );
        for (before, span) in self.spans.iter_mut().enumerate() {
            span.start += before as u32;
            span.len += 1;
        }
        Ok(column)
    }

    /// A 128-bit digest of the labels, columns, values and any weights.
    pub(in crate::data) fn digest(&self) -> u128 {
        let mut parts = parallel::map(&Vec::from_iter(self.spans.chunks(CHUNK)), |spans| {
            let shapes = spans.iter().map(|span| [span.len.into(), span.label.to_bits()]);
            xxh3_128(bytemuck::cast_slice(&shapes.collect::<Vec<[u64; 2]>>()))
        });
        let numbers = self.values.chunks(CHUNK).chain(self.weights.chunks(CHUNK));
        let columns = self.columns.chunks(CHUNK).map(bytemuck::cast_slice);
        let bytes: Vec<&[u8]> = columns.chain(numbers.map(bytemuck::cast_slice)).collect();
        parts.extend(parallel::map(&bytes, |bytes| xxh3_128(bytes)));
        xxh3_128(bytemuck::cast_slice(&parts))
    }
}

/// Works from the last row back, so that each moves once, onto space that is already free.
fn append_to_each_row<T: Copy>(list: &mut Vec<T>, spans: &[Span], item: T) {
    list.resize(list.len() + spans.len(), item);
    for (before, span) in spans.iter().enumerate().rev() {
        let entries = span.entries();
        list[entries.end + before] = item;
        list.copy_within(entries.clone(), entries.start + before);
    }
}
