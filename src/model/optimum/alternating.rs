//! Alternating least squares, the reference for factorization. It finds a local minimum at best,
//! and has no certificate.

use ndarray::Array2;

use super::cholesky;
use crate::data::RowsView;
use crate::model::evaluation::factorization_risk as risk;
use crate::model::kernel::{Batch, Lanes, inner, vectorized};
use crate::model::{Factorization, Model};

/// Ratings on a usual scale need a few dozen. With a penalty too weak for them there is no end.
const MAX_SWEEPS: usize = 200;

/// Each side goes this multiple, ω, of the way to its best factors, because the other side will follow.
/// Any multiple under 2 lowers the risk.
const OVERSHOOT: f64 = 1.6;

/// This many ratings share one pass over the normal equations.
const GROUP: usize = 4;

/// A rating, as its user or its item sees it.
#[derive(Clone, Copy)]
struct Rating {
    /// Its place in the stream.
    index: u32,
    /// The item's column for a user, and the user's for an item.
    partner: u32,
    value: f64,
    weight: f64,
}

pub struct AlternatingLeastSquares<'a> {
    model: Factorization,
    rows: RowsView<'a>,
    tolerance: f64,
    /// Each column's ratings in the order of their arrival: first for users, then for items.
    sides: [Vec<Vec<Rating>>; 2],
    /// A row of factors for each column; none before the first solution.
    factors: Option<Array2<Batch>>,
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
                    weight: row.weight(),
                });
            }
            ratings
        });
        Self { model, rows, tolerance, sides, factors: None }
    }

    /// Sweeps until a plain sweep would lower no lane's risk by more than the tolerance's share of
    /// it. Returns the risks.
    pub fn solve(&mut self, lengths: Batch) -> Batch {
        let Self { model, rows, tolerance, .. } = *self;
        let first = || start(model, rows.slice(0..lengths.last() as usize));
        let factors = self.factors.get_or_insert_with(first).as_slice_mut().expect("row-major");
        super::prefixes::spread_last_lane(factors);
        let usual = model.rank == Factorization::USUAL_RANK;
        let fit_side = if usual { fit_side::<true> } else { fit_side::<false> };
        let sweep = |stride: f64, factors: &mut [Batch]| {
            let [users, items] = &self.sides;
            fit_side(model, users, lengths, stride, factors)
                + fit_side(model, items, lengths, stride, factors)
        };
        // New columns start at random, which is no direction to overshoot in.
        sweep(1.0, factors);
        let totals = lengths.map(|length| rows.slice(0..length as usize).total_weight());
        // An old risk is too high, so it can only raise the question of stopping.
        let mut known = Batch::splat(f64::INFINITY);
        for _ in 1..MAX_SWEEPS {
            // Overshooting speeds up a slow descent by ω/(2 − ω).
            let fall = sweep(OVERSHOOT, factors) / totals * ((2.0 - OVERSHOOT) / OVERSHOOT);
            if fall.all_within(known * tolerance) {
                known = risk(model, rows, lengths, factors);
                if fall.all_within(known * tolerance) {
                    return known;
                }
            }
        }
        risk(model, rows, lengths, factors)
    }
}

/// The model's starting factors, in units that suit the ratings. Sweeps are slow to even out factors
/// that are large on one side and small on the other.
fn start(model: Factorization, rows: RowsView) -> Array2<Batch> {
    let sizes: f64 = rows.iter().map(|row| row.weight() * row.label().abs()).sum();
    // Unscaled, they predict rank/4 on average. Factors of zero would never move.
    let ratio = sizes / rows.total_weight() / (model.rank as f64 / 4.0);
    let unit = if ratio > 0.0 { ratio.sqrt() } else { 1.0 };
    let factor = |(column, k)| Batch::splat(unit * model.initial_weight(column * model.rank + k));
    Array2::from_shape_fn((rows.features(), model.rank), factor)
}

