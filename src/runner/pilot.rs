//! Pilot streams, on which tuning scores its candidates.

use super::points::Point;
use super::{Contender, Pool, Scope, Stream, Trial};
use crate::Objective;
use crate::config::plan::{Problem, usual_tolerance};
use crate::data::Row;
use crate::model::kernel::Batch;
use crate::model::{AnyModel, Evaluator, Optimum};
use crate::random::Seed;
use crate::results::geometric_mean;

/// How many pilots score the candidates of a search with one setting.
const PILOTS: usize = 2;
/// How many do with several settings, whose many candidates could win two streams by luck.
const WIDE_SEARCH_PILOTS: usize = 4;
/// How many do if a few rows are far longer than the rest. Under the squared loss, whether a step
/// blows up on those is a matter of luck, which a few streams cannot measure.
const HEAVY_TAIL_PILOTS: usize = 10;
/// In a fixed order, the most ticks at which an algorithm that restarts is scored.
const MAX_RESTARTS: usize = 32;

/// The pilots of a search with this many settings.
pub(super) fn pilot_count(settings: usize, heavy_tail: bool) -> usize {
    match settings {
        0 => 0,
        _ if heavy_tail => HEAVY_TAIL_PILOTS,
        1 => PILOTS,
        _ => WIDE_SEARCH_PILOTS,
    }
}

/// A stream that is seeded apart from the repeats, has no test rows, and is scored by the lead
/// measure in its own second half.
pub(super) struct Pilot<'a> {
    pub stream: Stream<'a>,
    scope: Scope,
    ticks: Vec<usize>,
    /// At each of the ticks, unless the score is test-then-train.
    pub optima: Vec<Option<Optimum>>,
}

impl<'a> Pilot<'a> {
    pub fn new(pool: &'a Pool, problem: &Problem, number: usize) -> Self {
        let seed = Seed { seed: problem.split_seed, repeat: number as u64, pilot: true };
        let mut stream = Stream::new(pool, problem, seed);
        // A loose reference must not steer the search.
        stream.tolerance = stream.tolerance.min(usual_tolerance(problem.objective));
        let rows = stream.training().len();
        let (scope, ticks) = if problem.unscored_rows.is_some() {
            (Scope::Ahead, ticks_before_late_rows(&mut stream.arrived, rows))
        } else {
            // A pilot in which nothing arrives could not tell candidates apart.
            if stream.arrived.last() == Some(&0) {
                let burst = problem.arrivals.largest_count().unwrap_or(1) as usize;
                let half = stream.arrived.len() / 2;
                stream.arrived[half..].fill(burst.min(rows));
            }
            (Scope::Risk, late_ticks(problem.arrivals.ticks))
        };
        Self { stream, scope, ticks, optima: Vec::new() }
    }

    pub fn solve(&self) -> Vec<Option<Optimum>> {
        let ticks = self.ticks.iter().filter(|_| self.scope == Scope::Risk);
        self.stream.optima(&ticks.map(|&tick| self.stream.arrived[tick]).collect::<Vec<_>>())
    }

    pub fn has_heavy_tail(&self, objective: Objective) -> bool {
        let norms = self.stream.training().iter().map(Row::squared_norm);
        let mean = || norms.clone().sum::<f64>() / norms.len() as f64;
        objective == Objective::Squared && norms.clone().fold(0.0, f64::max) > 20.0 * mean()
    }

    /// How much it counts among the pilots. That is nothing if it has no row to score.
    pub fn weight(&self) -> f64 {
        match self.scope {
            Scope::Ahead => f64::from(!self.ticks.is_empty()),
            _ => self.optima.iter().flatten().count() as f64,
        }
    }

    /// The lead measure, which is infinite after divergence.
    pub fn score(&self, contender: &Contender) -> f64 {
        let trial = Trial { stream: &self.stream, contender, scope: self.scope };
        self.lead_measure(&trial.trace(&self.ticks_of(contender), &|_| ()))
    }

