//! Alternating least squares, the reference for factorization. It finds a local minimum at best,
//! and has no certificate.

use ndarray::Array2;

use super::cholesky;
use crate::data::RowsView;
use crate::model::evaluation::risk;
use crate::model::kernel::{Batch, Lanes, vectorized};
use crate::model::{Factorization, Model};

/// Ratings on a usual scale need a few dozen. With a penalty too weak for them there is no end.
const MAX_SWEEPS: usize = 200;

/// A rating, as its user or its item sees it.
#[derive(Clone, Copy)]
struct Rating {
    /// Its place in the stream.
    index: u32,
    /// The item's column for a user, and the user's for an item.
    partner: u32,
    value: f64,
}

pub struct AlternatingLeastSquares<'a> {
    model: Factorization,
    rows: RowsView<'a>,
    tolerance: f64,
    /// Each column's ratings in the order of their arrival: first for users, then for items.
    sides: [Vec<Vec<Rating>>; 2],
    /// A row of factors for each column.
    factors: Array2<Batch>,
}

impl<'a> AlternatingLeastSquares<'a> {
    pub fn new(model: Factorization, rows: RowsView<'a>, tolerance: f64) -> Self {
        let sides = [0, 1].map(|side| {
            let mut ratings = vec![Vec::new(); rows.features()];
            for (index, row) in rows.visit(0..rows.len()) {
                let (own, partner) = (row.columns()[side], row.columns()[1 - side]);
                ratings[own as usize].push(Rating {
                    index: index as u32,
                    partner,
                    value: row.label(),
                });
            }
            ratings
        });
        let start = |(column, k)| Batch::splat(model.initial_weight(column * model.rank + k));
        let factors = Array2::from_shape_fn((rows.features(), model.rank), start);
        Self { model, rows, tolerance, sides, factors }
    }

    /// Sweeps until no lane's risk falls by more than the tolerance, which is relative for a risk
    /// above 1. Returns the risks.
    pub fn solve(&mut self, lengths: Batch) -> Batch {
        let Self { model, rows, tolerance, .. } = *self;
        let factors = self.factors.as_slice_mut().expect("row-major");
        super::spread_last_lane(factors);
        let mut reached = Batch::splat(f64::INFINITY);
        for _ in 0..MAX_SWEEPS {
            for side in &self.sides {
                fit_side(model, side, lengths, factors);
            }
            let before = std::mem::replace(&mut reached, risk(model, rows, lengths, factors));
            let fall = (before - reached) / reached.map(|risk| risk.max(1.0));
            if !(0..Batch::COUNT).any(|lane| fall.lane(lane) > tolerance) {
                break;
            }
        }
        reached
    }
}

/// Gives each user (or each item) its best factors, with those of the other side held fixed.
fn fit_side(model: Factorization, side: &[Vec<Rating>], lengths: Batch, factors: &mut [Batch]) {
    let Factorization { rank, l2, .. } = model;
    let (zero, one) = (Batch::splat(0.0), Batch::splat(1.0));
    let (mut normal, mut solution) = (vec![zero; rank * rank], vec![zero; rank]);
    vectorized(
        #[inline(always)]
        || {
            for (column, ratings) in side.iter().enumerate() {
                let arrived = ratings.partition_point(|it| f64::from(it.index) < lengths.last());
                if arrived == 0 {
                    continue;
                }
                normal.fill(zero);
                solution.fill(zero);
                let mut count = zero;
                for rating in &ratings[..arrived] {
                    let present = Batch::splat(rating.index.into()).if_below(lengths, one, zero);
                    let partner = &factors[rating.partner as usize * rank..][..rank];
                    count = count + present;
                    for (i, line) in normal.chunks_exact_mut(rank).enumerate() {
                        let factor = partner[i] * present;
                        solution[i] = solution[i] + factor * rating.value;
                        for (entry, &other) in line[..=i].iter_mut().zip(partner) {
                            *entry = *entry + factor * other;
                        }
                    }
                }
                for entry in normal.iter_mut().step_by(rank + 1) {
                    // The nudge keeps the system solvable when the ratings dwarf the penalty.
                    *entry = *entry * (1.0 + 1e-11) + count.if_below(one, one, count) * l2;
                }
                cholesky::factor(&mut normal, rank);
                cholesky::solve::<Batch, Batch>(&normal, &mut solution);
                for (factor, &best) in factors[column * rank..].iter_mut().zip(&solution) {
                    *factor = count.if_below(one, *factor, best);
                }
            }
        },
    );
}
