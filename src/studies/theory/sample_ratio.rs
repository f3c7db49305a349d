//! |T| / t^D over many arrival sequences. It depends on the counts alone, so nothing is trained.

use super::{RatioRow, Settings, Settling};
use crate::arrival::{Arrivals, Process};
use crate::config::plan::Plan;
use crate::parallel;
use crate::random::Seed;
use crate::results::{offline_sample_size, quantile};

/// STRSAGA's |T| at the end of each tick, given each |S_i| and ρ.
pub fn sample_sizes(arrived: &[usize], budget: u64) -> Vec<usize> {
    let mut size = 0;
    let advance = |(&arrived, time): (&usize, u64)| {
        let even_iterations = budget * time / 2 - budget * (time - 1) / 2;
        size = arrived.min(size + even_iterations as usize);
        size
    };
    arrived.iter().zip(1..).map(advance).collect()
}

/// Low quantiles and i* for four processes, at the plan's λ and ρ.
pub(super) fn measure(plan: &Plan, settings: &Settings) -> (Vec<RatioRow>, Vec<Settling>) {
    let (mut rows, mut settling) = (Vec::new(), Vec::new());
    for (name, process) in processes(&plan.problem.arrivals.process) {
        let arrivals = Arrivals { process, ticks: settings.horizon, ..plan.problem.arrivals };
        let simulate =
            |&number: &u64| ratios(&arrivals, plan.budget, Seed::new(plan.problem.seed, number));
        let sequences = parallel::map(&Vec::from_iter(0..settings.sequences as u64), simulate);
        let row = |&tick: &usize| {
            let mut values: Vec<f64> =
                sequences.iter().map(|ratios| ratios[tick]).filter(|it| !it.is_nan()).collect();
            values.sort_unstable_by(f64::total_cmp);
            let [p01, p10, median] = [0.01, 0.1, 0.5].map(|level| quantile(&values, level));
            RatioRow { arrivals: name.clone(), time: tick + 1, p01, p10, median }
        };
        let own = parallel::map(&Vec::from_iter(0..settings.horizon), row);
        let below = |row: &&RatioRow| row.p01.is_none_or(|ratio| ratio < settings.level);
        let last = own.iter().rfind(below).map_or(0, |row| row.time);
        settling
            .push(Settling { arrivals: name, after: (last < settings.horizon).then_some(last) });
        rows.extend(own);
    }
    (rows, settling)
}

/// The config's own M/λ applies to the process of its kind.
fn processes(own: &Process) -> [(String, Process); 4] {
    let skew = if let Process::Skewed { skew } = *own { skew } else { Process::USUAL_SKEW };
    let max_ratio = if let Process::Bounded { max_ratio } = *own {
        max_ratio
    } else {
        Process::USUAL_MAX_RATIO
    };
    [
        ("Poisson".into(), Process::Poisson),
        (format!("skewed (M = {skew}λ)"), Process::Skewed { skew }),
        (format!("bounded (M = {max_ratio}λ)"), Process::Bounded { max_ratio }),
        ("geometric".into(), Process::Geometric),
    ]
}

/// One sequence's ratios, which are NaN while t^D is 0. The supply is endless, because running out
/// of rows would let T catch up.
fn ratios(arrivals: &Arrivals, budget: u64, seed: Seed) -> Vec<f64> {
    let arrived = arrivals.arrived(usize::MAX, &mut seed.generator("arrivals"));
    let sizes = sample_sizes(&arrived, budget);
    let ratio = |tick: usize| {
        sizes[tick] as f64 / offline_sample_size(arrived[tick], budget, tick + 1) as f64
    };
    (0..arrived.len()).map(ratio).collect()
}
