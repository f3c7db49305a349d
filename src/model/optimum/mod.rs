//! The minimum of the objective on prefixes of a stream, from solvers that share nothing with the
//! algorithms under test.
//!
//! Each solver works on eight prefixes at once, one in each lane, and starts from the solution of
//! the prefixes before.

mod alternating;
mod cholesky;
mod convex;
mod dual;
mod newton;
mod preconditioner;

use ndarray::Array1;
use rayon::prelude::*;

use super::kernel::{Batch, Lanes};
use super::{AnyModel, Linear};
use crate::data::RowsView;
use alternating::AlternatingLeastSquares;
use convex::ConvexSolver;

/// The lowest risk found on one prefix.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Optimum {
    /// The risk of the solver's model.
    pub risk: f64,
    /// A proven bound on how far that lies above the minimum; none for factorization.
    pub gap: Option<f64>,
}

impl Optimum {
    /// Whether the risk is proved to be within `tolerance` of the minimum.
    pub fn is_certified(self, tolerance: f64) -> bool {
        self.gap.is_some_and(|gap| gap <= tolerance)
    }
}

/// Minimises a linear model's objective on all the rows, of which there is at least one.
pub fn minimize(model: Linear, rows: RowsView, tolerance: f64) -> (Array1<f64>, Optimum) {
    let mut solver = ConvexSolver::new(model, rows, tolerance);
    let (risk, gap) = solver.solve(rows.len() as f64);
    (solver.into_weights().into(), Optimum { risk, gap: Some(gap) })
}

/// The optimum on the first `lengths[k]` rows, for each k. The lengths are positive and rising.
pub fn prefix_optima(
    model: AnyModel,
    rows: RowsView,
    lengths: &[usize],
    tolerance: f64,
) -> Vec<Optimum> {
    let batches: Vec<&[usize]> = lengths.rchunks(Batch::COUNT).rev().collect();
    match model {
        AnyModel::Linear(model) => {
            // Chains of warm starts run in parallel. They are cut without regard to the number
            // of threads, which therefore cannot change a digit.
            let chains = batches.par_rchunks(batches.len().div_ceil(8).max(3)).with_max_len(1);
            let solve_chain = |chain: &[&[usize]]| {
                let mut solver = ConvexSolver::new(model, rows, tolerance);
                solve_batches(chain, |lengths| {
                    let (risk, gap) = solver.solve(lengths);
                    (risk, Some(gap))
                })
            };
            // The longest prefixes start first, so that no thread is left alone with them.
            chains.map(solve_chain).collect::<Vec<_>>().into_iter().rev().flatten().collect()
        }
        AnyModel::Factorization(model) => {
            let mut solver = AlternatingLeastSquares::new(model, rows, tolerance);
            solve_batches(&batches, |lengths| (solver.solve(lengths), None))
        }
    }
}

fn solve_batches(
    batches: &[&[usize]],
    mut solve: impl FnMut(Batch) -> (Batch, Option<Batch>),
) -> Vec<Optimum> {
    let solve_batch = |batch: &&[usize]| {
        let (risk, gap) = solve(Batch::from_fn(|lane| batch[lane.min(batch.len() - 1)] as f64));
        let optimum =
            move |lane| Optimum { risk: risk.lane(lane), gap: gap.map(|it| it.lane(lane)) };
        (0..batch.len()).map(optimum)
    };
    batches.iter().flat_map(solve_batch).collect()
}

/// Makes the longest prefix's solution the start of all lanes.
fn spread_last_lane<V: Lanes>(values: &mut [V]) {
    for value in values {
        *value = V::splat(value.last());
    }
}
