//! Matrix factorization: a rating is the inner product of its user's and its item's factors.

use std::ops::Range;

use super::kernel::{Batch, Lanes, inner, keep_loop_as_written};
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

    /// Takes the factors eight at a time, and then the rest singly.
    #[inline(always)]
    pub(super) fn slopes<V: Lanes>(&self, row: Row, cells: &[V], mix: V, gradient: &mut [f64]) {
        let [user, item] = self.places(row);
        let ((users, last_users), (items, last_items)) =
            (cells[user].as_chunks(), cells[item].as_chunks());
        let (in_user, in_item) = gradient[..2 * self.rank].split_at_mut(self.rank);
        let ((us, last_us), (vs, last_vs)) = (in_user.as_chunks_mut(), in_item.as_chunks_mut());
        // The gradient's place holds the factors themselves, until the error is known.
        let (mut sums, mut error) = (Batch::splat(0.0), -row.label());
        for k in 0..users.len() {
            let (u, v) = (mixed(&users[k], mix), mixed(&items[k], mix));
            (sums, us[k], vs[k]) = (sums + u * v, u.0, v.0);
        }
        for k in 0..last_users.len() {
            keep_loop_as_written();
            let (u, v) = ((last_users[k] * mix).total(), (last_items[k] * mix).total());
            (error, last_us[k], last_vs[k]) = (error + u * v, u, v);
        }
        let Batch(sums) = sums;
        error += ((sums[0] + sums[4]) + (sums[2] + sums[6]))
            + ((sums[1] + sums[5]) + (sums[3] + sums[7]));
        for k in 0..users.len() {
            let (u, v) = (Batch(us[k]), Batch(vs[k]));
            (us[k], vs[k]) = ((v * error + u * self.l2).0, (u * error + v * self.l2).0);
        }
        for k in 0..last_users.len() {
            keep_loop_as_written();
            let (u, v) = (last_us[k], last_vs[k]);
            (last_us[k], last_vs[k]) = (v * error + u * self.l2, u * error + v * self.l2);
        }
    }

    #[inline(always)]
    pub(super) fn add_slopes<V: Lanes>(&self, row: Row, gradient: &[f64], mix: V, cells: &mut [V]) {
        let [user, item] = self.places(row);
        let (in_user, in_item) = gradient[..2 * self.rank].split_at(self.rank);
        add_to(&mut cells[user], in_user, mix);
        add_to(&mut cells[item], in_item, mix);
    }
}

/// The weights of eight cells.
#[inline(always)]
fn mixed<V: Lanes>(cells: &[V; Batch::COUNT], mix: V) -> Batch {
    let mut sum = Batch::from_fn(|k| cells[k].lane(0)) * mix.lane(0);
    for lane in 1..V::COUNT {
        sum = sum + Batch::from_fn(|k| cells[k].lane(lane)) * mix.lane(lane);
    }
    sum
}

#[inline(always)]
fn add_to<V: Lanes>(cells: &mut [V], slopes: &[f64], mix: V) {
    let ((cells, last_cells), (slopes, last_slopes)) =
        (cells.as_chunks_mut::<8>(), slopes.as_chunks::<8>());
    for (cells, &slopes) in cells.iter_mut().zip(slopes) {
        keep_loop_as_written();
        // All are read before any is written, so that the compiler need not fear an overlap.
        let mut moved = *cells;
        for k in 0..8 {
            moved[k] = moved[k] + mix * slopes[k];
        }
        *cells = moved;
    }
    for (cell, &slope) in last_cells.iter_mut().zip(last_slopes) {
        keep_loop_as_written();
        *cell = *cell + mix * slope;
    }
}

impl Model for Factorization {
    /// The gradient in u, then that in v.
    type Gradient = Vec<f64>;

    fn zero_gradient(&self) -> Vec<f64> {
        vec![0.0; 2 * self.rank]
    }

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
    fn gradient<V: Lanes>(&self, row: Row, cells: &[V], mix: V, gradient: &mut Vec<f64>) {
        self.slopes(row, cells, mix, gradient);
    }

    #[inline(always)]
    fn add<V: Lanes>(&self, row: Row, gradient: &Vec<f64>, mix: V, cells: &mut [V]) {
        self.add_slopes(row, gradient, mix, cells);
    }

    #[inline(always)]
    fn predict<V: Lanes>(&self, row: Row, weights: &[V]) -> (V, V) {
        let [user, item] = self.places(row);
        let (u, v) = (&weights[user], &weights[item]);
        (inner(u, v), (inner(u, u) + inner(v, v)) * (self.l2 / 2.0))
    }
}
