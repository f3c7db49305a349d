//! What a run will need, estimated before it starts.

use std::time::Duration;

use super::pilot::{late_ticks, pilot_count};
use super::trial::MOST_FEATURES_ABREAST;
use crate::Objective;
use crate::algorithm::Ability;
use crate::config::plan::{Entrant, Plan};
use crate::data::{Dataset, Description};
use crate::model::Evaluator;
use crate::results::CurveRow;

/// About how many candidates a search tries for each setting.
const CANDIDATES: f64 = 8.0;
/// Rough times in nanoseconds: of a step and of one row's share of a pass, each as a constant and
/// a part for each weight that the row has; and of one multiplication in eight lanes.
const STEP: [f64; 2] = [10.0, 1.2];
const PASS: [f64; 2] = [8.0, 1.0];
const PRODUCT: f64 = 0.7;
/// About how many passes eight optima take. Those of factorization take a third as many sweeps.
const SOLVER_PASSES: f64 = 20.0;

/// The size of a run.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Cost {
    /// Gradient computations, with tuning, if every budget is spent and no restart is shared.
    pub gradients: u64,
    /// Peak memory, beyond the loaded rows.
    pub bytes: u64,
    /// The time of one core, with the optima and the measurements. It gives the order of magnitude.
    pub time: Duration,
}

/// Estimates a run on `threads` threads.
pub(super) fn cost(plan: &Plan, data: &Dataset, threads: usize) -> Cost {
    let scaled = 16.0 * data.scaled_nonzeros(plan.problem.scale).unwrap_or(0) as f64;
    let data = data.description();
    let gradients = plan.entrants.iter().map(|entrant| gradients(plan, entrant, |ticks| ticks));
    let time = Duration::try_from_secs_f64(nanoseconds(plan, data) / 1e9).unwrap_or(Duration::MAX);
    Cost {
        gradients: gradients.sum::<f64>() as u64,
        bytes: (scaled + bytes(plan, data, threads)) as u64,
        time,
    }
}

/// `restart` gives the ticks' worth of budget that a restart after so many ticks takes.
fn gradients(plan: &Plan, entrant: &Entrant, restart: impl Fn(f64) -> f64) -> f64 {
    let ticks = plan.problem.arrivals.ticks as f64;
    let (repeat, pilot) = if entrant.method.kind().can(Ability::Restart) {
        let pilot = late_ticks(ticks as usize).into_iter().map(|tick| restart(tick as f64 + 1.0));
        (ticks * restart((ticks + 1.0) / 2.0), pilot.sum())
    } else {
        (ticks, ticks)
    };
    plan.budget as f64
        * (plan.repeats as f64 * repeat.max(ticks) + pilot_runs(entrant) * pilot.max(ticks))
}

/// The entrants that limit the features, which they do because they solve with dense matrices.
fn dense(plan: &Plan) -> impl Iterator<Item = &Entrant> {
    plan.entrants.iter().filter(|entrant| entrant.method.kind().widest.is_some())
}

fn pilot_runs(entrant: &Entrant) -> f64 {
    CANDIDATES * (entrant.tuned.len() * pilot_count(entrant.tuned.len(), false)) as f64
}

fn nanoseconds(plan: &Plan, data: &Description) -> f64 {
    let (problem, arrivals) = (&plan.problem, &plan.problem.arrivals);
    let (rank, repeats, ticks) = (problem.rank as f64, plan.repeats as f64, arrivals.ticks as f64);
    let width = rank * data.nonzeros as f64 / data.rows as f64;
    let rows = (arrivals.rate * ticks).min(problem.training_rows as f64);
    // Only a tick that brings points has a new optimum and a new restart.
    let busy =
        arrivals.largest_count().map_or(1.0, |most| arrivals.rate / most as f64).min(rows / ticks);
    // Restarts share all that comes before the buffer runs dry.
    let unshared = (1.0 - 2.0 * rows / ticks / plan.budget as f64).max(0.0);
    let steps = plan.entrants.iter().map(|it| gradients(plan, it, |ticks| ticks * unshared * busy));

    let pass = rows * (PASS[0] + PASS[1] * width);
    let batches = |ticks: f64| (ticks / Evaluator::BATCH as f64).ceil() / 2.0;
    let passes = plan.entrants.iter().map(|it| repeats * batches(ticks) + pilot_runs(it));
    let solver_pass = match problem.objective {
        Objective::Factorization => {
            PRODUCT * rank * rank * (rows + data.features as f64 * rank / 6.0) / 3.0
        }
        _ => pass,
    };
    let pilots =
        plan.entrants.iter().map(|it| pilot_count(it.tuned.len(), false)).max().unwrap_or(0);
    let features = data.features as f64;
    let streams = dense(plan).map(|it| repeats + pilot_runs(it)).sum::<f64>();
    streams * 5.0 * features * features * (features + ticks)
        + steps.sum::<f64>() * (STEP[0] + STEP[1] * width)
        + passes.sum::<f64>() * pass
        + (repeats * batches(ticks * busy) + pilots as f64) * SOLVER_PASSES * solver_pass
}

fn bytes(plan: &Plan, data: &Description, threads: usize) -> f64 {
    let (problem, rank) = (&plan.problem, plan.problem.rank as f64);
    let rows = (data.rows + data.test_rows) as f64;
    // A task is a solver or an algorithm with its evaluator, and is sized by the larger.
    let task = match problem.objective {
        Objective::Factorization => 64.0 * rank * rank + (64.0 + 32.0 * rank) * rows,
        _ => 200.0 * rows,
    };
    // Tuning may run eight models at once, and each has an evaluator.
    let abreast = if data.features <= MOST_FEATURES_ABREAST { 1600.0 } else { 0.0 };
    let task = task + abreast * data.features as f64;
    let task = task + dense(plan).next().map_or(0.0, |_| 24.0 * (data.features as f64).powi(2));
    // Ratings are also grouped by user and by item.
    let stream = if problem.objective == Objective::Factorization { 80.0 } else { 24.0 } * rows;
    let heavy_tail = problem.objective == Objective::Squared;
    let pilots = plan.entrants.iter().map(|entrant| pilot_count(entrant.tuned.len(), heavy_tail));
    let streams = pilots.fold(plan.repeats.min(threads), usize::max);
    // Every thread may take a share of the restarts.
    let restarts = plan.entrants.iter().any(|it| it.method.kind().can(Ability::Restart));
    let shares = if restarts { problem.arrivals.ticks } else { 1 };
    let tasks = threads.min(plan.repeats * (plan.entrants.len() + shares)) as f64;
    let curve_rows = plan.repeats as f64 * (problem.arrivals.ticks * plan.entrants.len()) as f64;
    streams as f64 * stream
        + tasks * (200.0 * (data.features as f64 + 1.0) * rank + task)
        + curve_rows * 4.0 * size_of::<CurveRow>() as f64
}
