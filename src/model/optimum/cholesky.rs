//! Cholesky's factorization of a small symmetric positive definite matrix, one in each lane.

use std::ops::Mul;

use crate::model::kernel::{Batch, Lanes, inner};

/// Replaces the lower triangle of a row-major matrix by L, with its diagonal inverted.
///
/// A pivot that rounding has eaten is raised, so the result is always positive definite.
#[inline(always)]
pub fn factor<V: Lanes>(matrix: &mut [V], size: usize) {
    // Column by column, because the entries of one column do not wait for each other.
    for j in 0..size {
        let (above, below) = matrix.split_at_mut((j + 1) * size);
        let row = &mut above[j * size..][..=j];
        let (pivot, least) = (row[j] - product(&row[..j], &row[..j]), row[j] * 1e-13);
        row[j] = V::splat(1.0) / least.if_below(pivot, pivot, least).map(f64::sqrt);
        for later in below.chunks_exact_mut(size) {
            later[j] = (later[j] - product(&later[..j], &row[..j])) * row[j];
        }
    }
}

/// aᵀb. A single matrix leaves the lanes free, so they take eight terms at a time.
#[inline(always)]
fn product<V: Lanes>(a: &[V], b: &[V]) -> V {
    if V::COUNT > 1 {
        return inner(a, b);
    }
    let ((a, a_rest), (b, b_rest)) = (a.as_chunks::<8>(), b.as_chunks::<8>());
    let mut sums = Batch::splat(0.0);
    for (a, b) in a.iter().zip(b) {
        sums = sums + Batch::from_fn(|lane| a[lane].last() * b[lane].last());
    }
    inner(a_rest, b_rest) + sums.total()
}

/// Replaces `vector` by (LLᵀ)⁻¹·`vector`. The factor may be one for all lanes.
#[inline(always)]
pub fn solve<F: Copy, V: Lanes + Mul<F, Output = V>>(factor: &[F], vector: &mut [V]) {
    let rows = factor.chunks_exact(vector.len()).enumerate();
    for (i, row) in rows.clone() {
        let mut rest = vector[i];
        for (&known, &entry) in vector[..i].iter().zip(row) {
            rest = rest - known * entry;
        }
        vector[i] = rest * row[i];
    }
    for (i, row) in rows.rev() {
        let known = vector[i] * row[i];
        vector[i] = known;
        for (rest, &entry) in vector[..i].iter_mut().zip(row) {
            *rest = *rest - known * entry;
        }
    }
}
