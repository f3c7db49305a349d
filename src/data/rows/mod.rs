//! Sparse rows in memory.
//!
//! Every column index is below the feature count. The numeric kernels index weights without
//! bounds checks on the strength of that, so only this module may write columns.

#[cfg(feature = "experiments")]
mod bulk;
mod check;
mod grow;
mod pages;

use std::ops::Range;

pub use check::InvalidRow;
pub(crate) use check::{MAX_MAGNITUDE, MAX_WEIGHT, tidy_up};
pub(crate) use grow::make_room;

/// Where one row's entries lie in the storage, and its label.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Span {
    start: u32,
    len: u32,
    label: f64,
}

impl Span {
    #[inline(always)]
    fn entries(self) -> Range<usize> {
        self.start as usize..self.start as usize + self.len as usize
    }
}

/// One labelled point. A rating is a row with two columns: its user's, then its item's.
#[derive(Clone, Copy, Debug)]
pub struct Row<'a> {
    columns: &'a [u32],
    values: &'a [f64],
    label: f64,
    weight: f64,
    features: usize,
    /// Whether its values are known to be all 1.
    pub(crate) ones: bool,
}

impl PartialEq for Row<'_> {
    fn eq(&self, other: &Self) -> bool {
        let content = |row: &Self| (row.columns, row.values, row.label, row.weight, row.features);
        content(self) == content(other)
    }
}

impl<'a> Row<'a> {
    /// The columns that have a value, each once.
    #[inline(always)]
    pub fn columns(self) -> &'a [u32] {
        self.columns
    }

    /// One value for each of [`Row::columns`].
    #[inline(always)]
    pub fn values(self) -> &'a [f64] {
        self.values
    }

    /// The pairs (column, value).
    #[inline(always)]
    pub fn entries(self) -> impl Iterator<Item = (usize, f64)> + Clone + 'a {
        self.columns.iter().zip(self.values).map(|(&column, &value)| (column as usize, value))
    }

    /// ±1 for a class, or else the value to predict.
    #[inline(always)]
    pub fn label(self) -> f64 {
        self.label
    }

    /// How many times the row counts in a mean. It is positive, and usually 1.
    #[inline(always)]
    pub fn weight(self) -> f64 {
        self.weight
    }

    /// A bound on the columns: the feature count of the rows that this one belongs to.
    #[inline(always)]
    pub fn features(self) -> usize {
        self.features
    }

    /// The row cut off after `count` entries.
    #[inline(always)]
    pub(crate) fn first(self, count: usize) -> Self {
        Self { columns: &self.columns[..count], values: &self.values[..count], ..self }
    }

    /// ‖x‖².
    pub fn squared_norm(self) -> f64 {
        self.values.iter().map(|value| value * value).sum()
    }
}

/// A growing list of sparse rows, at 12 bytes a nonzero and 16 bytes a row.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Rows {
    spans: Vec<Span>,
    columns: Vec<u32>,
    values: Vec<f64>,
    /// One for each row, or none while all are 1.
    weights: Vec<f64>,
    features: usize,
}

impl Rows {
    /// The most nonzeros that one list can hold.
    pub const MAX_NONZEROS: usize = check::MAX_NONZEROS;

    /// Appends a row of (column, value) pairs, and widens the feature count to fit it.
    ///
    /// # Panics
    /// If [`Rows::try_push`] would refuse the row.
    #[track_caller]
    pub fn push(&mut self, label: f64, entries: impl IntoIterator<Item = (u32, f64)>) {
        self.push_weighted(label, 1.0, entries);
    }

    /// [`Rows::push`] for a row that counts `weight` times.
    #[track_caller]
    pub fn push_weighted(
        &mut self,
        label: f64,
        weight: f64,
        entries: impl IntoIterator<Item = (u32, f64)>,
    ) {
        if let Err(invalid) = self.try_push(label, weight, entries) {
            panic!("{invalid}");
        }
    }

    /// Appends a row that counts `weight` times, or says what is wrong with it and changes nothing.
    pub fn try_push(
        &mut self,
        label: f64,
        weight: f64,
        entries: impl IntoIterator<Item = (u32, f64)>,
    ) -> Result<(), InvalidRow> {
        let start = self.spans.last().map_or(0, |span| span.entries().end);
        // An iterator that panicked may have left entries behind.
        self.truncate_entries(start);
        for (column, value) in entries {
            self.columns.push(column);
            self.values.push(value);
        }
        let columns = &self.columns[start..];
        let checked = check::check(label, weight, columns, &self.values[start..])
            .and(u32::try_from(self.columns.len()).map_err(|_| InvalidRow::Full));
        if let Err(invalid) = checked {
            self.truncate_entries(start);
            return Err(invalid);
        }
        self.features = columns.iter().fold(self.features, |bound, &it| bound.max(it as usize + 1));
        if weight != 1.0 || !self.weights.is_empty() {
            self.weights.resize(self.spans.len(), 1.0);
            self.weights.push(weight);
        }
        self.spans.push(Span { start: start as u32, len: columns.len() as u32, label });
        Ok(())
    }

