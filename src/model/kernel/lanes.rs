//! Short vectors of `f64`, in a form that the compiler maps to SIMD registers.

use std::fmt::Debug;
use std::ops::{Add, Div, Mul, Sub};

use bytemuck::{Pod, Zeroable};

/// A fixed number of `f64`s that are worked on together. A plain `f64` is the one-lane case.
pub trait Lanes:
    Pod
    + Debug
    + Send
    + Sync
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Div<Output = Self>
    + Add<f64, Output = Self>
    + Mul<f64, Output = Self>
{
    /// The number of lanes.
    const COUNT: usize;

    /// The vector whose lane i is `lane(i)`.
    fn from_fn(lane: impl Fn(usize) -> f64) -> Self;

    /// One lane.
    fn lane(self, index: usize) -> f64;

    /// The first numbers of a list.
    #[inline(always)]
    fn read(numbers: &[f64]) -> Self {
        let numbers = &numbers[..Self::COUNT];
        Self::from_fn(|index| numbers[index])
    }

    /// Replaces the first numbers of a list.
    #[inline(always)]
    fn write(self, numbers: &mut [f64]) {
        for (index, number) in numbers[..Self::COUNT].iter_mut().enumerate() {
            *number = self.lane(index);
        }
    }

    /// The same value in all lanes.
    #[inline(always)]
    fn splat(value: f64) -> Self {
        Self::from_fn(|_| value)
    }

    /// Applies `function` to each lane.
    #[inline(always)]
    fn map(self, function: impl Fn(f64) -> f64) -> Self {
        Self::from_fn(|index| function(self.lane(index)))
    }

    /// Applies `function` to each pair of matching lanes.
    #[inline(always)]
    fn zip(self, other: Self, function: impl Fn(f64, f64) -> f64) -> Self {
        Self::from_fn(|index| function(self.lane(index), other.lane(index)))
    }

    /// `then` in the lanes where `self < bound`, and `otherwise` in the rest.
    #[inline(always)]
    fn if_below(self, bound: Self, then: Self, otherwise: Self) -> Self {
        Self::from_fn(|index| {
            let (then, otherwise) = (then.lane(index), otherwise.lane(index));
            if self.lane(index) < bound.lane(index) { then } else { otherwise }
        })
    }

    /// Whether `self <= bound` in every lane.
    #[inline(always)]
    fn all_within(self, bound: Self) -> bool {
        (0..Self::COUNT).all(|index| self.lane(index) <= bound.lane(index))
    }

    /// The sum of the lanes.
    #[inline(always)]
    fn total(self) -> f64 {
        (1..Self::COUNT).fold(self.lane(0), |sum, index| sum + self.lane(index))
    }

    /// The last lane.
    #[inline(always)]
    fn last(self) -> f64 {
        self.lane(Self::COUNT - 1)
    }

    /// exp(−|x|) to a few units in the last place, and never below exp(−300), so that no later
    /// product turns subnormal. Unlike the system's `exp` it vectorises.
    #[inline(always)]
    fn exp_negative_abs(self) -> Self {
        /// Adding this rounds to an integer, and leaves that plus the exponent's bias in the low bits.
        const ROUNDER: f64 = (3_u64 << 51) as f64 + 1023.0;
        /// ln 2 in two parts, the first so short that its multiples are exact.
        const LN_2: [f64; 2] = [0.693_147_180_369_123_8, 1.908_214_929_270_587_7e-10];
        const TAYLOR: [f64; 14] = {
            let (mut terms, mut power) = ([1.0; 14], 1);
            while power < 14 {
                terms[power] = terms[power - 1] / power as f64;
                power += 1;
            }
            terms
        };
        let limit = Self::splat(300.0);
        let magnitude = self.map(f64::abs);
        let x = limit.if_below(magnitude, limit, magnitude);
        let rounded = x * -std::f64::consts::LOG2_E + ROUNDER;
        let twos = rounded + -ROUNDER;
        let r = (twos * -LN_2[0] - x) - twos * LN_2[1];
        // Estrin's scheme: a tree of products is quicker than Horner's chain.
        let (r2, t) = (r * r, TAYLOR);
        let r4 = r2 * r2;
        let low = (r * t[1] + t[0]) + r2 * (r * t[3] + t[2]);
        let middle = (r * t[5] + t[4]) + r2 * (r * t[7] + t[6]);
        let high = (r * t[9] + t[8]) + r2 * (r * t[11] + t[10]) + r4 * (r * t[13] + t[12]);
        let series = (low + r4 * middle) + (r4 * r4) * high;
        series * rounded.map(|value| f64::from_bits(value.to_bits() << 52))
    }
}

impl Lanes for f64 {
    const COUNT: usize = 1;

    #[inline(always)]
    fn from_fn(lane: impl Fn(usize) -> f64) -> Self {
        lane(0)
    }

    #[inline(always)]
    fn lane(self, _: usize) -> f64 {
        self
    }
}

/// Two numbers that belong to one weight.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C, align(16))]
pub struct Pair(pub [f64; 2]);

/// One number from each of eight models: a cache line.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C, align(64))]
pub struct Batch(pub [f64; 8]);

impl Batch {
    /// The sum of the lanes, in three rounds of additions.
    #[inline(always)]
    pub fn total_by_halves(self) -> f64 {
        let Self(x) = self;
        ((x[0] + x[4]) + (x[2] + x[6])) + ((x[1] + x[5]) + (x[3] + x[7]))
    }
}

/// A loop over batches is already vectorised. Left alone, the compiler vectorises it again across
/// iterations, with gathers and scatters that are several times slower.
#[inline(always)]
pub fn keep_loop_as_written() {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: the block is empty.
    unsafe {
        std::arch::asm!("", options(nomem, nostack, preserves_flags));
    }
}

macro_rules! lanes {
    ($name:ident: $($index:literal)+) => {
        // SAFETY: it is an array of `f64`s, with an alignment that leaves no padding.
        unsafe impl Zeroable for $name {}
        // SAFETY: as above.
        unsafe impl Pod for $name {}

        impl Lanes for $name {
            const COUNT: usize = [$($index),+].len();

            #[inline(always)]
            fn from_fn(lane: impl Fn(usize) -> f64) -> Self {
                if Self::COUNT == Batch::COUNT {
                    keep_loop_as_written();
                }
                Self([$(lane($index)),+])
            }

            #[inline(always)]
            fn lane(self, index: usize) -> f64 {
                self.0[index]
            }
        }
        lanes!($name, Add add +, Sub sub -, Mul mul *, Div div /);
    };
    ($name:ident, $($operation:ident $method:ident $sign:tt),+) => {$(
        impl $operation for $name {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                self.zip(other, |a, b| a $sign b)
            }
        }

        impl $operation<f64> for $name {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: f64) -> Self {
                self.map(|a| a $sign other)
            }
        }
    )+};
}

lanes!(Pair: 0 1);
lanes!(Batch: 0 1 2 3 4 5 6 7);

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn exp_agrees_with_the_standard_library() {
        for step in -300_000..=300_000 {
            let x = f64::from(step) * 0.000_999_7;
            let exact = (-x.abs()).exp();
            assert!((x.exp_negative_abs() / exact - 1.0).abs() < 1e-15, "at {x}");
        }
        assert!(f64::INFINITY.exp_negative_abs() < 1e-130);
        assert!(f64::NAN.exp_negative_abs().is_nan());
    }
}
