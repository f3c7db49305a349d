//! Matrix factorization: a rating is the inner product of its user's and its item's factors.

use std::ops::Range;

use bytemuck::{cast, cast_slice, cast_slice_mut};

use super::kernel::{Batch, Lanes, Pair, Parts, inner, keep_loop_as_written};
use super::{Loss, Model};
use crate::data::Row;
use crate::random::Draws;

/// The objective: the mean over ratings of (uᵀv − r)²/2 + (μ/2)(‖u‖² + ‖v‖²).
///
/// The weights are `rank` factors for each column, one column after another.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Factorization {
    /// The length of u and v.
    pub rank: usize,
    /// μ.
    pub l2: f64,
    /// The source of the starting factors, which are uniform on [0, 1).
    pub start: Draws,
}

impl Factorization {
    /// The default rank, which is the paper's.
    pub const USUAL_RANK: usize = 10;

    /// Where the factors of the row's user and item lie among the weights.
    #[inline(always)]
    fn places(&self, row: Row) -> [Range<usize>; 2] {
        let place = |column: u32| column as usize * self.rank..(column as usize + 1) * self.rank;
        [place(row.columns()[0]), place(row.columns()[1])]
    }

    /// Takes the factors eight at a time, and then the rest singly. The gradient has them in that
    /// order, with the user's before the item's each time.
    #[inline(always)]
    pub(super) fn slopes<const P: usize>(
        &self,
        row: Row,
        cells: &[Parts<f64, P>],
        mix: Parts<f64, P>,
        gradient: &mut [f64],
    ) {
        let (rank, l2, [user, item]) = (self.rank, self.l2, self.places(row));
        let (user, item): (&[f64], &[f64]) = (cast_slice(&cells[user]), cast_slice(&cells[item]));
        let (eights, rest) = gradient[..2 * rank].as_chunks_mut::<16>();
        let (last_us, last_vs) = rest.split_at_mut(rank % 8);
        // The gradient's place holds the factors themselves, until the error is known.
        let (mut sums, mut error) = (Batch::splat(0.0), -row.label());
        for (k, eight) in eights.iter_mut().enumerate() {
            let (u, v): (Batch, Batch) =
                (mixed(user, rank, 8 * k, mix), mixed(item, rank, 8 * k, mix));
            (sums, *eight) = (sums + u * v, cast([u, v]));
        }
        for k in 0..rank % 8 {
            keep_loop_as_written();
            let first = rank / 8 * 8 + k;
            let (u, v): (f64, f64) = (mixed(user, rank, first, mix), mixed(item, rank, first, mix));
            (error, last_us[k], last_vs[k]) = (error + u * v, u, v);
        }
        error += sums.total_by_halves();
        for eight in eights {
            let [u, v]: [Batch; 2] = cast(*eight);
            *eight = cast([v * error + u * l2, u * error + v * l2]);
        }
        for k in 0..rank % 8 {
            keep_loop_as_written();
            let (u, v) = (last_us[k], last_vs[k]);
            (last_us[k], last_vs[k]) = (v * error + u * l2, u * error + v * l2);
        }
    }

    #[inline(always)]
    pub(super) fn add_slopes<const P: usize>(
        &self,
        row: Row,
        gradient: &[f64],
        mix: Parts<f64, P>,
        cells: &mut [Parts<f64, P>],
    ) {
        let (rank, places) = (self.rank, self.places(row));
        let (eights, rest) = gradient[..2 * rank].as_chunks::<16>();
        for side in 0..2 {
            let column: &mut [f64] = cast_slice_mut(&mut cells[places[side].clone()]);
            for (k, eight) in eights.iter().enumerate() {
                let slopes = Batch::read(&eight[8 * side..]);
                add_mixed(column, rank, 8 * k, mix, slopes);
            }
            let (pairs, last) = rest[side * (rank % 8)..][..rank % 8].as_chunks::<2>();
            for (k, &slopes) in pairs.iter().enumerate() {
                keep_loop_as_written();
                add_mixed(column, rank, rank / 8 * 8 + 2 * k, mix, Pair(slopes));
            }
            if let [slope] = *last {
                add_mixed(column, rank, rank - 1, mix, slope);
            }
        }
    }
}

/// A few of a column's factors, from number `first` on.
#[inline(always)]
fn mixed<F: Lanes, const P: usize>(
    column: &[f64],
    rank: usize,
    first: usize,
    mix: Parts<f64, P>,
) -> F {
    let mut sum = F::read(&column[first..]) * mix.0[0];
    for part in 1..P {
        sum = sum + F::read(&column[part * rank + first..]) * mix.0[part];
    }
    sum
}

#[inline(always)]
fn add_mixed<F: Lanes, const P: usize>(
    column: &mut [f64],
    rank: usize,
    first: usize,
    mix: Parts<f64, P>,
    slopes: F,
) {
    for part in 0..P {
        let place = &mut column[part * rank + first..];
        (F::read(place) + slopes * mix.0[part]).write(place);
    }
}

impl Model for Factorization {
    type Number = f64;

    /// The gradient in u and in v.
    type Gradient = Vec<f64>;

    fn zero_gradient(&self) -> Vec<f64> {
        vec![0.0; 2 * self.rank]
    }

    #[inline(always)]
    fn dimension(&self, features: usize) -> usize {
        features * self.rank
    }

    fn initial_weight(&self, index: usize) -> f64 {
        const LEVELS: usize = 1 << 31;
        self.start.below(LEVELS, index as u64) as f64 / LEVELS as f64
    }

    #[inline(always)]
    fn weight_decay(&self) -> f64 {
        0.0
    }

    #[inline(always)]
    fn loss(&self) -> Loss {
        Loss::Squared
    }

    #[inline(always)]
    fn gradient<const P: usize>(
        &self,
        row: Row,
        cells: &[Parts<f64, P>],
        mix: Parts<f64, P>,
        gradient: &mut Self::Gradient,
    ) {
        self.slopes(row, cells, mix, gradient);
    }

    #[inline(always)]
    fn add<const P: usize>(
        &self,
        row: Row,
        gradient: &Self::Gradient,
        mix: Parts<f64, P>,
        cells: &mut [Parts<f64, P>],
    ) {
        self.add_slopes(row, gradient, mix, cells);
    }

    #[inline(always)]
    fn predict<V: Lanes>(&self, row: Row, weights: &[V]) -> V {
        let [user, item] = self.places(row);
        inner(&weights[user], &weights[item])
    }
}
