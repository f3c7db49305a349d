//! Visiting rows in any order without waiting for memory.

use crate::data::{Row, RowsView};

/// How many picks are drawn ahead. A row's place is requested this early, and its entries
/// half as early.
const AHEAD: usize = 16;

/// The rows that a sequence of picks names, each requested from memory well before its turn.
///
/// A pick is a row's index and a note, which is handed back with the row.
pub struct Prefetched<'a, Picks, Note> {
    rows: RowsView<'a>,
    picks: Picks,
    queue: [(usize, Note); AHEAD],
    drawn: usize,
    visited: usize,
    /// The address and stride of a table with an entry for each row. It is never read through.
    table: (*const u8, usize),
}

impl<'a> RowsView<'a> {
    /// The rows with these indices, as (index, row).
    #[inline(always)]
    pub(crate) fn visit(
        self,
        indices: impl Iterator<Item = usize>,
    ) -> impl Iterator<Item = (usize, Row<'a>)> {
        WithoutNotes(Prefetched::new(self, indices.map(|index| (index, ()))))
    }
}

/// `Iterator::map` would do, were its `next` always inlined.
struct WithoutNotes<'a, Picks>(Prefetched<'a, Picks, ()>);

impl<'a, Picks: Iterator<Item = (usize, ())>> Iterator for WithoutNotes<'a, Picks> {
    type Item = (usize, Row<'a>);

    #[inline(always)]
    fn next(&mut self) -> Option<Self::Item> {
        self.0.next().map(|(index, row, ())| (index, row))
    }
}

impl<'a, Picks: Iterator<Item = (usize, Note)>, Note: Copy + Default> Prefetched<'a, Picks, Note> {
    /// Visits the picks in their order.
    #[inline(always)]
    pub fn new(rows: RowsView<'a>, picks: Picks) -> Self {
        Self::with_table(rows, picks, &[0_u8; 0], 0)
    }

    /// Also requests each row's entry in `table`, which has `width` items for every row.
    #[inline(always)]
    pub fn with_table<T>(rows: RowsView<'a>, picks: Picks, table: &[T], width: usize) -> Self {
        let table = (table.as_ptr().cast(), width * size_of::<T>());
        let queue = [Default::default(); AHEAD];
        let mut this = Self { rows, picks, queue, drawn: 0, visited: 0, table };
        for _ in 1..AHEAD {
            this.draw();
        }
        this
    }

    #[inline(always)]
    fn draw(&mut self) {
        if let Some(pick @ (index, _)) = self.picks.next() {
            request(self.rows.spans().as_ptr().wrapping_add(index).cast());
            let (table, stride) = self.table;
            for offset in (0..stride).step_by(64) {
                request(table.wrapping_add(index * stride + offset));
            }
            self.queue[self.drawn % AHEAD] = pick;
            self.drawn += 1;
        }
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
        // Near the end this names a row that is already done, which is harmless.
        request_entries(self.rows.row(self.queue[(self.visited + AHEAD / 2) % AHEAD].0));
        let (index, note) = self.queue[self.visited % AHEAD];
        self.visited += 1;
        Some((index, self.rows.row(index), note))
    }
}

/// Requests a row in blocks of 16 entries: one cache line of columns and two of values.
/// Past the first blocks of a long row the processor follows by itself.
#[inline(always)]
fn request_entries(row: Row) {
    let (columns, values) = (row.columns().as_ptr(), row.values().as_ptr());
    let len = row.columns().len().min(256);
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
