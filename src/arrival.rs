//! Arrival processes: how many points come in each tick.

use rand::{Rng, RngExt};
use rand_distr::{Beta, Binomial, Distribution, Geometric, Poisson};

/// The law of one tick's count, apart from its mean λ.
#[derive(Clone, Debug, PartialEq)]
pub enum Process {
    /// floor(λi) − floor(λ(i − 1)).
    Constant,
    /// Poisson(λ).
    Poisson,
    /// M = round(`skew`·λ) with probability λ/M, else 0.
    Skewed { skew: f64 },
    /// Beta-binomial on 0..=M, where M = round(`max_ratio`·λ).
    Bounded { max_ratio: f64 },
    /// Geometric on 0, 1, 2, …
    Geometric,
    /// Recorded counts.
    Trace(Vec<u64>),
}

impl Process {
    /// The poster's M/λ.
    pub const USUAL_SKEW: f64 = 8.0;

    /// The M/λ at which bounded counts are uniform.
    pub const USUAL_MAX_RATIO: f64 = 2.0;
}

/// A process with its mean and its length.
#[derive(Clone, Debug, PartialEq)]
pub struct Arrivals {
    /// The law of the counts.
    pub process: Process,
    /// λ, the mean count: positive, and at most [`Arrivals::MAX_RATE`].
    pub rate: f64,
    /// The number of time steps.
    pub ticks: usize,
}

impl Arrivals {
    /// The largest λ.
    pub const MAX_RATE: f64 = 1e12;

    /// Replays recorded counts, up to the tick in which `rows` points are used up; λ is their mean.
    pub fn from_trace(recorded: &[u64], rows: usize) -> Self {
        let (mut counts, mut left) = (Vec::new(), rows as u64);
        // Quiet ticks at the end are the trace's own, and stay.
        let last_arrival = recorded.iter().rposition(|&count| count > 0).unwrap_or(0);
        for (tick, &count) in recorded.iter().enumerate() {
            let runs_out = count > left || (count == left && tick < last_arrival);
            counts.push(count.min(left));
            left -= count.min(left);
            if runs_out {
                break;
            }
        }
        let ticks = counts.len();
        let rate = counts.iter().map(|&count| count as f64).sum::<f64>() / ticks as f64;
        Self { process: Process::Trace(counts), rate, ticks }
    }

    /// The process in words, such as "skewed arrivals (M = 8λ)".
    pub fn title(&self) -> String {
        match self.process {
            Process::Constant => "constant arrivals".into(),
            Process::Poisson => "Poisson arrivals".into(),
            Process::Skewed { skew } => format!("skewed arrivals (M = {skew}λ)"),
            Process::Bounded { max_ratio } => format!("bounded arrivals (M = {max_ratio}λ)"),
            Process::Geometric => "geometric arrivals".into(),
            Process::Trace(_) => "recorded arrivals".into(),
        }
    }

    /// M, for the processes that have a largest count. Rounding never takes it below λ.
    pub fn largest_count(&self) -> Option<u64> {
        match self.process {
            Process::Skewed { skew: ratio } | Process::Bounded { max_ratio: ratio } => {
                Some((ratio * self.rate).round().max(self.rate.ceil()) as u64)
            }
            _ => None,
        }
    }

    /// The number of points in each tick, from an endless supply.
    pub fn counts(&self, rng: &mut impl Rng) -> Vec<u64> {
        (0..self.ticks).map(|tick| self.count(tick, rng)).collect()
    }

    /// |S_i| for each tick i, when arrivals stop after `rows` points.
    pub fn arrived(&self, rows: usize, rng: &mut impl Rng) -> Vec<usize> {
        let mut total = 0_u64;
        let add = |count| {
            total = total.saturating_add(count).min(rows as u64);
            total as usize
        };
        self.counts(rng).into_iter().map(add).collect()
    }

    fn count(&self, tick: usize, rng: &mut impl Rng) -> u64 {
        const VALID: &str = "the rate is positive and bounded";
        let rate = self.rate;
        let largest = self.largest_count().unwrap_or(0);
        let share = rate / largest as f64;
        match &self.process {
            Process::Constant => whole_points(rate, tick + 1) - whole_points(rate, tick),
            Process::Poisson => Poisson::new(rate).expect(VALID).sample(rng) as u64,
            Process::Skewed { .. } => largest * u64::from(rng.random_bool(share)),
            Process::Bounded { .. } if share >= 1.0 => largest,
            Process::Bounded { .. } => {
                let chance = Beta::new(2.0 * share, 2.0 - 2.0 * share).expect(VALID).sample(rng);
                Binomial::new(largest, chance).expect(VALID).sample(rng)
            }
            Process::Geometric => Geometric::new(1.0 / (1.0 + rate)).expect(VALID).sample(rng),
            Process::Trace(counts) => counts[tick],
        }
    }
}

/// floor(λi). The nudge keeps (n / ticks)·ticks from rounding to just under n and losing a row.
fn whole_points(rate: f64, ticks: usize) -> u64 {
    (rate * ticks as f64 * (1.0 + 4.0 * f64::EPSILON)) as u64
}
