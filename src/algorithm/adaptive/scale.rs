//! A column's unit, found from its values as they come.

use std::f64::consts::E;

/// One value counts as at most this many units, so that an outlier cannot set the unit.
pub const FARTHEST: f64 = 10.0;

/// The unit changes when the mean square strays from 1 by this factor. It is irrational, so that
/// whole-numbered data does not land on it and leave the choice to rounding.
const SLACK: f64 = E - 1.0;

/// No unit is smaller, so that no value overflows when it is counted in units.
const SMALLEST_UNIT: f64 = 1e-150;

#[derive(Clone, Copy, Debug)]
pub struct Scale {
    /// 1 / unit, or 0 until the column has shown one.
    pub per_unit: f64,
    /// The sum of the squares that it has measured, in units, and their number.
    pub squares: f64,
    pub count: f64,
}

impl Scale {
    pub const UNKNOWN: Self = Self { per_unit: 0.0, squares: 0.0, count: 0.0 };

    #[inline(always)]
    pub fn with_unit(unit: f64) -> Self {
        Self { per_unit: 1.0 / unit.abs().max(SMALLEST_UNIT), ..Self::UNKNOWN }
    }

    #[inline(always)]
    pub fn is_known(self) -> bool {
        self.per_unit != 0.0
    }

    /// Counts a square `times` times.
    #[inline(always)]
    pub fn measure(&mut self, square: f64, times: f64) {
        let most = FARTHEST * FARTHEST;
        self.squares += times * if square < most { square } else { most };
        self.count += times;
    }

    #[inline(always)]
    pub fn is_stale(self) -> bool {
        (self.squares > SLACK * self.count) | (SLACK * self.squares < self.count)
    }

    /// Makes the root mean square the unit, and returns the new unit over the old.
    #[inline(always)]
    pub fn renew(&mut self) -> f64 {
        let growth = (self.squares / self.count).sqrt().max(self.per_unit * SMALLEST_UNIT);
        if growth < 1.0 {
            // Discounting the past lets the unit recover quickly from a huge first value.
            self.count /= 2.0;
        }
        (self.per_unit, self.squares) = (self.per_unit / growth, self.count);
        growth
    }
}
