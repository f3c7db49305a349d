//! The innermost loops, with the `unsafe` code that they need.
//!
//! Nothing here fuses a multiplication with an addition, so every instruction set rounds alike.

mod lanes;
mod prefetch;
mod sigmoid;

pub use lanes::{Batch, Lanes, Pair, keep_loop_as_written};
pub use prefetch::{Prefetched, prefetch};
pub use sigmoid::tabulated_sigmoid;

use crate::data::Row;

/// Runs a closure with the widest instructions that this processor has.
///
/// Only inlined code gains, so mark all that it calls `#[inline(always)]`. It is a macro so that a
/// profile names each kernel by the function that it is in. A debug build has the plain
/// instructions only, which saves compiling every kernel three times.
macro_rules! vectorized {
    (|| $work:expr $(,)?) => {{
        #[cfg_attr(
            not(debug_assertions),
            multiversion::multiversion(targets(
                "x86_64+avx512f+avx512dq+avx512vl",
                "x86_64+avx2"
            ))
        )]
        #[cfg_attr(debug_assertions, inline(never))]
        fn kernel<R, F: FnOnce() -> R>(work: F) -> R {
            work()
        }
        kernel(
            #[inline(always)]
            || $work,
        )
    }};
}
pub(crate) use vectorized;

/// xᵀw in each lane.
#[inline(always)]
pub fn dot<V: Lanes>(row: Row, weights: &[V]) -> V {
    assert!(row.features() <= weights.len());
    // SAFETY: a row's columns are below its feature count, which `weights` covers.
    let weight = |column: u32| *unsafe { weights.get_unchecked(column as usize) };
    let (columns, last_columns) = row.columns().as_chunks::<4>();
    let (values, last_values) = row.values().as_chunks::<4>();
    // Two sums of two terms each, because one chain of additions would wait on itself.
    let (mut first, mut second) = (V::splat(0.0), V::splat(0.0));
    for (&column, &value) in last_columns.iter().zip(last_values) {
        first = first + weight(column) * value;
    }
    for (columns, values) in columns.iter().zip(values) {
        second = second + (weight(columns[0]) * values[0] + weight(columns[1]) * values[1]);
        first = first + (weight(columns[2]) * values[2] + weight(columns[3]) * values[3]);
    }
    first + second
}

/// w += factor·x in each lane.
#[inline(always)]
pub fn add<V: Lanes>(row: Row, factor: V, weights: &mut [V]) {
    assert!(row.features() <= weights.len());
    for (&column, &value) in row.columns().iter().zip(row.values()) {
        // SAFETY: a row's columns are below its feature count, which `weights` covers.
        let weight = unsafe { weights.get_unchecked_mut(column as usize) };
        *weight = *weight + factor * value;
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
