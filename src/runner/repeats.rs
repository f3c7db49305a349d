//! Streams the repeats through the contenders, and never does the same work twice.

use std::sync::{Arc, OnceLock};

use super::constant::constant_curve;
use super::lineup::Tryout;
use super::memo::Memo;
use super::pilot::{Pilot, pilot_count};
use super::points::Point;
use super::{Contender, Lineup, Pool, Scope, Stop, Stream, Trial, timing};
use crate::config::plan::{Entrant, Plan, Problem};
use crate::data::Dataset;
use crate::model::Optimum;
use crate::parallel;
use crate::random::Seed;
use crate::results::{CurveRow, Status};

/// What one repeat found.
pub(super) struct Repeat {
    /// Ordered by time, then algorithm.
    pub curves: Vec<CurveRow>,
    /// The constant predictor at each tick.
    pub constant: Vec<CurveRow>,
    pub unseen_share: Option<f64>,
    /// For each algorithm, if it was timed.
    pub nanoseconds: Vec<Option<f64>>,
    pub certified: bool,
}

/// An algorithm at each tick, and the time of its gradient.
type Trace = Arc<(Vec<Point>, Option<f64>)>;

/// Runs plans that share one [`Problem`] on one data set.
///
/// It works on the current rayon pool. No result depends on that pool's size, or on earlier runs.
pub(crate) struct Runner<'a> {
    data: &'a Dataset,
    problem: Problem,
    stop: Stop,
    pool: OnceLock<Pool<'a>>,
    optima: Memo<Seed, Vec<Option<Optimum>>>,
    /// These go by the `Debug` text of the entrant or contender, which shows every setting.
    lineups: Memo<(String, u64, bool), Lineup>,
    traces: Memo<(String, Seed), Trace>,
}

impl<'a> Runner<'a> {
    pub fn new(data: &'a Dataset, problem: &Problem, stop: &Stop) -> Self {
        let (pool, optima, lineups, traces) = Default::default();
        Self { data, problem: problem.clone(), stop: stop.clone(), pool, optima, lineups, traces }
    }

