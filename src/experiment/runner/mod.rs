//! Carries out a plan: tunes step sizes, streams each repeat through the algorithms, and sets
//! their risks against the optima.

mod cost;
mod memo;
mod stream;
mod trace;
mod tuning;

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Instant;

use indexmap::IndexMap;
use rayon::prelude::*;

pub use cost::{Cost, cost};
pub use stream::Stream;
pub(super) use trace::Trial;

use super::plan::{Entrant, Objective, Plan, Problem};
use super::results::{AlgorithmRecord, CurveRow, Reference, Status};
use crate::data::Dataset;
use crate::model::Optimum;
use crate::random::Seed;
use memo::Memo;
use trace::Point;
use tuning::{Pilot, Tuner, pilot_count};

/// What a run found.
#[derive(Clone, Debug)]
pub struct Outcome {
    /// Ordered by repeat, then time, then algorithm.
    pub curves: Vec<CurveRow>,
    /// The algorithms, with the step sizes that they used.
    pub algorithms: Vec<AlgorithmRecord>,
    /// The quality of the optima.
    pub reference: Reference,
    /// Wall time of each phase.
    pub seconds: IndexMap<String, f64>,
}

/// An entrant's label, its settings and ρ.
type EntrantKey = (String, String, u64);

/// Runs plans that share one [`Problem`], and never does the same work for two of them.
///
/// It works on the current rayon pool. No result depends on that pool's size, or on earlier runs.
pub struct Runner<'a> {
    data: &'a Dataset,
    problem: Problem,
    optima: Memo<Seed, Arc<[Option<Optimum>]>>,
    step_sizes: Memo<EntrantKey, f64>,
    /// By entrant, the bits of its step size, and stream.
    traces: Memo<(EntrantKey, u64, Seed), Arc<[Point]>>,
}

impl<'a> Runner<'a> {
    /// A runner for plans with this problem on this data.
    pub fn new(data: &'a Dataset, problem: &Problem) -> Self {
        let (optima, step_sizes, traces) = Default::default();
        Self { data, problem: problem.clone(), optima, step_sizes, traces }
    }

    /// Runs the plan, and tells `progress` the share of it that is done.
    ///
    /// # Panics
    /// If the plan is for another problem.
    pub fn run(&self, plan: &Plan, progress: &(dyn Fn(f64) + Sync)) -> Outcome {
        assert!(plan.problem == self.problem, "the plan is for another problem");
        let ticks = self.problem.arrivals.ticks;
        let tuned = plan.entrants.iter().filter(|entrant| !entrant.tuned.is_empty()).count();
        // In ticks of one algorithm; the optima count as one more, and a search as a few repeats.
        let search = 3 * ticks;
        let work = plan.repeats * (plan.entrants.len() + 1) * ticks + tuned * search;
        let done = AtomicUsize::new(0);
        let advance = |amount| {
            progress((done.fetch_add(amount, Ordering::Relaxed) + amount) as f64 / work as f64);
        };

        let start = Instant::now();
        let algorithms = self.choose_step_sizes(plan, &|| advance(search));
        let tuning = start.elapsed().as_secs_f64();
        let mut curves = Vec::with_capacity(plan.repeats * ticks * algorithms.len());
        // No more repeats at once than threads, so that memory does not grow with their number.
        let repeats: Vec<usize> = (0..plan.repeats).collect();
        for wave in repeats.chunks(rayon::current_num_threads()) {
            let run = |&repeat| self.run_repeat(plan, &algorithms, repeat, &advance);
            curves.extend(wave.par_iter().map(run).collect::<Vec<_>>().into_iter().flatten());
        }
        progress(1.0);
        let seconds = [("tuning", tuning), ("repeats", start.elapsed().as_secs_f64() - tuning)];
        let seconds = seconds.into_iter().map(|(phase, time)| (phase.to_owned(), time)).collect();
        Outcome { reference: self.reference(&curves), curves, algorithms, seconds }
    }

