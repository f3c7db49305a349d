//! Visiting rows in any order without waiting for memory.

use std::ops::Range;

use super::{Lanes, dot};
use crate::data::{Row, RowsView};

/// How many picks are drawn ahead. A row's place is requested this early, and its entries
/// half as early.
const AHEAD: usize = 16;

/// Weights that take more bytes than this do not stay in a core's share of the cache.
const CACHED_BYTES: usize = 4 << 20;

/// The rows that a sequence of picks names, each requested from memory well before its turn.
///
/// A pick is a row's index and a note, which is handed back with the row.
pub struct Prefetched<'a, Picks, Note> {
    rows: RowsView<'a>,
    picks: Picks,
    /// Apart from the other fields, which can then stay in registers.
    queue: Box<[(usize, Note); AHEAD]>,
    drawn: usize,
    visited: usize,
    /// Has an entry for each row.
    table: Region,
    /// Has an entry for each column.
    weights: Option<Region>,
}

/// An array that is requested but never read, so the caller is free to change it meanwhile.
#[derive(Clone, Copy)]
struct Region {
    start: *const u8,
    entry_bytes: usize,
}

impl Region {
    /// The weights of the rows' columns, if there are too many to stay cached.
    #[inline(always)]
    fn of_weights<T>(weights: &[T], rows: RowsView) -> Option<Self> {
        let (start, bytes) = (weights.as_ptr().cast(), size_of_val(weights));
        (bytes > CACHED_BYTES).then(|| Self { start, entry_bytes: bytes / rows.features().max(1) })
    }

    #[inline(always)]
    fn request_columns(self, row: Row) {
        for &column in row.columns() {
            self.request(column as usize);
        }
    }

    #[inline(always)]
    fn request(self, entry: usize) {
        let start = self.start.wrapping_add(entry * self.entry_bytes);
        request(start);
        if self.entry_bytes > 64 {
            for line in 1..self.entry_bytes.div_ceil(64) {
                request(start.wrapping_add(64 * line));
            }
            request(start.wrapping_add(self.entry_bytes - 1));
        }
    }
}

impl<'a> RowsView<'a> {
    /// The rows with these indices, as (index, row).
    #[inline(always)]
    pub(crate) fn visit<Indices: Iterator<Item = usize>>(
        self,
        indices: Indices,
    ) -> Visit<'a, impl Iterator<Item = (usize, ())> + use<Indices>> {
        Visit(Prefetched::with_table(self, indices.map(|index| (index, ())), self.spans(), 1))
    }

    /// [`RowsView::visit`] for a run of indices, which needs no queue.
    #[inline(always)]
    pub(crate) fn walk(self, indices: Range<usize>) -> Walk<'a> {
        Walk { rows: self, indices, weights: None }
    }
}

/// See [`RowsView::walk`].
pub struct Walk<'a> {
    rows: RowsView<'a>,
    indices: Range<usize>,
    weights: Option<Region>,
}

impl Walk<'_> {
    /// See [`Prefetched::with_weights`].
    #[inline(always)]
    pub fn with_weights<T>(self, weights: &[T]) -> Self {
        Self { weights: Region::of_weights(weights, self.rows), ..self }
    }
}

impl<'a> Walk<'a> {
    /// Adds each row's xᵀw. It is computed a row early, so that the work on one row need not wait
    /// for its sum.
    #[inline(always)]
    pub fn with_products<V: Lanes>(self, weights: &[V]) -> Products<'a, '_, V> {
        let mut products = Products { walk: self.with_weights(weights), weights, coming: None };
        products.next();
        products
    }
}

/// See [`Walk::with_products`].
pub struct Products<'a, 'w, V> {
    walk: Walk<'a>,
    weights: &'w [V],
    coming: Option<(usize, Row<'a>, V)>,
}

impl<'a, V: Lanes> Iterator for Products<'a, '_, V> {
    type Item = (usize, Row<'a>, V);

    #[inline(always)]
    fn next(&mut self) -> Option<Self::Item> {
        let due = self.coming.take();
        if let Some((index, row)) = self.walk.next() {
            self.coming = Some((index, row, dot(row, self.weights)));
        }
        due
    }
}

impl<'a> Iterator for Walk<'a> {
    type Item = (usize, Row<'a>);

    #[inline(always)]
    fn next(&mut self) -> Option<Self::Item> {
        let index = self.indices.next()?;
        request_entries(self.rows, index + AHEAD / 2);
        if let Some(weights) = self.weights.filter(|_| !self.indices.is_empty()) {
            weights.request_columns(self.rows.row(index + 1));
        }
        Some((index, self.rows.row(index)))
    }
}

/// [`Prefetched`] without notes. `Iterator::map` would do, were its `next` always inlined.
pub struct Visit<'a, Picks>(Prefetched<'a, Picks, ()>);

impl<Picks: Iterator<Item = (usize, ())>> Visit<'_, Picks> {
    /// See [`Prefetched::with_weights`].
    #[inline(always)]
    pub fn with_weights<T>(self, weights: &[T]) -> Self {
        Self(self.0.with_weights(weights))
    }
}

