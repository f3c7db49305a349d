//! What a run will need, estimated before it starts.

use super::tuning::{HEAVY_TAIL_PILOTS, PILOTS, late_ticks};
use crate::data::Description;
use crate::experiment::plan::{Entrant, Objective, Plan};
use crate::experiment::results::CurveRow;
use crate::model::Loss;

/// About how many step sizes a search tries.
const CANDIDATES: f64 = 7.0;

/// The size of a run.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Cost {
    /// Gradient computations, with tuning, if every budget is spent and no restart is shared.
    pub gradients: u64,
    /// Peak memory, beyond the loaded rows.
    pub bytes: u64,
}

/// Estimates a run on `threads` threads.
pub fn cost(plan: &Plan, data: &Description, threads: usize) -> Cost {
    let gradients: f64 = plan.entrants.iter().map(|entrant| gradients(plan, entrant)).sum();
    Cost { gradients: gradients as u64, bytes: bytes(plan, data, threads) as u64 }
}

fn gradients(plan: &Plan, entrant: &Entrant) -> f64 {
    let ticks = plan.problem.arrivals.ticks;
    let (repeat, pilot) = if entrant.method.kind().can(crate::algorithm::Ability::Restart) {
        let pilot: usize = late_ticks(ticks).iter().map(|tick| tick + 1).sum();
        (ticks as f64 * (ticks as f64 + 1.0) / 2.0, pilot as f64)
    } else {
        (ticks as f64, ticks as f64)
    };
    let pilots = if !entrant.tuned.is_empty() { CANDIDATES * PILOTS as f64 } else { 0.0 };
    plan.budget as f64 * (plan.repeats as f64 * repeat + pilots * pilot)
}

fn bytes(plan: &Plan, data: &Description, threads: usize) -> f64 {
    let problem = &plan.problem;
    let rows = (data.rows + data.test_rows) as f64;
    let entries = rows * (data.nonzeros as f64 / data.rows as f64 + 1.0);
    // A task is a solver or an algorithm with its evaluator, and is sized by the larger.
    let (weights, task_bytes_per_row) = match problem.objective {
        Objective::Linear(_) => (data.features as f64 + 1.0, 200.0),
        Objective::Factorization { rank } => {
            (data.features as f64 * rank as f64, 64.0 + 32.0 * rank as f64)
        }
    };
    let stream = 16.0 * rows + if problem.scale_by_max_abs { 8.0 * entries } else { 0.0 };
    let squared = problem.objective == Objective::Linear(Loss::Squared);
    let pilots = if squared { HEAVY_TAIL_PILOTS } else { PILOTS };
    let tunes = plan.entrants.iter().any(|entrant| !entrant.tuned.is_empty());
    let streams = plan.repeats.min(threads).max(if tunes { pilots as usize } else { 0 });
    let tasks = threads.min(plan.repeats * (plan.entrants.len() + 1)) as f64;
    let curve_rows = plan.repeats as f64 * (problem.arrivals.ticks * plan.entrants.len()) as f64;
    streams as f64 * stream
        + tasks * (200.0 * weights + task_bytes_per_row * rows)
        + curve_rows * 2.0 * size_of::<CurveRow>() as f64
}
