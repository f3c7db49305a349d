//! Cholesky's factorization of a small symmetric positive definite matrix, one in each lane.

use std::ops::Mul;

use crate::model::kernel::{Lanes, inner};

/// Replaces the lower triangle of a row-major matrix by L, with its diagonal inverted.
///
/// A pivot that rounding has eaten is raised, so the result is always positive definite.
#[inline(always)]
pub fn factor<V: Lanes>(matrix: &mut [V], size: usize) {
    for i in 0..size {
        let (above, rest) = matrix.split_at_mut(i * size);
        let row = &mut rest[..=i];
        for (j, earlier) in above.chunks_exact(size).enumerate() {
            row[j] = (row[j] - inner(&row[..j], &earlier[..j])) * earlier[j];
        }
        let (pivot, least) = (row[i] - inner(&row[..i], &row[..i]), row[i] * 1e-13);
        row[i] = V::splat(1.0) / least.if_below(pivot, pivot, least).map(f64::sqrt);
    }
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