impl<'a, Picks: Iterator<Item = (usize, ())>> Iterator for Visit<'a, Picks> {
    type Item = (usize, Row<'a>);

    #[inline(always)]
    fn next(&mut self) -> Option<Self::Item> {
        self.0.next().map(|(index, row, ())| (index, row))
    }
}

impl<'a, Picks: Iterator<Item = (usize, Note)>, Note: Copy + Default> Prefetched<'a, Picks, Note> {
    /// Also requests each row's entry in `table`, which has `width` items for every row.
    #[inline(always)]
    pub fn with_table<T>(rows: RowsView<'a>, picks: Picks, table: &[T], width: usize) -> Self {
        let table = Region { start: table.as_ptr().cast(), entry_bytes: width * size_of::<T>() };
        let queue = Box::new([Default::default(); AHEAD]);
        let mut this = Self { rows, picks, queue, drawn: 0, visited: 0, table, weights: None };
        for _ in 1..AHEAD {
            this.draw();
        }
        this
    }

    /// Also requests the weights of the next row's columns, if there are too many to stay cached.
    #[inline(always)]
    pub fn with_weights<T>(mut self, weights: &[T]) -> Self {
        self.weights = Region::of_weights(weights, self.rows);
        self
    }

    #[inline(always)]
    fn draw(&mut self) {
        if let Some(pick @ (index, _)) = self.picks.next() {
            request(self.rows.spans().as_ptr().wrapping_add(index).cast());
            self.table.request(index);
            self.queue[self.drawn % AHEAD] = pick;
            self.drawn += 1;
        }
    }

    /// Near the end this is a row that is already done, which is harmless.
    #[inline(always)]
    fn upcoming(&self, distance: usize) -> usize {
        self.queue[(self.visited + distance) % AHEAD].0
    }
}

impl<'a, Picks: Iterator<Item = (usize, Note)>, Note: Copy + Default> Iterator
    for Prefetched<'a, Picks, Note>
{
    type Item = (usize, Row<'a>, Note);

    #[inline(always)]
    fn next(&mut self) -> Option<Self::Item> {
        self.draw();
        if self.visited == self.drawn {
            return None;
        }
        request_entries(self.rows, self.upcoming(AHEAD / 2));
        if let Some(weights) = self.weights {
            weights.request_columns(self.rows.row(self.upcoming(1)));
        }
        let (index, note) = self.queue[self.visited % AHEAD];
        self.visited += 1;
        Some((index, self.rows.row(index), note))
    }
}

/// Requests a row in blocks of 16 entries: one cache line of columns and two of values.
/// Past the first blocks of a long row the processor follows by itself.
#[inline(always)]
fn request_entries(rows: RowsView, index: usize) {
    let Some((columns, values, len)) = rows.addresses(index) else { return };
    let len = len.min(256);
    let mut entry = 0;
    while entry < len {
        request(columns.wrapping_add(entry).cast());
        request(values.wrapping_add(entry).cast());
        request(values.wrapping_add(entry + 8).cast());
        entry += 16;
    }
    request(columns.wrapping_add(len).cast());
    request(values.wrapping_add(len).cast());
}

/// Requests an item of a list, if it lies within two cache lines.
#[inline(always)]
pub fn prefetch<T>(list: &[T], index: usize) {
    let start = list.as_ptr().wrapping_add(index).cast::<u8>();
    request(start);
    if size_of::<T>() > align_of::<T>() {
        request(start.wrapping_add(size_of::<T>() - 1));
    }
}

#[inline(always)]
fn request(address: *const u8) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: a prefetch is a hint that never faults, whatever the address.
    unsafe {
        std::arch::x86_64::_mm_prefetch(address.cast(), std::arch::x86_64::_MM_HINT_T0);
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = address;
}
