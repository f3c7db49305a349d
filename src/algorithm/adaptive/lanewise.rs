//! Small operations on lanes, in forms that compile to few instructions. None cares for NaN.

use std::hint::black_box;

use crate::model::kernel::{Batch, Lanes};

#[inline(always)]
pub fn lesser<V: Lanes>(one: V, other: V) -> V {
    one.if_below(other, one, other)
}

#[inline(always)]
pub fn greater<V: Lanes>(one: V, other: V) -> V {
    other.if_below(one, one, other)
}

#[inline(always)]
pub fn clamp<V: Lanes>(values: V, least: f64, most: f64) -> V {
    lesser(greater(values, V::splat(least)), V::splat(most))
}

/// 1 where a value is not 0, and 0 where it is.
#[inline(always)]
pub fn nonzero<V: Lanes>(values: V) -> V {
    values.map(|value| if value == 0.0 { 0.0 } else { 1.0 })
}

/// The sum of the lanes. If the compiler sees where they come from, it splits those vectors too.
#[inline(always)]
pub fn sum(values: Batch) -> f64 {
    let Batch([a, b, c, d, e, f, g, h]) = black_box(values);
    ((a + e) + (c + g)) + ((b + f) + (d + h))
}
