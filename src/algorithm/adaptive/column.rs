//! All that the filters know of one column, in two cache lines.

use super::scale::Scale;
use crate::model::kernel::{Batch, Lanes};

#[derive(Clone, Copy, Debug)]
#[repr(C, align(128))]
pub struct Column {
    /// The mean of its weight, for one unit.
    pub mean: Batch,
    /// The variance of its weight, while it is sparse. It only sets step lengths, so single
    /// precision is enough.
    variance: [f32; 8],
    pub scale: Scale,
    /// One more than its place among the common columns, or 0 if it is sparse.
    pub slot: usize,
}

impl Column {
    pub const UNSEEN: Self =
        Self { mean: Batch([0.0; 8]), variance: [0.0; 8], scale: Scale::UNKNOWN, slot: 0 };

    #[inline(always)]
    pub fn variance(&self) -> Batch {
        Batch::from_fn(|lane| self.variance[lane].into())
    }

    #[inline(always)]
    pub fn set_variance(&mut self, variance: Batch) {
        self.variance = variance.0.map(|variance| variance as f32);
    }

    /// All but the slot. Each pair of variances fills the bits of one number, which is finite.
    pub fn numbers(&self) -> [f64; 15] {
        let Scale { per_unit, squares, count } = self.scale;
        let mut numbers = [0.0; 15];
        numbers[..8].copy_from_slice(&self.mean.0);
        for (number, &[high, low]) in numbers[8..].iter_mut().zip(self.variance.as_chunks().0) {
            *number = f64::from_bits(u64::from(high.to_bits()) << 32 | u64::from(low.to_bits()));
        }
        numbers[12..].copy_from_slice(&[per_unit, squares, count]);
        numbers
    }

    pub fn from_numbers(numbers: &[f64; 15]) -> Self {
        let &[.., per_unit, squares, count] = numbers;
        let half = |lane: usize| (numbers[8 + lane / 2].to_bits() >> (32 - lane % 2 * 32)) as u32;
        Self {
            mean: Batch::from_fn(|lane| numbers[lane]),
            variance: std::array::from_fn(|lane| f32::from_bits(half(lane))),
            scale: Scale { per_unit, squares, count },
            slot: 0,
        }
    }
}
