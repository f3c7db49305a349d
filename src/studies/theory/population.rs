//! The distribution that a data set stands for: uniform on its rows.

use crate::config::plan::Problem;
use crate::data::{Dataset, Rows, RowsView, Scale, Selection};
use crate::random::Draws;
use crate::results::Order;
use crate::runner::Pool;

/// Every row of the training file, scaled once and for all.
pub struct Population {
    rows: Rows,
    /// The config's problem, for rows that are already scaled and in random order.
    pub problem: Problem,
}

impl Population {
    pub fn new(data: &Dataset, problem: &Problem) -> Self {
        let all: Vec<usize> = (0..data.description().rows).collect();
        let rows = copy(data.scaled(problem.scale, &all).view().slice(0..all.len()));
        Self {
            rows,
            problem: Problem { order: Order::File, scale: Scale::None, ..problem.clone() },
        }
    }

    pub fn rows(&self) -> RowsView<'_> {
        self.rows.view()
    }

    /// Independent draws, so a row can come more than once.
    pub fn sample(&self, size: usize, draws: Draws) -> Selection<'_> {
        let count = self.rows().len();
        self.rows.select((0..size as u64).map(|draw| draws.below(count, draw)))
    }

    /// A sample that is long enough for one stream.
    pub fn pool(&self, draws: Draws) -> Pool<'static> {
        Pool::of(copy(self.sample(self.problem.training_rows, draws).view()))
    }
}

fn copy(source: RowsView) -> Rows {
    let mut rows = Rows::default();
    for row in source.iter() {
        rows.push_weighted(
            row.label(),
            row.weight(),
            row.entries().map(|(column, value)| (column as u32, value)),
        );
    }
    rows
}
