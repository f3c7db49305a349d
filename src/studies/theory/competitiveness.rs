//! The theorem's c, which is about S_i, and the lemma's constant, which is about T.

use std::sync::atomic::{AtomicUsize, Ordering};

use super::population::Population;
use super::statistical_error::interpolate;
use super::{Competitor, ErrorRow, RiskRow, sample_sizes};
use crate::config::plan::Plan;
use crate::model::Optimum;
use crate::parallel;
use crate::random::Seed;
use crate::results::{AlgorithmRecord, mean, offline_sample_size, quantile};
use crate::runner::{Lineup, Scope, Stream, Trial};

pub struct Risks {
    pub rows: Vec<RiskRow>,
    pub competitors: Vec<Competitor>,
    /// Every optimum that was solved.
    pub optima: Vec<Optimum>,
}

/// Suboptimality over H on one stream.
struct Quotients {
    /// By algorithm and tick; empty for an algorithm that was left out.
    values: Vec<Vec<Option<f64>>>,
    optima: Vec<Optimum>,
}

struct Race<'a> {
    plan: &'a Plan,
    lineups: &'a [Lineup],
    errors: &'a [ErrorRow],
}

pub fn measure(
    population: &Population,
    plan: &Plan,
    lineups: &[Lineup],
    errors: &[ErrorRow],
    progress: &(dyn Fn(f64) + Sync),
) -> Risks {
    let (race, done) = (Race { plan, lineups, errors }, AtomicUsize::new(0));
    let run = |repeat| {
        let quotients = race.repeat(population, Seed::new(plan.problem.seed, repeat as u64));
        progress((done.fetch_add(1, Ordering::Relaxed) + 1) as f64 / plan.repeats as f64);
        quotients
    };
    let (theorem, lemma): (Vec<_>, Vec<_>) = parallel::in_waves(plan.repeats, run).unzip();
    let algorithms: Vec<_> = lineups.iter().map(|lineup| lineup.record.clone()).collect();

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
    let optima = theorem.into_iter().chain(lemma).flat_map(|it| it.optima).collect();
    Risks { rows, competitors, optima }
}

impl Race<'_> {
    fn repeat(&self, population: &Population, seed: Seed) -> (Quotients, Quotients) {
        let pool = population.pool(seed.draws("population"));
        let mut stream = Stream::new(&pool, &population.problem, seed);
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
        let needed = self.lineups.iter().any(|lineup| wanted(&lineup.record));
        let optima = if needed { stream.optima(&stream.arrived) } else { Vec::new() };
        let ticks: Vec<usize> = (0..sizes.len()).collect();
        let follow = |Lineup { contender, record, .. }: &Lineup| {
            if !wanted(record) {
                return Vec::new();
            }
            let points = Trial { stream, contender, scope: Scope::Risk }.trace(&ticks, &|_| {});
            let quotient = |tick: usize| {
                let optimum = optima[tick].filter(|_| sizes[tick] > 0)?;
                let risk = points[tick].measurement.map_or(f64::INFINITY, |it| it.risk);
                Some((risk - optimum.risk) / interpolate(self.errors, sizes[tick]))
            };
            (0..sizes.len()).map(quotient).collect()
        };
        Quotients {
            values: parallel::map(self.lineups, follow),
            optima: optima.iter().flatten().copied().collect(),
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