    fn truncate_entries(&mut self, count: usize) {
        self.columns.truncate(count);
        self.values.truncate(count);
    }

    /// Removes the first `count` rows, and moves the others up. The feature count stays.
    pub(crate) fn drop_first(&mut self, count: usize) {
        let entries = self.spans.get(count).map_or(self.columns.len(), |span| span.start as usize);
        self.spans.drain(..count);
        self.weights.drain(..count.min(self.weights.len()));
        self.spans.iter_mut().for_each(|span| span.start -= entries as u32);
        self.columns.drain(..entries);
        self.values.drain(..entries);
    }

    /// The number of stored values.
    pub fn nonzeros(&self) -> usize {
        self.columns.len()
    }

    /// All the rows, in their order.
    pub fn view(&self) -> RowsView<'_> {
        RowsView {
            spans: &self.spans,
            columns: &self.columns,
            values: &self.values,
            value_mask: u32::MAX,
            weights: &self.weights,
            features: self.features,
        }
    }

    /// The rows with these indices, in this order, without copying their entries.
    pub fn select(&self, indices: impl IntoIterator<Item = usize>) -> Selection<'_> {
        let mut weights = Vec::new();
        let span = |index: usize| {
            weights.extend(self.weights.get(index));
            self.spans[index]
        };
        let spans: Vec<Span> = indices.into_iter().map(span).collect();
        let are_ones = |values: &[f64]| values.iter().fold(true, |all, &it| all & (it == 1.0));
        // A small selection is not worth the look at all values.
        let ones = 8 * spans.len() > self.spans.len() && self.values.chunks(256).all(are_ones);
        Selection { spans, weights, ones, source: self }
    }
}

/// Some of a [`Rows`], in an order of their own.
#[derive(Clone, Debug)]
pub struct Selection<'a> {
    spans: Vec<Span>,
    weights: Vec<f64>,
    /// Every value is 1, so all rows can read the first few, which stay in the cache.
    ones: bool,
    source: &'a Rows,
}

impl Selection<'_> {
    /// The selected rows.
    pub fn view(&self) -> RowsView<'_> {
        let value_mask = if self.ones { 0 } else { u32::MAX };
        RowsView { spans: &self.spans, weights: &self.weights, value_mask, ..self.source.view() }
    }
}

/// A borrowed run of rows. It gives no way to reach the rows beyond it.
#[derive(Clone, Copy, Debug)]
pub struct RowsView<'a> {
    spans: &'a [Span],
    columns: &'a [u32],
    values: &'a [f64],
    /// All ones, or 0 if each row's values are the first of `values`.
    value_mask: u32,
    weights: &'a [f64],
    features: usize,
}

impl<'a> RowsView<'a> {
    /// The number of rows.
    #[inline(always)]
    pub fn len(self) -> usize {
        self.spans.len()
    }

    /// Whether there are no rows.
    pub fn is_empty(self) -> bool {
        self.spans.is_empty()
    }

    /// The number of columns.
    pub fn features(self) -> usize {
        self.features
    }

    /// The number of stored values.
    pub fn nonzeros(self) -> usize {
        self.spans.iter().map(|span| span.len as usize).sum()
    }

    /// Whether some row of the list that these come from has a weight other than 1.
    #[inline(always)]
    pub fn is_weighted(self) -> bool {
        !self.weights.is_empty()
    }

    /// The sum of the rows' weights.
    pub fn total_weight(self) -> f64 {
        if self.is_weighted() { self.weights.iter().sum() } else { self.len() as f64 }
    }

    /// Row number `index`, counted from 0.
    #[inline(always)]
    pub fn row(self, index: usize) -> Row<'a> {
        let span = self.spans[index];
        Row {
            columns: &self.columns[span.entries()],
            values: &self.values[Span { start: span.start & self.value_mask, ..span }.entries()],
            label: span.label,
            weight: self.weights.get(index).copied().unwrap_or(1.0),
            features: self.features,
            ones: self.value_mask == 0,
        }
    }

    /// The rows in `range`.
    pub fn slice(self, range: Range<usize>) -> Self {
        let weights = self.weights.get(range.clone()).unwrap_or_default();
        Self { spans: &self.spans[range], weights, ..self }
    }

    /// The rows, in order.
    pub fn iter(self) -> impl ExactSizeIterator<Item = Row<'a>> + Clone {
        (0..self.len()).map(move |index| self.row(index))
    }

    /// What must be in the cache before a row can be found.
    #[inline(always)]
    pub(crate) fn spans(self) -> &'a [Span] {
        self.spans
    }

    /// Where the columns and the values of a row begin, if there is such a row, and their number.
    #[inline(always)]
    pub(crate) fn addresses(self, index: usize) -> Option<(*const u32, *const f64, usize)> {
        let Span { start, len, .. } = *self.spans.get(index)?;
        let values = self.values.as_ptr().wrapping_add((start & self.value_mask) as usize);
        Some((self.columns.as_ptr().wrapping_add(start as usize), values, len as usize))
    }
}
