//! What a running algorithm does.

use std::time::Duration;

use super::State;
use crate::data::{Row, RowsView};

/// A learner that only steps. It knows nothing of files, evaluation or rows yet to come.
///
/// The first four methods are all that an experiment needs. Most others belong to an
/// [`Ability`](super::Ability), and are called only if the algorithm's kind declares it.
pub trait Algorithm: Send + Sync {
    /// Spends at most `budget` gradient computations on the rows that have arrived.
    ///
    /// `arrived` begins with the rows of the last call, less any that have retired, and may have
    /// more features.
    fn advance(&mut self, arrived: RowsView, budget: u64);

    /// Writes the current model into `weights`, which fits the rows of the last call.
    fn write_weights(&self, weights: &mut [f64]);

    /// The distinct points that the model rests on.
    fn sample_size(&self) -> usize;

    /// The gradient computations behind the model.
    fn gradients(&self) -> u64;

    /// For one that shares something, such as an interpreter, with other streams: the time that
    /// its ticks have waited for their turn so far. That is not counted as its own.
    fn time_waited(&self) -> Duration {
        Duration::ZERO
    }

    /// For a window: gives up the oldest points of the sample.
    fn retire(&mut self, _oldest: RowsView) {
        panic!("an algorithm that keeps a window implements `retire`");
    }

    /// For a window: clears a column that no row has any more. Another feature may get it next.
    fn forget(&mut self, _column: usize) {
        panic!("an algorithm that keeps a window implements `forget`");
    }

    /// For training: xᵀw, in time that follows the row's length. Unseen columns count as 0.
    fn predict(&self, _row: Row) -> f64 {
        panic!("an algorithm that trains implements `predict`");
    }

    /// For one that learns once: takes each of `rows` in turn and keeps none. Appends to `margins`
    /// the xᵀw that it had for each just before.
    fn learn_once(&mut self, rows: RowsView, margins: &mut Vec<f64>) {
        for index in 0..rows.len() {
            let row = rows.slice(index..index + 1);
            margins.push(self.predict(row.row(0)));
            self.advance(row, 1);
            self.retire(row);
        }
    }

    /// For training: writes down all that has changed since its start.
    fn save(&self, _state: &mut State) {
        panic!("an algorithm that trains implements `save`");
    }

    /// For training: goes on from what was saved, just after a start with the same setup.
    /// Returns `None` if the state is not whole.
    fn restore(&mut self, _state: &State) -> Option<()> {
        None
    }
}