    /// [`Pilot::score`] at each of eight step sizes, if the contender can take them at once.
    pub fn scores(&self, contender: &Contender, step_sizes: Batch) -> Option<Batch> {
        let trial = Trial { stream: &self.stream, contender, scope: self.scope };
        let traces = trial.trace_abreast(&self.ticks_of(contender), step_sizes)?;
        Some(Batch(traces.map(|points| self.lead_measure(&points))))
    }

    fn ticks_of(&self, contender: &Contender) -> Vec<usize> {
        let stride =
            if contender.restarts() { self.ticks.len().div_ceil(MAX_RESTARTS).max(1) } else { 1 };
        self.ticks.iter().copied().step_by(stride).collect()
    }

    fn lead_measure(&self, points: &[Point]) -> f64 {
        if self.scope == Scope::Ahead {
            let weights = points.iter().map(|it| self.stream.brought(it.tick + 1).total_weight());
            let losses = points.iter().map(|point| point.ahead.loss.unwrap_or(f64::INFINITY));
            let sum: f64 = losses.zip(weights.clone()).map(|(loss, weight)| loss * weight).sum();
            return sum / weights.sum::<f64>();
        }
        let risks =
            points.iter().map(|point| point.measurement.map_or(f64::INFINITY, |it| it.risk));
        let above = |(risk, optimum): (f64, &Option<Optimum>)| {
            optimum.map(|it| positive(risk - it.risk, it.gap.unwrap_or(self.stream.tolerance)))
        };
        geometric_mean(&risks.zip(&self.optima).filter_map(above).collect::<Vec<_>>())
    }

    /// Where the search for a step size starts, from the rows' mean curvature; and where it ends,
    /// at ημ = ½.
    pub fn step_size_and_limit(&self) -> (f64, f64) {
        let rows = self.stream.training();
        let sample = rows.slice(0..rows.len().min(1000));
        let mean =
            |of: &dyn Fn(Row) -> f64| sample.iter().map(of).sum::<f64>() / sample.len() as f64;
        let (curvature, l2) = match self.stream.model {
            AnyModel::Linear(model) => {
                (model.loss.max_curvature() * mean(&|row| row.squared_norm()), model.l2)
            }
            AnyModel::Factorization(model) => (2.0 * mean(&|row| row.label().abs()), model.l2),
        };
        (0.25 / (curvature + l2), 0.5 / l2)
    }
}

/// A suboptimality that is kept above zero. Below `floor` it still falls with the risk, so that
/// candidates which the reference cannot resolve are ranked by their risks and not tied.
fn positive(suboptimality: f64, floor: f64) -> f64 {
    let floor = floor.max(1e-150);
    if suboptimality >= floor {
        suboptimality
    } else {
        floor * floor / (2.0 * floor - suboptimality)
    }
}

/// The ends of equal parts of the second half, as many as one pass can measure.
pub(super) fn late_ticks(ticks: usize) -> Vec<usize> {
    let (first, count) = (ticks / 2, ticks - ticks / 2);
    let parts = count.min(Evaluator::BATCH);
    (1..=parts).map(|part| first + part * count / parts - 1).collect()
}

/// Ends the arrivals with the rows, and gives the ticks that the second half of those follow.
fn ticks_before_late_rows(arrived: &mut Vec<usize>, rows: usize) -> Vec<usize> {
    let total = arrived.last().copied().unwrap_or(0);
    arrived.truncate(arrived.partition_point(|&count| count < total) + 1);
    let late = |arrived: &[usize]| -> Vec<usize> {
        let half = arrived[arrived.len() - 1] / 2;
        let brings_late_rows =
            |&tick: &usize| arrived[tick] > 0 && arrived[tick + 1] > arrived[tick].max(half);
        (0..arrived.len() - 1).filter(brings_late_rows).collect()
    };
    if late(arrived).is_empty() {
        // One burst leaves nothing to predict, so it is split in two.
        let first = vec![rows.div_ceil(2); arrived.len()];
        *arrived = first.into_iter().chain([rows]).collect();
    }
    late(arrived)
}
