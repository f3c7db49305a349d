//! The rows of a problem, and one repeat's order and arrivals, which all algorithms share.

use std::borrow::Cow;
use std::sync::Arc;

use rand::seq::SliceRandom;

use super::Stop;
use crate::config::plan::Problem;
use crate::data::{Dataset, Rows, RowsView, Selection};
use crate::model::{AnyModel, Evaluator, Lookups, Optimum, prefix_optima};
use crate::random::Seed;
use crate::results::Order;

/// The rows, split and scaled once for all repeats and pilots. No test row is trained on or
/// scaled by, and in a fixed order no scored row is scaled by either.
pub(crate) struct Pool<'a> {
    rows: Cow<'a, Rows>,
    training: Vec<usize>,
    test: Vec<usize>,
    /// Ends the work on all its streams.
    stop: Stop,
}

impl<'a> Pool<'a> {
    pub fn new(data: &'a Dataset, problem: &Problem) -> Self {
        let mut training: Vec<usize> = (0..data.rows().view().len()).collect();
        if problem.order == Order::Shuffled && problem.training_rows < data.description().rows {
            let mut generator = Seed::new(problem.split_seed, 0).generator("split");
            training[..data.description().rows].shuffle(&mut generator);
        }
        let mut test = training.split_off(problem.training_rows);
        // Rows are read fastest in the order in which they lie.
        test.sort_unstable();
        let seen = &training[..problem.unscored_rows.unwrap_or(training.len())];
        Self { rows: data.scaled(problem.scale, seen), training, test, stop: Stop::default() }
    }

    pub fn stopping_on(self, stop: &Stop) -> Self {
        Self { stop: stop.clone(), ..self }
    }

    /// Rows that are ready to stream, and none to test on.
    pub fn of(rows: Rows) -> Self {
        Self {
            training: (0..rows.view().len()).collect(),
            test: Vec::new(),
            rows: Cow::Owned(rows),
            stop: Stop::default(),
        }
    }
}

/// The training rows in their order of arrival, and the test rows.
pub(crate) struct Stream<'a> {
    pub seed: Seed,
    /// The objective, and for factorization the starting point.
    pub model: AnyModel,
    /// |S_i| at the end of each tick.
    pub arrived: Vec<usize>,
    pub tolerance: f64,
    /// The largest magnitude of a training row's label.
    pub largest_label: f64,
    pub stop: &'a Stop,
    rows: Selection<'a>,
    training_rows: usize,
    lookups: Arc<Lookups>,
}

impl<'a> Stream<'a> {
    /// Orders the rows, and draws the arrivals. A pilot gets no test rows, and in a fixed order
    /// only the unscored ones.
    pub fn new(pool: &'a Pool, problem: &Problem, seed: Seed) -> Self {
        let mut order = pool.training.clone();
        if problem.order == Order::Shuffled {
            order.shuffle(&mut seed.generator("shuffle"));
        }
        if let Some(unscored) = problem.unscored_rows.filter(|_| seed.pilot) {
            order.truncate(unscored);
        }
        let training_rows = order.len();
        let test = pool.test.iter().copied().filter(|_| !seed.pilot);
        let rows = pool.rows.select(order.into_iter().chain(test));
        let labels = rows.view().slice(0..training_rows).iter().map(|row| row.label().abs());
        let largest_label = labels.fold(0.0, f64::max);
        let arrived = problem.arrivals.arrived(training_rows, &mut seed.generator("arrivals"));
        Self {
            seed,
            model: problem.model(seed),
            arrived,
            tolerance: problem.tolerance,
            largest_label,
            stop: &pool.stop,
            rows,
            training_rows,
            lookups: Arc::default(),
        }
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

    pub fn evaluator(&self) -> Evaluator<'_> {
        Evaluator::new(self.model, self.training(), self.test()).sharing(self.lookups.clone())
    }

    /// The rows that a tick brings, counted from 0. There are none after the last.
    pub fn brought(&self, tick: usize) -> RowsView<'_> {
        let end = |ticks: usize| {
            self.arrived[..ticks.min(self.arrived.len())].last().copied().unwrap_or(0)
        };
        self.training().slice(end(tick)..end(tick + 1))
    }

    /// The optimum on prefixes of these lengths, in any order; none on an empty one.
    /// Each distinct prefix is solved once.
    pub fn optima(&self, lengths: &[usize]) -> Vec<Option<Optimum>> {
        self.stop.check();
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
