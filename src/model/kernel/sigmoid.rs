//! The logistic function with a short delay.
//!
//! A stochastic step cannot start before the last one ends, so its speed is set by the length of
//! its chain of operations, not by their number. A table of Taylor series halves that chain.

use std::sync::LazyLock;

use super::Lanes;

/// The series are this close together, which makes eight terms exact to rounding.
const PER_UNIT: usize = 16;

/// The table covers −`REACH` to `REACH`.
const REACH: usize = 16;

#[repr(align(64))]
struct Series([f64; 8]);

static TABLE: LazyLock<[Series; 2 * REACH * PER_UNIT]> = LazyLock::new(|| {
    std::array::from_fn(|index| {
        let centre = index as f64 / PER_UNIT as f64 - REACH as f64;
        let small = centre.exp_negative_abs();
        let mut terms = [if centre < 0.0 { small } else { 1.0 } / (1.0 + small); 8];
        // σ′ = σ − σ² gives each term from those before it.
        for k in 0..7 {
            let square: f64 = (0..=k).map(|j| terms[j] * terms[k - j]).sum();
            terms[k + 1] = (terms[k] - square) / (k + 1) as f64;
        }
        Series(terms)
    })
});

/// 1 / (1 + exp(−x)) to within 4e-16, or `None` far out in the tails.
#[inline(always)]
pub fn tabulated_sigmoid(x: f64) -> Option<f64> {
    /// Adding this rounds to a centre, and leaves the centre's number in the low bits.
    const ROUNDER: f64 = (3_u64 << 51) as f64 / PER_UNIT as f64;
    let rounded = x + ROUNDER;
    let index = rounded.to_bits().wrapping_sub((ROUNDER - REACH as f64).to_bits());
    let Series(t) = TABLE.get(usize::try_from(index).ok()?)?;
    let r = x - (rounded - ROUNDER);
    let (r2, r3) = (r * r, r * r * r);
    let low = (t[0] + t[1] * r) + (t[2] * r2 + t[3] * r3);
    let high = (t[4] * (r2 * r2) + t[5] * (r2 * r3)) + (t[6] + t[7] * r) * (r3 * r3);
    Some(low + high)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_table_agrees_with_the_formula() {
        for step in -159_000..=159_000 {
            let x = f64::from(step) * 0.000_100_03;
            assert!(
                (tabulated_sigmoid(x).unwrap() - 1.0 / (1.0 + (-x).exp())).abs() < 4e-16,
                "at {x}"
            );
        }
        for x in [16.0, -16.1, 1e300, -1e300, -3e14, f64::INFINITY, f64::NAN] {
            assert_eq!(tabulated_sigmoid(x), None);
        }
    }
}
