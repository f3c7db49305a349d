//! The theorem's c, which is about S_i, and the lemma's constant, which is about T.

use std::sync::atomic::{AtomicUsize, Ordering};

use rayon::prelude::*;

use super::population::Population;
use super::statistical_error::interpolate;
use super::{Competitor, ErrorRow, RiskRow, mean, sample_sizes};
use crate::experiment::plan::{Entrant, Plan};
use crate::experiment::results::{AlgorithmRecord, offline_sample_size, quantile};
use crate::experiment::runner::{Stream, Trial};
use crate::random::Seed;

pub struct Risks {
    pub rows: Vec<RiskRow>,
    pub competitors: Vec<Competitor>,
    pub largest_gap: f64,
}

/// Suboptimality over H on one stream.
struct Quotients {
    /// By algorithm and tick; empty for an algorithm that was left out.
    values: Vec<Vec<Option<f64>>>,
    largest_gap: f64,
}

struct Race<'a> {
    plan: &'a Plan,
    algorithms: &'a [AlgorithmRecord],
    errors: &'a [ErrorRow],
}

pub fn measure(
    population: &Population,
    plan: &Plan,
    algorithms: Vec<AlgorithmRecord>,
    errors: &[ErrorRow],
    progress: &(dyn Fn(f64) + Sync),
) -> Risks {
    let (race, done) = (Race { plan, algorithms: &algorithms, errors }, AtomicUsize::new(0));
    let run = |repeat| {
        let quotients = race.repeat(population, Seed::new(plan.problem.seed, repeat as u64));
        progress((done.fetch_add(1, Ordering::Relaxed) + 1) as f64 / plan.repeats as f64);
        quotients
    };
    let (theorem, lemma): (Vec<_>, Vec<_>) = (0..plan.repeats).into_par_iter().map(run).unzip();

    let ticks = plan.problem.arrivals.ticks;
    let row = |index: usize, tick: usize| {
        let [c, c_p10, c_p90] = spread(&theorem, index, tick);
        let [lemma, lemma_p10, lemma_p90] = spread(&lemma, index, tick);
        let algorithm = algorithms[index].label.clone();
        RiskRow { algorithm, time: tick + 1, c, c_p10, c_p90, lemma, lemma_p10, lemma_p90 }
    };
    let rows: Vec<_> =
        (0..algorithms.len() * ticks).map(|place| row(place / ticks, place % ticks)).collect();
    let competitors = algorithms.into_iter().zip(rows.chunks(ticks)).map(competitor).collect();
    let largest_gap = theorem.iter().chain(&lemma).map(|it| it.largest_gap).fold(0.0, f64::max);
    Risks { rows, competitors, largest_gap }
}

impl Race<'_> {
    fn repeat(&self, population: &Population, seed: Seed) -> (Quotients, Quotients) {
        let data = population.stream_data(seed.draws("population"));
        let mut stream = Stream::new(&data, &population.problem, seed);
        let budget = self.plan.budget;
        let offline = |(&arrived, time)| offline_sample_size(arrived, budget, time);
        let offline: Vec<usize> = stream.arrived.iter().zip(1..).map(offline).collect();
        let theorem = self.quotients(&stream, &offline, |_| true);

        // STRSAGA never touches its buffer. So if only T arrives, it takes the very same steps,
        // and is measured on T.
        stream.arrived = sample_sizes(&stream.arrived, budget);
        let lemma = self.quotients(&stream, &stream.arrived, |it| it.is("strsaga"));
        (theorem, lemma)
    }

    /// At each tick, suboptimality on what has arrived over H of that tick's size.
    fn quotients(
        &self,
        stream: &Stream,
        sizes: &[usize],
        wanted: fn(&AlgorithmRecord) -> bool,
    ) -> Quotients {
        let needed = self.algorithms.iter().any(wanted);
        let optima = if needed { stream.optima(&stream.arrived) } else { Vec::new() };
        let ticks: Vec<usize> = (0..sizes.len()).collect();
        let follow = |(entrant, record): (&Entrant, &AlgorithmRecord)| {
            if !wanted(record) {
                return Vec::new();
            }
            let (method, budget) = (&entrant.at_step(record.step_size), self.plan.budget);
            let trial = Trial { stream, method, budget, test: stream.test() };
            let points = trial.trace(&ticks, &|_| {});
            let quotient = |tick: usize| {
                let optimum = optima[tick].filter(|_| sizes[tick] > 0)?;
                let risk = points[tick].measurement.map_or(f64::INFINITY, |it| it.risk);
                Some((risk - optimum.risk) / interpolate(self.errors, sizes[tick]))
            };
            (0..sizes.len()).map(quotient).collect()
        };
        Quotients {
            values: self.plan.entrants.par_iter().zip(self.algorithms).map(follow).collect(),
            largest_gap: optima.iter().flatten().filter_map(|it| it.gap).fold(0.0, f64::max),
        }
    }
}

/// The mean over the repeats, and their 10th and 90th percentiles.
fn spread(repeats: &[Quotients], algorithm: usize, tick: usize) -> [Option<f64>; 3] {
    let mut values: Vec<f64> =
        repeats.iter().filter_map(|repeat| *repeat.values[algorithm].get(tick)?).collect();
    values.sort_by(f64::total_cmp);
    [(!values.is_empty()).then(|| mean(&values)), quantile(&values, 0.1), quantile(&values, 0.9)]
}

fn competitor((algorithm, rows): (AlgorithmRecord, &[RiskRow])) -> Competitor {
    let late = &rows[rows.len() / 2..];
    let c: Vec<f64> = late.iter().filter_map(|row| row.c).collect();
    let lemma: Vec<f64> = late.iter().filter_map(|row| row.lemma).collect();
    let finite = |value: f64| value.is_finite().then_some(value);
    Competitor {
        algorithm,
        late_c: finite(mean(&c)),
        largest_late_c: c.iter().copied().reduce(f64::max).and_then(finite),
        late_lemma: finite(mean(&lemma)),
    }
}