/// Moves each user (or each item) `stride` times the way to its best factors, with those of the
/// other side held fixed. Returns the fall in the weighted sum of the ratings' terms.
/// With `USUAL`, it is compiled for the usual rank.
fn fit_side<const USUAL: bool>(
    model: Factorization,
    side: &[Vec<Rating>],
    lengths: Batch,
    stride: f64,
    factors: &mut [Batch],
) -> Batch {
    let Factorization { rank, l2, .. } = model;
    let (zero, one) = (Batch::splat(0.0), Batch::splat(1.0));
    let mut normal = vec![zero; rank * rank];
    let [mut pull, mut step] = [(); 2].map(|()| vec![zero; rank]);
    vectorized!(|| {
        let rank = if USUAL { Factorization::USUAL_RANK } else { rank };
        let (normal, pull, step) =
            (&mut normal[..rank * rank], &mut pull[..rank], &mut step[..rank]);
        let mut fall = zero;
        for (column, ratings) in side.iter().enumerate() {
            let arrived = ratings.partition_point(|it| f64::from(it.index) < lengths.last());
            if arrived == 0 {
                continue;
            }
            normal.fill(zero);
            pull.fill(zero);
            let mut count = zero;
            for group in ratings[..arrived].chunks(GROUP) {
                count = count + add_ratings(group, lengths, factors, normal, pull);
            }
            let own = &mut factors[column * rank..][..rank];
            // This turns the right-hand side into the negative gradient.
            for (i, line) in normal.chunks_exact_mut(rank).enumerate() {
                line[i] = line[i] + count * l2;
                pull[i] = pull[i] - inner(&line[..=i], own);
                for (pull, &entry) in pull[..i].iter_mut().zip(&*line) {
                    *pull = *pull - entry * own[i];
                }
                // The nudge keeps the system solvable when the ratings dwarf the penalty.
                line[i] = zero.if_below(count, line[i] * (1.0 + 1e-11), one);
            }
            step.copy_from_slice(pull);
            cholesky::factor(normal, rank);
            cholesky::solve::<Batch, Batch>(normal, step);
            fall = fall + inner(pull, step);
            for (factor, &step) in own.iter_mut().zip(&*step) {
                *factor = *factor + step * stride;
            }
        }
        fall * (stride * (1.0 - stride / 2.0))
    })
}

/// Adds a group of ratings to the lower triangle and the right-hand side of their column's normal
/// equations. Returns their weight in each lane.
#[inline(always)]
fn add_ratings(
    ratings: &[Rating],
    lengths: Batch,
    factors: &[Batch],
    normal: &mut [Batch],
    right: &mut [Batch],
) -> Batch {
    let (rank, zero) = (right.len(), Batch::splat(0.0));
    // A short group is filled up with ratings of no weight.
    let (mut weights, mut values) = ([zero; GROUP], [0.0; GROUP]);
    let (mut partners, mut total) = ([&factors[..rank]; GROUP], zero);
    for k in 0..GROUP {
        let rating = ratings.get(k).copied().unwrap_or(Rating { weight: 0.0, ..ratings[0] });
        let weight = Batch::splat(rating.weight);
        weights[k] = Batch::splat(rating.index.into()).if_below(lengths, weight, zero);
        (partners[k], values[k]) =
            (&factors[rating.partner as usize * rank..][..rank], rating.value);
        total = total + weights[k];
    }
    for i in 0..rank {
        let (line, mut scaled) = (&mut normal[i * rank..][..rank], weights);
        let mut sum = right[i];
        for k in 0..GROUP {
            scaled[k] = scaled[k] * partners[k][i];
            sum = sum + scaled[k] * values[k];
        }
        right[i] = sum;
        for j in 0..i + 1 {
            let mut sum = line[j];
            for k in 0..GROUP {
                sum = sum + scaled[k] * partners[k][j];
            }
            line[j] = sum;
        }
    }
    total
}