    fn pool(&self) -> &Pool<'a> {
        self.pool.get_or_init(|| Pool::new(self.data, &self.problem).stopping_on(&self.stop))
    }

    /// Readies the plan's entrants, and tells `tuned` of each search that ends.
    pub fn line_up(&self, plan: &Plan, tuned: &(dyn Fn() + Sync)) -> Vec<Lineup> {
        assert!(plan.problem == self.problem, "the plan is for another problem");
        let key = |entrant: &Entrant| (format!("{entrant:?}"), plan.budget, plan.timed);
        let new: Vec<_> = plan.entrants.iter().filter(|it| !self.lineups.has(&key(it))).collect();
        let tryout = self.tryout(plan, &new);
        // One at a time, so that no measurement slows another.
        let cost = |it: &Entrant| {
            (plan.timed && !self.lineups.has(&key(it)))
                .then(|| it.cost.unwrap_or_else(|| tryout.measure_cost(it)))
        };
        let costs: Vec<_> = plan.entrants.iter().map(|it| (it, cost(it))).collect();
        let line_up = |&(entrant, cost): &(&Entrant, Option<f64>)| {
            let lineup = self.lineups.get_or(key(entrant), || tryout.line_up(entrant, cost));
            (!entrant.tuned.is_empty()).then(tuned);
            lineup
        };
        parallel::map(&costs, line_up)
    }

    fn tryout(&self, plan: &Plan, entrants: &[&Entrant]) -> Tryout<'_> {
        let pilot = |number| Pilot::new(self.pool(), &self.problem, number);
        let settings = entrants.iter().map(|entrant| entrant.tuned.len()).max().unwrap_or(0);
        let mut pilots = Vec::from_iter((settings > 0 || plan.timed).then(|| pilot(0)));
        let heavy_tail = pilots.iter().any(|first| first.has_heavy_tail(self.problem.objective));
        let count = pilot_count(settings, heavy_tail);
        pilots.extend(parallel::map(&Vec::from_iter(1..count), |&number| pilot(number)));
        let solve = |pilot: &Pilot| self.optima.get_or(pilot.stream.seed, || pilot.solve());
        for (optima, pilot) in parallel::map(&pilots[..count], solve).into_iter().zip(&mut pilots) {
            pilot.optima = optima;
        }
        Tryout { pilots, heavy_tail, budget: plan.budget }
    }

    /// `progress` hears of the ticks that are done, for each algorithm and for the optima.
    pub(super) fn repeat(
        &self,
        lineups: &[Lineup],
        repeat: usize,
        progress: &(dyn Fn(usize) + Sync),
    ) -> Repeat {
        let seed = Seed::new(self.problem.seed, repeat as u64);
        let stream = &Stream::new(self.pool(), &self.problem, seed);
        let trace = |Lineup { contender, .. }: &Lineup| {
            self.traces
                .get_or((format!("{contender:?}"), seed), || trace(stream, contender, progress))
        };
        let solve = || {
            let optima = self.optima.get_or(seed, || stream.optima(&stream.arrived));
            progress(optima.len());
            optima
        };
        let (optima, traces): (_, Vec<Trace>) =
            rayon::join(solve, || parallel::map(lineups, trace));

        let constant = constant_curve(stream);
        let first_rows = stream.arrived.iter().copied().find(|&rows| rows > 0).unwrap_or(0);
        let opening = stream.evaluator().score_start(first_rows);
        let certified = |optimum: Optimum| optimum.is_certified(self.problem.tolerance);
        let labels: Vec<Arc<str>> =
            lineups.iter().map(|it| it.record.label.as_str().into()).collect();
        let row = |tick: usize, algorithm: usize| {
            let (points, optimum) = (&traces[algorithm].0, optima[tick]);
            let Point { sample_size, gradients, measurement, diverged, .. } = points[tick];
            let before = tick.checked_sub(1).filter(|&before| stream.arrived[before] > 0);
            CurveRow {
                repeat,
                algorithm: labels[algorithm].clone(),
                sample_size,
                gradients,
                risk: measurement.map(|it| it.risk),
                optimum: optimum.map(|it| it.risk),
                optimum_gap: optimum.and_then(|it| it.gap),
                suboptimality: measurement.zip(optimum).map(|(it, best)| it.risk - best.risk),
                test: measurement.map(|it| it.test).unwrap_or_default(),
                next: measurement
                    .map(|_| before.map_or(opening, |it| points[it].ahead))
                    .unwrap_or_default(),
                status: match optimum {
                    _ if diverged => Status::Diverged,
                    Some(it) if !certified(it) => Status::Uncertified,
                    _ => Status::Ok,
                },
                ..constant[tick]
            }
        };
        Repeat {
            curves: (0..optima.len())
                .flat_map(|tick| (0..labels.len()).map(move |k| row(tick, k)))
                .collect(),
            unseen_share: stream
                .arrived
                .last()
                .and_then(|&rows| stream.evaluator().unseen_share(rows)),
            nanoseconds: traces.iter().map(|trace| trace.1).collect(),
            certified: optima.iter().flatten().all(|&optimum| certified(optimum)),
            constant,
        }
    }
}

fn trace(stream: &Stream, contender: &Contender, progress: &(dyn Fn(usize) + Sync)) -> Trace {
    let ticks: Vec<usize> = (0..stream.arrived.len()).collect();
    let points = Trial { stream, contender, scope: Scope::All }.trace(&ticks, progress);
    // Restarts share their work, so their time says little about one gradient's.
    let nanoseconds = match contender.restarts() {
        true => {
            (stream.seed.repeat == 0).then(|| timing::time_one_pass(contender, stream)).flatten()
        }
        false => timing::per_gradient(
            points.iter().map(|it| it.time).sum(),
            points[ticks.len() - 1].gradients,
        ),
    };
    Arc::new((points, nanoseconds))
}
