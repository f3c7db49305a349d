//! One repeat's rows and arrivals, which all algorithms share.

use rand::seq::SliceRandom;

use crate::data::{Dataset, RowsView, Selection};
use crate::experiment::plan::{Objective, Problem};
use crate::model::{AnyModel, Factorization, Linear, Optimum, prefix_optima};
use crate::random::Seed;

/// The training rows in their order of arrival, and the test rows.
pub struct Stream<'a> {
    /// The root of this stream's random numbers.
    pub seed: Seed,
    /// The objective, and for factorization the starting point.
    pub model: AnyModel,
    /// |S_i| at the end of each tick.
    pub arrived: Vec<usize>,
    rows: Selection<'a>,
    training_rows: usize,
    tolerance: f64,
}

impl<'a> Stream<'a> {
    /// Shuffles, splits and scales the rows, and draws the arrivals.
    pub fn new(data: &'a Dataset, problem: &Problem, seed: Seed) -> Self {
        let Problem { training_rows, l2, tolerance, .. } = *problem;
        let mut order: Vec<usize> = (0..data.rows.view().len()).collect();
        if problem.shuffle {
            order[..data.description.rows].shuffle(&mut seed.generator("shuffle"));
        }
        let mut rows = data.rows.select(order);
        if problem.scale_by_max_abs {
            rows.scale_by_max_abs(training_rows);
        }
        let model = match problem.objective {
            Objective::Linear(loss) => AnyModel::Linear(Linear { loss, l2 }),
            Objective::Factorization { rank } => {
                AnyModel::Factorization(Factorization { rank, l2, start: seed.draws("start") })
            }
        };
        let arrived = problem.arrivals.arrived(training_rows, &mut seed.generator("arrivals"));
        Self { seed, model, arrived, rows, training_rows, tolerance }
    }

    /// The rows that may arrive.
    pub fn training(&self) -> RowsView<'_> {
        self.rows.view().slice(0..self.training_rows)
    }

    /// The rows that never do.
    pub fn test(&self) -> RowsView<'_> {
        let rows = self.rows.view();
        rows.slice(self.training_rows..rows.len())
    }

    /// The optimum on prefixes of these lengths, in any order; none on an empty one.
    /// Each distinct prefix is solved once.
    pub fn optima(&self, lengths: &[usize]) -> Vec<Option<Optimum>> {
        let mut distinct: Vec<usize> = lengths.iter().copied().filter(|&it| it > 0).collect();
        distinct.sort_unstable();
        distinct.dedup();
        let optima = prefix_optima(self.model, self.training(), &distinct, self.tolerance);
        lengths
            .iter()
            .map(|length| distinct.binary_search(length).ok().map(|k| optima[k]))
            .collect()
    }
}
