//! The time of an algorithm's gradient.

use std::time::{Duration, Instant};

use super::{Contender, Stream};
use crate::number::three_digits;

/// A measurement of c is the best of at least this many passes, which last at least this long.
const LEAST_PASSES: usize = 3;
const LEAST_TIME: Duration = Duration::from_millis(30);
const MOST_ROUNDS: usize = 8;

/// The nanoseconds of one gradient over one pass along the stream, unless there is none. An
/// algorithm that restarts makes its last restart alone.
pub(super) fn time_one_pass(contender: &Contender, stream: &Stream) -> Option<f64> {
    let (mut algorithm, ticks) = (contender.start(stream), stream.arrived.len());
    let (started, mut elapsed) = (Instant::now(), 0);
    for until in if contender.restarts() { ticks } else { 1 }..=ticks {
        let budget = contender.allowance(std::mem::replace(&mut elapsed, until), until);
        algorithm.advance(stream.training().slice(0..stream.arrived[until - 1]), budget);
    }
    per_gradient(started.elapsed().saturating_sub(algorithm.time_waited()), algorithm.gradients())
}

pub(super) fn per_gradient(time: Duration, gradients: u64) -> Option<f64> {
    (gradients > 0).then(|| time.as_nanos() as f64 / gradients as f64)
}

/// c: the time of the contender's gradient over that of `unit`'s. The two take turns, so that a
/// busy moment slows both.
pub(super) fn relative_cost(contender: &Contender, unit: &Contender, stream: &Stream) -> f64 {
    let measure = |cost| {
        let pair = [&Contender { cost, ..contender.clone() }, unit];
        let (started, mut best) = (Instant::now(), [f64::INFINITY; 2]);
        for _ in (0..).take_while(|&pass| pass < LEAST_PASSES || started.elapsed() < LEAST_TIME) {
            for (best, it) in best.iter_mut().zip(pair) {
                *best = best.min(time_one_pass(it, stream).unwrap_or(f64::INFINITY));
            }
        }
        Some(best[0] / best[1]).filter(|ratio| ratio.is_normal()).unwrap_or(cost)
    };
    // First visits and revisits differ in cost, and so does what is done once a tick. So c is
    // measured again at the budget that it leaves, until it stops rising.
    let mut cost = measure(1.0);
    for _ in 1..MOST_ROUNDS {
        let before = cost.max(1.0);
        cost = measure(before);
        if cost < 1.03 * before {
            break;
        }
    }
    three_digits(cost)
}
