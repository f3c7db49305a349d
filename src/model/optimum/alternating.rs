//! Alternating least squares, the reference for factorization. It finds a local minimum at best,
//! and has no certificate.

use bytemuck::{cast_slice, cast_slice_mut};

use super::cholesky;
use super::normal::{Equations, LINES};
use crate::data::RowsView;
use crate::model::kernel::{Batch, Lanes, inner, vectorized};
use crate::model::ratings::{Rating, Side};
use crate::model::{Factorization, Model};

/// Ratings on a usual scale need a few dozen. With a penalty too weak for them there is no end.
const MAX_SWEEPS: usize = 200;

/// Each side goes this multiple, ω, of the way to its best factors, because the other side will follow.
/// Any multiple under 2 lowers the risk.
const OVERSHOOT: f64 = 1.6;

/// A column, and those of its ratings that have arrived.
type Column<'a> = (usize, &'a [Rating]);

pub struct AlternatingLeastSquares<'a> {
    model: Factorization,
    rows: RowsView<'a>,
    tolerance: f64,
    sides: [Side; 2],
    /// Each column's factors, filled up with zeros to whole batches. Empty before the first solution.
    factors: Vec<Batch>,
    /// Of the last solution.
    risk: f64,
}

impl<'a> AlternatingLeastSquares<'a> {
    pub fn new(model: Factorization, rows: RowsView<'a>, tolerance: f64) -> Self {
        let (sides, factors) = (Side::both(rows), Vec::new());
        Self { model, rows, tolerance, sides, factors, risk: f64::INFINITY }
    }

    /// Goes on from the last solution, until a plain sweep would lower the risk on the first
    /// `length` ratings by no more than the tolerance's share of it. Returns the risk.
    pub fn solve(&mut self, length: usize) -> f64 {
        let Self { model, tolerance, .. } = *self;
        let rows = self.rows.slice(0..length);
        if self.factors.is_empty() {
            self.factors = start(model, rows);
        }
        let [users, items] = self.sides.each_ref().map(|side| arrived(side, length));
        let (total, usual) = (rows.total_weight(), model.rank == Factorization::USUAL_RANK);
        let fit_side = if usual { fit_side::<true> } else { fit_side::<false> };
        let sweep = |stride: f64, factors: &mut [Batch]| {
            fit_side(model, &users, stride, factors) + fit_side(model, &items, stride, factors)
        };
        // New columns start at random, which is no direction to overshoot in.
        sweep(1.0, &mut self.factors);
        for sweeps in 2.. {
            // Overshooting speeds up a slow descent by ω/(2 − ω).
            let fall =
                sweep(OVERSHOOT, &mut self.factors) / total * ((2.0 - OVERSHOOT) / OVERSHOOT);
            let is_done = |risk: f64| fall <= risk * tolerance || sweeps == MAX_SWEEPS;
            // An old risk can only raise the question of stopping.
            if is_done(self.risk) {
                self.risk = total_loss(model, &users, &self.factors) / total;
                if is_done(self.risk) {
                    break;
                }
            }
        }
        self.risk
    }
}

fn arrived(side: &Side, length: usize) -> Vec<Column<'_>> {
    let count = |ratings: &[Rating]| ratings.partition_point(|it| (it.index as usize) < length);
    let columns = side.columns().map(|(column, ratings)| (column, &ratings[..count(ratings)]));
    columns.filter(|(_, ratings)| !ratings.is_empty()).collect()
}

/// The model's starting factors, in units that suit the ratings. Sweeps are slow to even out factors
/// that are large on one side and small on the other.
fn start(model: Factorization, rows: RowsView) -> Vec<Batch> {
    let sizes: f64 = rows.iter().map(|row| row.weight() * row.label().abs()).sum();
    // Unscaled, they predict rank/4 on average. Factors of zero would never move.
    let ratio = sizes / rows.total_weight() / (model.rank as f64 / 4.0);
    let unit = if ratio > 0.0 { ratio.sqrt() } else { 1.0 };
    let batches = model.rank.div_ceil(Batch::COUNT);
    // The last pass over a column's ratings may read past their factors.
    let mut factors = vec![Batch::splat(0.0); rows.features() * batches + LINES];
    for (column, own) in factors.chunks_mut(batches).take(rows.features()).enumerate() {
        for (k, factor) in cast_slice_mut::<_, f64>(own)[..model.rank].iter_mut().enumerate() {
            *factor = unit * model.initial_weight(column * model.rank + k);
        }
    }
    factors
}

