//! Sums and products that keep what rounding drops.

use crate::model::kernel::Lanes;

/// The largest relative error of one operation.
pub const ROUNDOFF: f64 = f64::EPSILON / 2.0;

/// A number with twice the digits of an `f64`: `high` + `low`.
#[derive(Clone, Copy, Default)]
pub struct Wide<V> {
    /// What plain arithmetic would have given.
    pub high: V,
    low: V,
}

impl<V: Lanes> Wide<V> {
    #[inline(always)]
    pub fn new(value: V) -> Self {
        Self { high: value, low: V::splat(0.0) }
    }

    #[inline(always)]
    pub fn value(self) -> V {
        self.high + self.low
    }

    /// Knuth's two-sum.
    #[inline(always)]
    pub fn plus(self, other: Self) -> Self {
        let high = self.high + other.high;
        let taken = high - self.high;
        let dropped = (self.high - (high - taken)) + (other.high - taken);
        Self { high, low: self.low + (other.low + dropped) }
    }

    /// Dekker's product, which needs no fused instruction.
    #[inline(always)]
    pub fn times(self, factor: f64) -> Self {
        let ((a, a_rest), (b, b_rest)) = (halves(self.high), halves(factor));
        let high = self.high * factor;
        let dropped = ((a * b - high) + a * b_rest + a_rest * b) + a_rest * b_rest;
        Self { high, low: self.low * factor + dropped }
    }
}

/// Two parts of 26 bits each, so that products of parts are exact.
#[inline(always)]
fn halves<V: Lanes>(value: V) -> (V, V) {
    let shifted = value * f64::from((1 << 27) + 1);
    let upper = shifted - (shifted - value);
    (upper, value - upper)
}
