//! What loading does to all the rows at once, in place, and without aborting for lack of memory.

use std::collections::TryReserveError;

use multiversion::multiversion;
use rayon::prelude::*;
use xxhash_rust::xxh3::xxh3_128;

use super::pages::{fill_huge_pages, prefer_huge_pages};
use super::{Rows, Span};

/// A list that is full grows by this fraction of its length, which a memory limit must allow for.
const SPARE: usize = 8;
/// Up to this length a list doubles instead, since allocators copy short lists to grow them.
const DOUBLING: usize = 1 << 19;
/// How many entries make a task for one thread.
const CHUNK: usize = 1 << 16;

impl Rows {
    /// The most memory that so many rows take while they are loaded.
    pub(in crate::data) fn bytes_for(rows: usize, nonzeros: usize) -> u64 {
        let per_nonzero = size_of::<u32>() + size_of::<f64>();
        let bytes = rows as u64 * size_of::<Span>() as u64 + nonzeros as u64 * per_nonzero as u64;
        bytes + bytes / SPARE as u64
    }

    /// Appends rows, each given by its label and the end of its part of `columns` and `values`.
    pub(crate) fn try_extend(
        &mut self,
        ends: &[(f64, usize)],
        columns: &[u32],
        values: impl ExactSizeIterator<Item = f64>,
    ) -> Result<(), TryReserveError> {
        let base = self.columns.len();
        assert!(base + columns.len() <= Self::MAX_NONZEROS, "too many nonzeros");
        assert_eq!(columns.len(), values.len());
        grow(&mut self.spans, ends.len())?;
        grow(&mut self.columns, columns.len())?;
        grow(&mut self.values, columns.len())?;
        self.features = self.features.max(bound(columns));
        self.columns.extend_from_slice(columns);
        self.values.extend(values);
        let mut start = 0;
        self.spans.extend(ends.iter().map(|&(label, end)| {
            let len = columns[start..end].len() as u32;
            Span { start: (base + std::mem::replace(&mut start, end)) as u32, len, label }
        }));
        if !self.weights.is_empty() {
            self.try_fill_weights()?;
        }
        Ok(())
    }

    /// Sets the weight of row number `index`, which must be positive.
    pub(crate) fn try_weigh(&mut self, index: usize, weight: f64) -> Result<(), TryReserveError> {
        if weight != 1.0 || !self.weights.is_empty() {
            self.try_fill_weights()?;
            self.weights[index] = weight;
        }
        Ok(())
    }

    fn try_fill_weights(&mut self) -> Result<(), TryReserveError> {
        let more = self.spans.len() - self.weights.len();
        grow(&mut self.weights, more)?;
        self.weights.resize(self.spans.len(), 1.0);
        Ok(())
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

    /// Divides each row by its length.
    pub(in crate::data) fn scale_to_unit_length(&mut self) {
        let squares = |values: &[f64]| values.iter().map(|value| value * value).sum::<f64>();
        for span in &self.spans {
            let values = &mut self.values[span.entries()];
            let mut sum = squares(values);
            // The squares of tiny values lose digits, or vanish.
            if sum < 1e-200 {
                values.iter_mut().for_each(|value| *value *= 1e200);
                sum = squares(values);
            }
            let length = sum.sqrt();
            values.iter_mut().for_each(|value| *value /= length);
        }
    }

    /// Adds a last column that is 1 in every row.
    pub(in crate::data) fn try_append_intercept(&mut self) -> Result<(), TryReserveError> {
        assert!(self.columns.len() + self.spans.len() <= Self::MAX_NONZEROS, "too many nonzeros");
        let column =
            u32::try_from(self.features).expect("there are no more features than nonzeros");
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
        Ok(())
    }

    /// A 128-bit digest of the labels, columns, values and any weights, in hexadecimal.
    pub(in crate::data) fn digest(&self) -> String {
        let spans = self.spans.par_chunks(CHUNK).map(|spans| {
            let shapes = spans.iter().map(|span| [span.len.into(), span.label.to_bits()]);
            xxh3_128(bytemuck::cast_slice(&shapes.collect::<Vec<[u64; 2]>>()))
        });
        let columns = self.columns.par_chunks(CHUNK).map(bytemuck::cast_slice).map(xxh3_128);
        let values = self.values.par_chunks(CHUNK).map(bytemuck::cast_slice).map(xxh3_128);
        let weights = self.weights.par_chunks(CHUNK).map(bytemuck::cast_slice).map(xxh3_128);
        let parts: Vec<u128> = spans.chain(columns).chain(values).chain(weights).collect();
        format!("{:032x}", xxh3_128(bytemuck::cast_slice(&parts)))
    }
}

/// One more than the largest column.
#[multiversion(targets("x86_64+avx2"))]
fn bound(columns: &[u32]) -> usize {
    let after = |largest: u32| (largest as usize).checked_add(1).expect("too many columns");
    columns.iter().copied().reduce(u32::max).map_or(0, after)
}

fn grow<T>(list: &mut Vec<T>, more: usize) -> Result<(), TryReserveError> {
    if list.capacity() - list.len() < more {
        let wanted = list.len() + more.max(list.len() / SPARE).max(list.len().min(DOUBLING));
        list.try_reserve_exact(fill_huge_pages::<T>(wanted) - list.len())?;
        prefer_huge_pages(list);
    }
    Ok(())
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
