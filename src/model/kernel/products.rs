//! Products of rows and weights, and of dense vectors.

use std::ops::{Add, Mul};

use bytemuck::Pod;

use super::Lanes;
use crate::data::Row;

/// What a column can have for a weight: one number, or several.
pub trait Weight: Pod + Add<Output = Self> + Mul<f64, Output = Self> {}

impl<T: Pod + Add<Output = T> + Mul<f64, Output = T>> Weight for T {}

/// xᵀw in each lane.
#[inline(always)]
pub fn dot<V: Weight>(row: Row, weights: &[V]) -> V {
    if row.ones { dot_of::<V, true>(row, weights) } else { dot_of::<V, false>(row, weights) }
}

/// w += factor·x in each lane.
#[inline(always)]
pub fn add<V: Weight>(row: Row, factor: V, weights: &mut [V]) {
    if row.ones {
        add_of::<V, true>(row, factor, weights)
    } else {
        add_of::<V, false>(row, factor, weights)
    }
}

/// Leaves out the multiplication if all values are 1, as those of categories are.
#[inline(always)]
fn times<V: Weight, const ONES: bool>(weight: V, value: f64) -> V {
    if ONES { weight } else { weight * value }
}

#[inline(always)]
fn dot_of<V: Weight, const ONES: bool>(row: Row, weights: &[V]) -> V {
    assert!(row.features() <= weights.len());
    // SAFETY: a row's columns are below its feature count, which `weights` covers.
    let weight = |column: u32| *unsafe { weights.get_unchecked(column as usize) };
    let (columns, last_columns) = row.columns().as_chunks::<4>();
    let (values, last_values) = row.values().as_chunks::<4>();
    // Two sums of two terms each, because one chain of additions would wait on itself.
    let (mut first, mut second) = (V::zeroed(), V::zeroed());
    for (&column, &value) in last_columns.iter().zip(last_values) {
        first = first + times::<V, ONES>(weight(column), value);
    }
    for (&[a, b, c, d], values) in columns.iter().zip(values) {
        second = second
            + (times::<V, ONES>(weight(a), values[0]) + times::<V, ONES>(weight(b), values[1]));
        first = first
            + (times::<V, ONES>(weight(c), values[2]) + times::<V, ONES>(weight(d), values[3]));
    }
    first + second
}

#[inline(always)]
fn add_of<V: Weight, const ONES: bool>(row: Row, factor: V, weights: &mut [V]) {
    assert!(row.features() <= weights.len());
    for (&column, &value) in row.columns().iter().zip(row.values()) {
        // SAFETY: a row's columns are below its feature count, which `weights` covers.
        let weight = unsafe { weights.get_unchecked_mut(column as usize) };
        *weight = *weight + times::<V, ONES>(factor, value);
    }
}

/// aᵀb in each lane, for dense vectors.
#[inline(always)]
pub fn inner<V: Lanes>(a: &[V], b: &[V]) -> V {
    let mut sum = V::splat(0.0);
    for (&a, &b) in a.iter().zip(b) {
        sum = sum + a * b;
    }
    sum
}

/// y = a·y + b·x in each lane, for dense vectors.
#[inline(always)]
pub fn combine<V: Lanes>(a: V, y: &mut [V], b: V, x: &[V]) {
    for (y, &x) in y.iter_mut().zip(x) {
        *y = a * *y + b * x;
    }
}
