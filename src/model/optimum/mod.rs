//! The minimum of the objective on prefixes of a stream, from solvers that share nothing with the
//! algorithms under test.
//!
//! Each solver starts from the solution of the prefixes before. Those of linear models work on
//! eight prefixes at once, one in each lane.

mod alternating;
mod certificate;
mod cholesky;
mod convex;
mod dual;
mod exact;
mod newton;
mod normal;
mod preconditioner;
mod prefixes;

use ndarray::Array1;

use super::kernel::{Batch, Lanes};
use super::{AnyModel, Linear};
use crate::data::RowsView;
use crate::parallel;
use alternating::AlternatingLeastSquares;
use certificate::Certificate;
use convex::ConvexSolver;

/// The lowest risk found on one prefix.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Optimum {
    /// The risk of the solver's model.
    pub risk: f64,
    /// A proven bound on its distance from the minimum, rounding included; none for factorization.
    /// A model near the minimum is never measured further than this under `risk`.
    pub gap: Option<f64>,
    /// What a tolerance is a share of.
    scale: f64,
}

impl Optimum {
    /// The error in the risk that `tolerance` allows.
    ///
    /// For the logistic loss that is the tolerance itself. For the squared loss the tolerance is a
    /// share of the risk or of the targets' variance, whichever is larger, and for factorization a
    /// share of the risk.
    pub fn accuracy(self, tolerance: f64) -> f64 {
        tolerance * self.scale
    }

    /// Whether the risk is proved to be within [`Optimum::accuracy`] of the minimum.
    pub fn is_certified(self, tolerance: f64) -> bool {
        self.gap.is_some_and(|gap| gap.is_finite() && gap <= self.accuracy(tolerance))
    }

    fn certified<V: Lanes>(certificate: Certificate<V>, lane: usize) -> Self {
        let (risk, scale) = (certificate.at.risk.lane(lane), certificate.scale.lane(lane));
        // Features that are not finite leave nothing to prove.
        let gap = if risk.is_finite() { certificate.gap().lane(lane) } else { f64::INFINITY };
        Self { risk, gap: Some(gap), scale }
    }
}

/// Minimises a linear model's objective on all the rows.
///
/// # Panics
/// If there are no rows, if `l2` or a row's weight is not positive, if a label is not finite, or
/// if the loss is logistic and a label is neither −1 nor 1.
pub fn minimize(model: Linear, rows: RowsView, tolerance: f64) -> (Array1<f64>, Optimum) {
    assert!(!rows.is_empty(), "the optimum needs at least one row");
    convex::check(model, rows);
    let mut solver = ConvexSolver::new(model, rows, tolerance);
    let optimum = Optimum::certified(solver.solve(rows.len() as f64), 0);
    (solver.into_weights().into(), optimum)
}

/// The optimum on the first `lengths[k]` rows, for each k.
///
/// # Panics
/// If the lengths are not positive, in rising order and within the rows, or if a linear model
/// would make [`minimize`] panic.
pub fn prefix_optima(
    model: AnyModel,
    rows: RowsView,
    lengths: &[usize],
    tolerance: f64,
) -> Vec<Optimum> {
    assert!(
        lengths.is_sorted() && lengths.iter().all(|length| (1..=rows.len()).contains(length)),
        "prefix lengths must rise, and lie between 1 and the number of rows"
    );
    match model {
        AnyModel::Linear(model) => convex_optima(model, rows, lengths, tolerance),
        AnyModel::Factorization(model) => {
            let mut solver = AlternatingLeastSquares::new(model, rows, tolerance);
            let risks = lengths.iter().map(|&length| solver.solve(length));
            risks.map(|risk| Optimum { risk, gap: None, scale: risk }).collect()
        }
    }
}

fn convex_optima(model: Linear, rows: RowsView, lengths: &[usize], tolerance: f64) -> Vec<Optimum> {
    convex::check(model, rows);
    let batches: Vec<&[usize]> = lengths.rchunks(Batch::COUNT).rev().collect();
    // Chains of warm starts run in parallel. They are cut without regard to the number of threads,
    // which therefore cannot change a digit. The longest prefixes start first, so that no thread is
    // left alone with them.
    let chains: Vec<_> = batches.rchunks(batches.len().div_ceil(8).max(3)).collect();
    let solve_chain = |chain: &&[&[usize]]| {
        let (mut solver, mut optima) = (ConvexSolver::new(model, rows, tolerance), Vec::new());
        for batch in *chain {
            let proof =
                solver.solve(Batch::from_fn(|lane| batch[lane.min(batch.len() - 1)] as f64));
            optima.extend((0..batch.len()).map(|lane| Optimum::certified(proof, lane)));
        }
        optima
    };
    parallel::map(&chains, solve_chain).into_iter().rev().flatten().collect()
}
