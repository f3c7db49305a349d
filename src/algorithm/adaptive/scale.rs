//! A column's unit, found from its values as they come.

use std::f64::consts::E;

use super::lanewise::{greater, lesser};
use crate::model::kernel::{Batch, Lanes};

/// One value counts as at most this many units, so that an outlier cannot set the unit.
pub const FARTHEST: f64 = 10.0;

/// The unit changes when the mean square strays from 1 by this factor. It is irrational, so that
/// whole-numbered data does not land on it and leave the choice to rounding.
const SLACK: f64 = E - 1.0;

/// No unit is smaller, so that no value overflows when it is counted in units.
const SMALLEST_UNIT: f64 = 1e-150;

/// The count is halved past this, while single precision can still add to it.
const LARGEST_COUNT: f64 = (1 << 20) as f64;

/// The unit of one column, or of one in each lane.
#[derive(Clone, Copy, Debug, Default)]
pub struct Scale<V = f64> {
    /// 1 / unit, or 0 until the column has shown one.
    pub per_unit: V,
    /// The sum of the squares that it has measured, in units, and their number.
    pub squares: V,
    pub count: V,
}

impl<V: Lanes> Scale<V> {
    /// Counts a square `times` times.
    #[inline(always)]
    pub fn measure(&mut self, square: V, times: V) {
        self.squares = self.squares + times * lesser(square, V::splat(FARTHEST * FARTHEST));
        self.count = self.count + times;
    }

    #[inline(always)]
    pub fn is_stale(self) -> bool {
        !self.staleness().all_within(V::splat(0.0))
    }

    /// Is above 0 where the unit is out of date.
    #[inline(always)]
    pub fn staleness(self) -> V {
        let Self { squares, count, .. } = self;
        let most_count = lesser(squares * SLACK, V::splat(LARGEST_COUNT));
        greater(squares - count * SLACK, count - most_count)
    }
}

impl Scale {
    /// A unit that counts as `count` values.
    #[inline(always)]
    pub fn new(unit: f64, count: f64) -> Self {
        Self { per_unit: 1.0 / unit.abs().max(SMALLEST_UNIT), squares: count, count }
    }

    #[inline(always)]
    pub fn is_known(self) -> bool {
        self.per_unit != 0.0
    }

    /// Makes the root mean square the unit, and returns the new unit over the old.
    #[inline(always)]
    pub fn renew(&mut self) -> f64 {
        let growth = (self.squares / self.count).sqrt().max(self.per_unit * SMALLEST_UNIT);
        // Discounting the past also lets the unit recover quickly from a huge first value.
        if growth < 1.0 || self.count > LARGEST_COUNT {
            self.count /= 2.0;
        }
        (self.per_unit, self.squares) = (self.per_unit / growth, self.count);
        growth
    }
}

/// The factor on a weight's variance when its `prior` is stated for a unit `growth` times as large.
///
/// A larger unit narrows the prior, which is the same as observing that the weight is 0, so the
/// mean shrinks by this factor too. A smaller unit widens it, and the mean stays.
#[inline(always)]
pub fn change_of_prior(growth: f64, prior: Batch, variance: Batch) -> Batch {
    // A walk may have worn the old prior away. No more can be taken back than is left.
    let left = if growth < 1.0 { greater(prior, variance) } else { prior };
    left / (variance * (growth * growth - 1.0) + left)
}
