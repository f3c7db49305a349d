//! The search for a step size, which is the same for every algorithm.

use rayon::prelude::*;

use super::Stream;
use super::trace::Trial;
use crate::algorithm::{Method, STEP_SIZE};
use crate::data::{Dataset, Row};
use crate::experiment::plan::{Objective, Problem};
use crate::experiment::results::late_score;
use crate::model::{AnyModel, Evaluator, Loss};
use crate::random::Seed;

/// How many pilot streams score each step size.
pub const PILOTS: u64 = 2;

/// How many do if a few rows are far longer than the rest. Under the squared loss, whether a step
/// blows up on those is a matter of luck, which two streams cannot measure.
pub const HEAVY_TAIL_PILOTS: u64 = 10;

/// The number of pilots for this problem.
pub fn pilot_count(data: &Dataset, problem: &Problem) -> u64 {
    if problem.objective != Objective::Linear(Loss::Squared) {
        return PILOTS;
    }
    let stream = Pilot::new(data, problem, 0).stream;
    let norms = stream.training().iter().map(Row::squared_norm);
    let mean = norms.clone().sum::<f64>() / norms.len() as f64;
    if norms.fold(0.0, f64::max) > 20.0 * mean { HEAVY_TAIL_PILOTS } else { PILOTS }
}

/// A stream that is seeded apart from the repeats, and is measured at a few late ticks.
pub struct Pilot<'a> {
    pub stream: Stream<'a>,
    ticks: Vec<usize>,
}

impl<'a> Pilot<'a> {
    pub fn new(data: &'a Dataset, problem: &Problem, number: u64) -> Self {
        let seed = Seed { seed: problem.seed, repeat: number, pilot: true };
        let mut stream = Stream::new(data, problem, seed);
        // A pilot in which nothing arrives could not tell step sizes apart.
        if stream.arrived.last() == Some(&0) {
            let burst = problem.arrivals.largest_count().unwrap_or(1) as usize;
            let half = stream.arrived.len() / 2;
            stream.arrived[half..].fill(burst.min(problem.training_rows));
        }
        Self { stream, ticks: late_ticks(problem.arrivals.ticks) }
    }

    /// |S_i| at the measured ticks.
    pub fn lengths(&self) -> Vec<usize> {
        self.ticks.iter().map(|&tick| self.stream.arrived[tick]).collect()
    }
}

/// The ends of equal parts of the second half, as many as one pass can measure.
pub fn late_ticks(ticks: usize) -> Vec<usize> {
    let (first, count) = (ticks / 2, ticks - ticks / 2);
    let parts = count.min(Evaluator::BATCH);
    (1..=parts).map(|part| first + part * count / parts - 1).collect()
}

/// The pilots of one problem, with the minimal risk at each of their measured ticks.
pub struct Tuner<'a> {
    pub pilots: Vec<(Pilot<'a>, Vec<Option<f64>>)>,
    pub tolerance: f64,
}

impl Tuner<'_> {
    /// The step size, of the form 1, 2 or 5 times a power of ten, with the best late suboptimality.
    pub fn best_step_size(&self, method: &Method, budget: u64) -> f64 {
        let (guess, limit) = match method.settings().get(STEP_SIZE).and_then(|it| it.number()) {
            Some(usual) => (usual, f64::INFINITY),
            None => guess_and_limit(&self.pilots[0].0.stream),
        };
        let highest = rung_below(limit);
        let score = |rung| {
            if rung > highest { f64::INFINITY } else { self.score(method, step_size(rung), budget) }
        };
        step_size(search(rung_below(guess).min(highest), score))
    }

    fn score(&self, method: &Method, step_size: f64, budget: u64) -> f64 {
        let Ok(method) = &method.clone().with(STEP_SIZE, step_size) else { return f64::INFINITY };
        let suboptimalities = |(pilot, optima): &(Pilot, Vec<Option<f64>>)| -> Vec<f64> {
            let (stream, no_rows) = (&pilot.stream, pilot.stream.test().slice(0..0));
            let trial = Trial { stream, method, budget, test: no_rows };
            let points = trial.trace(&pilot.ticks, &|_| ());
            let risks = points.iter().map(|it| it.measurement.map_or(f64::INFINITY, |it| it.risk));
            risks.zip(optima).filter_map(|(risk, &optimum)| Some(risk - optimum?)).collect()
        };
        let values: Vec<f64> = self.pilots.par_iter().flat_map_iter(suboptimalities).collect();
        late_score(values, self.tolerance).unwrap_or(f64::INFINITY)
    }
}

/// Where the search starts, from the rows' mean curvature; and where it ends, at ημ = ½.
fn guess_and_limit(stream: &Stream) -> (f64, f64) {
    let rows = stream.training();
    let sample = rows.slice(0..rows.len().min(1000));
    let mean = |of: &dyn Fn(Row) -> f64| sample.iter().map(of).sum::<f64>() / sample.len() as f64;
    let (curvature, l2) = match stream.model {
        AnyModel::Linear(model) => {
            (model.loss.max_curvature() * mean(&|row| row.squared_norm()), model.l2)
        }
        AnyModel::Factorization(model) => (2.0 * mean(&|row| row.label().abs()), model.l2),
    };
    (0.25 / (curvature + l2), 0.5 / l2)
}

/// Rung 0 of the ladder is 1, and the rungs above are 2, 5, 10, 20 and so on.
fn step_size(rung: i32) -> f64 {
    let digit = [1, 2, 5][rung.rem_euclid(3) as usize];
    format!("{digit}e{}", rung.div_euclid(3)).parse().expect("a number")
}

fn rung_below(step: f64) -> i32 {
    let near = (3.0 * step.log10()).round().clamp(-900.0, 900.0) as i32;
    near - i32::from(step_size(near) > step)
}

/// The rung with the lowest score. It strides two rungs at a time for as long as the best lies at
/// the edge of those tried, and then tries the best one's neighbours.
fn search(start: i32, score: impl Fn(i32) -> f64) -> i32 {
    const MAX_STRIDES: usize = 40;
    let mut best = (start, score(start));
    for stride in [-2, 2] {
        for _ in 0..MAX_STRIDES {
            let next = (best.0 + stride, score(best.0 + stride));
            let still_diverging = stride < 0 && best.1 == f64::INFINITY;
            if !(next.1 < best.1 || still_diverging) {
                break;
            }
            best = next;
        }
        if best.0 != start {
            break;
        }
    }
    let neighbours = [best.0 - 1, best.0 + 1].map(|rung| (rung, score(rung)));
    neighbours.into_iter().fold(best, |best, next| if next.1 < best.1 { next } else { best }).0
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_search_widens_to_a_distant_best_and_passes_divergence() {
        for best in -30..30 {
            let score = |rung: i32| match rung - best {
                ..=2 => f64::from((rung - best).abs()),
                _ => f64::INFINITY,
            };
            assert_eq!(search(0, score), best);
        }
    }

    #[test]
    fn the_ladder_has_round_steps() {
        assert_eq!([-7, -6, -1, 0, 4].map(step_size), [0.005, 0.01, 0.5, 1.0, 20.0]);
        assert_eq!([0.0099, 0.01, 0.49, 20.1].map(rung_below), [-7, -6, -2, 4]);
    }
}