    fn choose_step_sizes(&self, plan: &Plan, finished: &(dyn Fn() + Sync)) -> Vec<AlgorithmRecord> {
        let searches = plan.entrants.iter().any(|entrant| !entrant.tuned.is_empty());
        let prepare = |number| {
            let pilot = Pilot::new(self.data, &self.problem, number);
            let solve = || pilot.stream.optima(&pilot.lengths()).into();
            let optima = self.optima.get_or(pilot.stream.seed, solve);
            (pilot, optima.iter().map(|optimum| optimum.map(|it| it.risk)).collect())
        };
        let count = if searches { pilot_count(self.data, &self.problem) } else { 0 };
        let pilots = (0..count).into_par_iter().map(prepare).collect();
        let tuner = Tuner { pilots, tolerance: self.problem.tolerance };
        let choose = |entrant: &Entrant| {
            let step_size = entrant
                .method
                .settings()
                .get("step_size")
                .and_then(|it| it.number())
                .filter(|_| entrant.tuned.is_empty())
                .unwrap_or_else(|| {
                    if entrant.tuned.is_empty() {
                        return 1.0;
                    }
                    let search = || tuner.best_step_size(&entrant.method, plan.budget);
                    let step_size = self.step_sizes.get_or(key(entrant, plan), search);
                    finished();
                    step_size
                });
            let (label, kind) =
                (entrant.label.clone(), Some(entrant.method.kind().name().to_owned()));
            AlgorithmRecord { label, kind, step_size, tuned: !entrant.tuned.is_empty() }
        };
        plan.entrants.par_iter().with_max_len(1).map(choose).collect()
    }

    fn run_repeat(
        &self,
        plan: &Plan,
        algorithms: &[AlgorithmRecord],
        repeat: usize,
        progress: &(dyn Fn(usize) + Sync),
    ) -> Vec<CurveRow> {
        let seed = Seed::new(self.problem.seed, repeat as u64);
        let stream = &Stream::new(self.data, &self.problem, seed);
        let ticks: Vec<usize> = (0..stream.arrived.len()).collect();
        let trace = |(entrant, record): (&Entrant, &AlgorithmRecord)| {
            let (method, step_size) = (&entrant.at_step(record.step_size), record.step_size);
            let trial = Trial { stream, method, budget: plan.budget, test: stream.test() };
            let key = (key(entrant, plan), step_size.to_bits(), seed);
            self.traces.get_or(key, || trial.trace(&ticks, progress).into())
        };
        let solve = || {
            let optima = self.optima.get_or(seed, || stream.optima(&stream.arrived).into());
            progress(ticks.len());
            optima
        };
        let traces = || {
            plan.entrants.par_iter().zip(algorithms).with_max_len(1).map(trace).collect::<Vec<_>>()
        };
        let (optima, traces) = rayon::join(solve, traces);

        let labels: Vec<Arc<str>> = algorithms.iter().map(|it| it.label.as_str().into()).collect();
        let row = |tick: usize, algorithm: usize| {
            let Point { sample_size, gradients, measurement, diverged } = traces[algorithm][tick];
            let optimum = optima[tick];
            CurveRow {
                repeat,
                time: tick + 1,
                algorithm: labels[algorithm].clone(),
                arrived: stream.arrived[tick],
                sample_size,
                gradients,
                risk: measurement.map(|it| it.risk),
                optimum: optimum.map(|it| it.risk),
                optimum_gap: optimum.and_then(|it| it.gap),
                suboptimality: measurement.zip(optimum).map(|(it, best)| it.risk - best.risk),
                test_loss: measurement.and_then(|it| it.test_loss),
                test_error: measurement.and_then(|it| it.test_error),
                status: match optimum {
                    _ if diverged => Status::Diverged,
                    Some(it) if !it.is_certified(self.problem.tolerance) => Status::Uncertified,
                    _ => Status::Ok,
                },
            }
        };
        ticks.iter().flat_map(|&tick| (0..labels.len()).map(move |k| row(tick, k))).collect()
    }

    fn reference(&self, curves: &[CurveRow]) -> Reference {
        let tolerance = self.problem.tolerance;
        let convex = matches!(self.problem.objective, Objective::Linear(_));
        let gaps = || curves.iter().filter_map(|row| row.optimum_gap);
        // JSON has no infinity, so a gap that overflowed is stored as the largest number.
        let largest_gap = gaps().map(|gap| gap.min(f64::MAX)).reduce(f64::max);
        Reference {
            certified: convex && gaps().all(|gap| gap <= tolerance),
            tolerance,
            largest_gap,
        }
    }
}

fn key(entrant: &Entrant, plan: &Plan) -> EntrantKey {
    (entrant.label.clone(), format!("{:?}", entrant.method), plan.budget)
}
