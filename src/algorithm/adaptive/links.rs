//! The covariances between the weights of the first common columns.

use crate::model::kernel::{Batch, Lanes};

/// The most columns that are linked, the intercept included. The work grows with its square.
pub const MOST_LINKED: usize = 32;

/// A symmetric matrix without its diagonal, as the rows of its lower triangle.
#[derive(Clone, Debug, Default)]
pub struct Links {
    entries: Vec<Batch>,
    size: usize,
}

#[inline(always)]
fn triangle(size: usize) -> usize {
    size * size.saturating_sub(1) / 2
}

fn position(one: usize, other: usize) -> usize {
    triangle(one.max(other)) + one.min(other)
}

impl Links {
    /// The links of this many common columns, if that is what the entries are.
    pub fn from_entries(entries: Vec<Batch>, columns: usize) -> Option<Self> {
        let size = columns.min(MOST_LINKED);
        (entries.len() == triangle(size)).then_some(Self { entries, size })
    }

    pub fn entries(&self) -> &[Batch] {
        &self.entries
    }

    #[inline(always)]
    pub fn size(&self) -> usize {
        self.size
    }

    /// Adds a place that is independent of the others, if there is room.
    pub fn push(&mut self) {
        self.size = MOST_LINKED.min(self.size + 1);
        self.entries.resize(triangle(self.size), Batch::splat(0.0));
    }

    /// The links among these places, in this order.
    pub fn among(&self, places: &[usize]) -> Self {
        let size = places.len().min(MOST_LINKED);
        let row = |i: usize| (0..i).map(move |k| self.get(places[i], places[k]));
        Self { entries: (0..size).flat_map(row).collect(), size }
    }

    /// Zero on the diagonal, and for a place that is not linked.
    pub fn get(&self, one: usize, other: usize) -> Batch {
        let is_stored = one != other && one.max(other) < self.size;
        if is_stored { self.entries[position(one, other)] } else { Batch::splat(0.0) }
    }

    /// Replaces each link of a linked `place` by `change(other place, link)`.
    pub fn change(&mut self, place: usize, change: impl Fn(usize, Batch) -> Batch) {
        for other in (0..self.size).filter(|&other| other != place) {
            let link = &mut self.entries[position(place, other)];
            *link = change(other, *link);
        }
    }

    pub fn clear(&mut self) {
        self.entries.fill(Batch::splat(0.0));
    }

    /// `sums` += this matrix times `z`.
    #[inline(always)]
    pub fn multiply(&self, z: &[f64], sums: &mut [Batch]) {
        let (mut rest, z, sums) = (&self.entries[..], &z[..self.size], &mut sums[..self.size]);
        for i in 1..self.size {
            let (row, own) = (rest.split_off(..i).expect("a triangle"), z[i]);
            let mut sum = sums[i];
            for k in 0..i {
                sum = sum + row[k] * z[k];
                sums[k] = sums[k] + row[k] * own;
            }
            sums[i] = sum;
        }
    }

    /// Subtracts `factor`·vvᵀ.
    #[inline(always)]
    pub fn subtract(&mut self, factor: Batch, v: &[Batch]) {
        let (mut rest, v) = (&mut self.entries[..], &v[..self.size]);
        for i in 1..self.size {
            let (row, own) = (rest.split_off_mut(..i).expect("a triangle"), factor * v[i]);
            for k in 0..i {
                row[k] = row[k] - own * v[k];
            }
        }
    }
}