/// The weighted sum of the ratings' terms.
fn total_loss(model: Factorization, side: &[Column], factors: &[Batch]) -> f64 {
    let batches = model.rank.div_ceil(Batch::COUNT);
    vectorized!(|| {
        let mut total = 0.0;
        for &(column, ratings) in side {
            let own = &factors[column * batches..][..batches];
            let (norm, mut norms, mut errors) = (inner(own, own), Batch::splat(0.0), 0.0);
            for rating in ratings {
                let partner = &factors[rating.partner as usize * batches..][..batches];
                let error = inner(own, partner).total_by_halves() - rating.value;
                errors += error * error * rating.weight;
                norms = norms + (norm + inner(partner, partner)) * rating.weight;
            }
            total += errors + model.l2 * norms.total_by_halves();
        }
        total / 2.0
    })
}

/// Moves each user (or each item) `stride` times the way to its best factors, with those of the
/// other side held fixed. Returns the fall in the weighted sum of the ratings' terms.
///
/// Eight columns are solved at once, one in each lane. With `USUAL`, it is compiled for the usual rank.
fn fit_side<const USUAL: bool>(
    Factorization { rank, l2, .. }: Factorization,
    side: &[Column],
    stride: f64,
    factors: &mut [Batch],
) -> f64 {
    let (zero, one) = (Batch::splat(0.0), Batch::splat(1.0));
    let (mut equations, mut normal) = (Equations::new(rank), vec![zero; rank * rank]);
    let [mut pull, mut own, mut step] = [(); 3].map(|()| vec![zero; rank]);
    vectorized!(|| {
        let rank = if USUAL { Factorization::USUAL_RANK } else { rank };
        let (normal, pull) = (&mut normal[..rank * rank], &mut pull[..rank]);
        let (own, step, width) = (&mut own[..rank], &mut step[..rank], rank.next_multiple_of(8));
        let mut fall = zero;
        for columns in side.chunks(Batch::COUNT) {
            let mut counts = zero;
            for (lane, &(column, ratings)) in columns.iter().enumerate() {
                counts.0[lane] = equations.sum(rank, ratings, cast_slice(factors));
                equations.copy_into(lane, normal, pull);
                let numbers = &cast_slice::<_, f64>(factors)[column * width..][..rank];
                for (own, &factor) in own.iter_mut().zip(numbers) {
                    own.0[lane] = factor;
                }
            }
            // This turns the right-hand side into the negative gradient.
            for (i, line) in normal.chunks_exact_mut(rank).enumerate() {
                line[i] = line[i] + counts * l2;
                pull[i] = pull[i] - inner(&line[..=i], own);
                for (pull, &entry) in pull[..i].iter_mut().zip(&*line) {
                    *pull = *pull - entry * own[i];
                }
                // The nudge keeps the system solvable when the ratings dwarf the penalty.
                line[i] = zero.if_below(counts, line[i] * (1.0 + 1e-11), one);
            }
            step.copy_from_slice(pull);
            cholesky::factor(normal, rank);
            cholesky::solve::<Batch, Batch>(normal, step);
            fall = fall + zero.if_below(counts, inner(pull, step), zero);
            for (lane, &(column, _)) in columns.iter().enumerate() {
                let numbers = &mut cast_slice_mut::<_, f64>(factors)[column * width..][..rank];
                for (factor, step) in numbers.iter_mut().zip(&*step) {
                    *factor += step.0[lane] * stride;
                }
            }
        }
        fall.total() * (stride * (1.0 - stride / 2.0))
    })
}
