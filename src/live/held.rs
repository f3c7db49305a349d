//! The rows in memory: the sample T, oldest first, and then the backlog.

use super::LiveError;
use crate::data::{Rows, RowsView};

#[derive(Clone, Debug, Default)]
pub(super) struct Held {
    rows: Rows,
    /// The rows at the front that have left, and their nonzeros.
    gone: usize,
    gone_nonzeros: usize,
}

/// Rows on their way in.
#[derive(Clone, Debug, Default)]
pub(super) struct Incoming {
    pub columns: Vec<u32>,
    pub values: Vec<f64>,
    /// Each row's target, and the end of its entries.
    ends: Vec<(f64, usize)>,
    /// The rows whose weight is not 1.
    weights: Vec<(usize, f64)>,
}

impl Incoming {
    pub fn len(&self) -> usize {
        self.ends.len()
    }

    /// Makes a row of the entries since the last.
    #[inline(always)]
    pub fn end_row(&mut self, target: f64, weight: f64) {
        if weight != 1.0 {
            self.weights.push((self.ends.len(), weight));
        }
        self.ends.push((target, self.columns.len()));
    }

    pub fn clear(&mut self) {
        self.columns.clear();
        self.values.clear();
        self.ends.clear();
        self.weights.clear();
    }
}

impl Held {
    #[inline(always)]
    pub fn view(&self) -> RowsView<'_> {
        let all = self.rows.view();
        all.slice(self.gone..all.len())
    }

    /// Appends the whole rows among those that come, and returns them.
    pub fn extend(&mut self, incoming: &Incoming) -> Result<RowsView<'_>, LiveError> {
        let Incoming { columns, values, ends, weights } = incoming;
        let (first, entries) = (self.rows.view().len(), ends.last().map_or(0, |end| end.1));
        if entries > Rows::MAX_NONZEROS - self.rows.nonzeros() {
            return Err(LiveError::Full);
        }
        let values = values[..entries].iter().copied();
        self.rows.try_extend(ends, &columns[..entries], values).map_err(|_| LiveError::Full)?;
        for &(row, weight) in weights {
            self.rows.try_weigh(first + row, weight).map_err(|_| LiveError::Full)?;
        }
        Ok(self.rows.view().slice(first..first + ends.len()))
    }

    pub fn drop_oldest(&mut self, count: usize) {
        self.gone_nonzeros += self.view().slice(0..count).nonzeros();
        self.gone += count;
        // Moving the rest up only when a third has left keeps the cost for each row constant.
        if 3 * (self.gone + self.gone_nonzeros) > self.rows.view().len() + self.rows.nonzeros() {
            self.rows.drop_first(self.gone);
            (self.gone, self.gone_nonzeros) = (0, 0);
        }
    }
}
