//! A weight that is kept as a sum of parts.

use std::ops::{Add, Mul};

use bytemuck::{Pod, Zeroable};

use super::Lanes;

/// A few numbers that lie side by side, and are worked on together.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(transparent)]
pub struct Parts<N, const COUNT: usize>(pub [N; COUNT]);

// SAFETY: it is an array of numbers.
unsafe impl<N: Lanes, const COUNT: usize> Zeroable for Parts<N, COUNT> {}
// SAFETY: as above.
unsafe impl<N: Lanes, const COUNT: usize> Pod for Parts<N, COUNT> {}

impl<N: Lanes, const COUNT: usize> Parts<N, COUNT> {
    /// The sum of the parts, each multiplied by that part of `mix`.
    #[inline(always)]
    pub fn mixed(self, mix: Self) -> N {
        let mut sum = self.0[0] * mix.0[0];
        for part in 1..COUNT {
            sum = sum + self.0[part] * mix.0[part];
        }
        sum
    }

    /// Each part times `factor`.
    #[inline(always)]
    pub fn times(mut self, factor: N) -> Self {
        for part in 0..COUNT {
            self.0[part] = self.0[part] * factor;
        }
        self
    }
}

impl<N: Lanes, const COUNT: usize> Add for Parts<N, COUNT> {
    type Output = Self;

    #[inline(always)]
    fn add(mut self, other: Self) -> Self {
        for part in 0..COUNT {
            self.0[part] = self.0[part] + other.0[part];
        }
        self
    }
}

impl<N: Lanes, const COUNT: usize> Mul<f64> for Parts<N, COUNT> {
    type Output = Self;

    #[inline(always)]
    fn mul(self, factor: f64) -> Self {
        self.times(N::splat(factor))
    }
}
