//! Keeping only the newest rows of a sample.

use super::Algorithm;
use crate::data::RowsView;

/// Advances an algorithm that has [`KeepWindow`](super::Ability::KeepWindow), and retires the
/// oldest rows of its sample when there are too many.
///
/// All that it knows follows from the rows, so a new one can take over a restored algorithm.
#[derive(Clone, Debug)]
pub struct Window {
    most_rows: usize,
    most_nonzeros: usize,
    /// The rows of the sample that have been counted, and their nonzeros.
    counted: usize,
    nonzeros: usize,
    /// The position of the oldest held row. Positions wrap around, as far fewer rows are held.
    oldest: u32,
    /// For each column, the position of the newest row that has it among the first `indexed`.
    newest: Vec<u32>,
    indexed: usize,
}

impl Window {
    /// Room for this many rows and nonzeros, and in any case for one row. Rows that wait to be
    /// admitted to the sample take no room.
    pub fn new(rows: usize, nonzeros: usize) -> Self {
        let (most_rows, most_nonzeros, newest) = (rows, nonzeros, Vec::new());
        Self { most_rows, most_nonzeros, counted: 0, nonzeros: 0, oldest: 0, newest, indexed: 0 }
    }

    /// Spends `budget` on the `held` rows: the sample, oldest first, and then those that wait.
    ///
    /// Returns how many rows retired; the next call's `held` begins after them. Each column that
    /// no held row has any more is forgotten by the algorithm, and then passed to `freed`.
    pub fn advance(
        &mut self,
        algorithm: &mut dyn Algorithm,
        held: RowsView,
        budget: u64,
        mut freed: impl FnMut(usize),
    ) -> usize {
        algorithm.advance(held, budget);
        let excess = self.take_excess(held.slice(0..algorithm.sample_size()));
        if excess.is_empty() {
            return 0;
        }
        algorithm.retire(excess);
        self.index(held);
        for row in excess.iter() {
            for (column, _) in row.entries().filter(|it| self.newest[it.0] == self.oldest) {
                algorithm.forget(column);
                freed(column);
            }
            self.oldest = self.oldest.wrapping_add(1);
        }
        self.indexed -= excess.len();
        excess.len()
    }

    /// The oldest rows of the sample, for which there is no room.
    fn take_excess<'a>(&mut self, sample: RowsView<'a>) -> RowsView<'a> {
        self.nonzeros += sample.slice(self.counted..sample.len()).nonzeros();
        self.counted = sample.len();
        while self.counted > 1
            && (self.counted > self.most_rows || self.nonzeros > self.most_nonzeros)
        {
            self.nonzeros -= sample.row(sample.len() - self.counted).columns().len();
            self.counted -= 1;
        }
        sample.slice(0..sample.len() - self.counted)
    }

    fn index(&mut self, held: RowsView) {
        self.newest.resize(self.newest.len().max(held.features()), 0);
        for point in self.indexed..held.len() {
            let position = self.oldest.wrapping_add(point as u32);
            held.row(point).entries().for_each(|(column, _)| self.newest[column] = position);
        }
        self.indexed = held.len();
    }
}

/// An algorithm in a window, which takes all of S_i like any other.
pub(super) struct Windowed {
    pub algorithm: Box<dyn Algorithm>,
    pub window: Window,
    pub retired: usize,
}

impl Algorithm for Windowed {
    fn advance(&mut self, arrived: RowsView, budget: u64) {
        let held = arrived.slice(self.retired..arrived.len());
        self.retired += self.window.advance(&mut *self.algorithm, held, budget, |_| ());
    }

    fn write_weights(&self, weights: &mut [f64]) {
        self.algorithm.write_weights(weights);
    }

    fn sample_size(&self) -> usize {
        self.algorithm.sample_size()
    }

    fn gradients(&self) -> u64 {
        self.algorithm.gradients()
    }
}
