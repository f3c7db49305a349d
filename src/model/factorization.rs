//! Matrix factorization: a rating is the inner product of its user's and its item's factors.

use std::ops::Range;

use super::kernel::{Lanes, inner};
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
    /// Where the factors of the row's user and item lie among the weights.
    #[inline(always)]
    fn places(&self, row: Row) -> [Range<usize>; 2] {
        let place = |column: u32| column as usize * self.rank..(column as usize + 1) * self.rank;
        [place(row.columns()[0]), place(row.columns()[1])]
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
        let [user, item] = self.places(row);
        let factors = || {
            let pairs = cells[user.clone()].iter().zip(&cells[item.clone()]);
            pairs.map(|(&u, &v)| ((u * mix).total(), (v * mix).total()))
        };
        let error = factors().fold(-row.label(), |sum, (u, v)| sum + u * v);
        let (in_user, in_item) = gradient.split_at_mut(self.rank);
        for ((in_user, in_item), (u, v)) in in_user.iter_mut().zip(in_item).zip(factors()) {
            *in_user = error * v + self.l2 * u;
            *in_item = error * u + self.l2 * v;
        }
    }

    #[inline(always)]
    fn add<V: Lanes>(&self, row: Row, gradient: &Vec<f64>, mix: V, cells: &mut [V]) {
        let [user, item] = self.places(row);
        let (in_user, in_item) = gradient.split_at(self.rank);
        for (place, gradient) in [(user, in_user), (item, in_item)] {
            for (cell, &entry) in cells[place].iter_mut().zip(gradient) {
                *cell = *cell + mix * entry;
            }
        }
    }

    #[inline(always)]
    fn predict<V: Lanes>(&self, row: Row, weights: &[V]) -> (V, V) {
        let [user, item] = self.places(row);
        let (u, v) = (&weights[user], &weights[item]);
        (inner(u, v), (inner(u, u) + inner(v, v)) * (self.l2 / 2.0))
    }
}
