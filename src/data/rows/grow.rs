//! Appends rows that are known to be valid, without aborting for lack of memory.

use std::collections::TryReserveError;

use multiversion::multiversion;

use super::pages::{fill_huge_pages, prefer_huge_pages};
use super::{Row, Rows, Span};

/// A list that is full grows by this fraction of its length, which a memory limit must allow for.
pub(super) const SPARE: usize = 8;
/// Up to this length a list doubles instead, since allocators copy short lists to grow them.
const DOUBLING: usize = 1 << 19;

impl Rows {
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
        make_room(&mut self.spans, ends.len())?;
        make_room(&mut self.columns, columns.len())?;
        make_room(&mut self.values, columns.len())?;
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
        make_room(&mut self.weights, more)?;
        self.weights.resize(self.spans.len(), 1.0);
        Ok(())
    }
}

impl<'a> Row<'a> {
    /// A row that is only predicted, and belongs to no list.
    pub(crate) fn unlabelled(columns: &'a [u32], values: &'a [f64]) -> Self {
        assert_eq!(columns.len(), values.len());
        Self { columns, values, label: 0.0, weight: 1.0, features: bound(columns), ones: false }
    }
}

/// One more than the largest column.
#[multiversion(targets("x86_64+avx2"))]
pub(super) fn bound(columns: &[u32]) -> usize {
    let after = |largest: u32| (largest as usize).checked_add(1).expect("too many columns");
    columns.iter().copied().reduce(u32::max).map_or(0, after)
}

/// Reserves room for `more` items, in huge pages if the list is long.
pub(crate) fn make_room<T>(list: &mut Vec<T>, more: usize) -> Result<(), TryReserveError> {
    if list.capacity() - list.len() < more {
        let wanted = list.len() + more.max(list.len() / SPARE).max(list.len().min(DOUBLING));
        list.try_reserve_exact(fill_huge_pages::<T>(wanted) - list.len())?;
        prefer_huge_pages(list);
    }
    Ok(())
}
