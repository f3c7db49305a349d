//! Each arrival process has its stated mean and bound.

use proptest::prelude::*;
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use strsaga::arrival::{Arrivals, Process};

const TICKS: usize = 100_000;

fn counts(process: Process, rate: f64, ticks: usize) -> Vec<u64> {
    Arrivals { process, rate, ticks }.counts(&mut ChaCha8Rng::seed_from_u64(1))
}

fn mean_and_variance(counts: &[u64]) -> (f64, f64) {
    let average = |of: &dyn Fn(f64) -> f64| {
        counts.iter().map(|&count| of(count as f64)).sum::<f64>() / counts.len() as f64
    };
    let mean = average(&|count| count);
    (mean, average(&|count| (count - mean).powi(2)))
}

#[test]
fn every_kind_has_mean_lambda() {
    for rate in [0.3, 7.5, 293.05, 1e9] {
        for process in [
            Process::Constant,
            Process::Poisson,
            Process::Skewed { skew: 8.0 },
            Process::Skewed { skew: 1.0 },
            Process::Bounded { max_ratio: 2.0 },
            Process::Bounded { max_ratio: 5.0 },
            Process::Bounded { max_ratio: 1.0 },
            Process::Geometric,
        ] {
            let (mean, variance) = mean_and_variance(&counts(process.clone(), rate, TICKS));
            let allowed = 4.0 * (variance / TICKS as f64).sqrt();
            assert!((mean - rate).abs() <= allowed, "{process:?}: {mean} for {rate}");
        }
    }
}

#[test]
fn poisson_and_geometric_have_their_variances() {
    for (process, expected) in [(Process::Poisson, 20.0), (Process::Geometric, 20.0 * 21.0)] {
        let (_, variance) = mean_and_variance(&counts(process, 20.0, TICKS));
        assert!((variance / expected - 1.0).abs() < 0.04, "{variance} for {expected}");
    }
}

#[test]
fn skewed_arrivals_are_a_burst_or_nothing() {
    let mut seen = counts(Process::Skewed { skew: 8.0 }, 293.05, 1000);
    seen.sort();
    seen.dedup();
    assert_eq!(seen, [0, 2344]);
}

#[test]
fn bounded_arrivals_are_uniform_at_twice_the_mean() {
    let mut frequencies = [0.0; 11];
    for count in counts(Process::Bounded { max_ratio: 2.0 }, 5.0, TICKS) {
        frequencies[count as usize] += 11.0 / TICKS as f64;
    }
    assert!(frequencies.iter().all(|&share: &f64| (share - 1.0).abs() < 0.05), "{frequencies:?}");
}

#[test]
fn constant_arrivals_carry_the_fraction_over() {
    assert_eq!(counts(Process::Constant, 2.5, 4), [2, 3, 2, 3]);
}

#[test]
fn a_trace_is_replayed_until_the_rows_run_out() {
    let arrivals = Arrivals::from_trace(&[3, 0, 5, 4, 7], 9);
    assert_eq!((arrivals.rate, arrivals.ticks), (2.25, 4));
    assert_eq!(arrivals.arrived(9, &mut ChaCha8Rng::seed_from_u64(1)), [3, 3, 8, 9]);
}

proptest! {
    #![proptest_config(crate::setup::seeded(256))]

    #[test]
    fn bounded_arrivals_never_pass_their_bound(rate in 1.0..1e4_f64, max_ratio in 1.5..50.0) {
        let largest = counts(Process::Bounded { max_ratio }, rate, 200).into_iter().max().unwrap();
        prop_assert!(largest as f64 <= (max_ratio * rate).round().max(rate.ceil()));
    }

    #[test]
    fn constant_arrivals_deliver_every_row(rows in 1..1_000_000_u64, ticks in 1..500_usize) {
        let total: u64 = counts(Process::Constant, rows as f64 / ticks as f64, ticks).iter().sum();
        prop_assert_eq!(total, rows);
    }
}
