//! The normal equations of one user or one item, summed in registers.

use bytemuck::cast_slice;

use crate::model::kernel::{Batch, Lanes};
use crate::model::ratings::Rating;

/// One pass over the ratings sums this many lines, of eight entries each.
pub const LINES: usize = 10;
/// It sums this many if no more are left.
const LAST_LINES: usize = 2;

/// Σ weight·v·vᵀ and Σ weight·rating·v, where v holds the factors of a rating's partner.
pub struct Equations {
    /// For each eight columns of the matrix, the right-hand side and then the lines.
    strips: Vec<Batch>,
}

impl Equations {
    pub fn new(rank: usize) -> Self {
        Self { strips: vec![Batch::splat(0.0); rank.div_ceil(Batch::COUNT) * (rank + LINES)] }
    }

    /// Returns the ratings' weight. Each column has its `factors` in whole batches, and the last is
    /// followed by [`LINES`] more numbers.
    #[inline(always)]
    pub fn sum(&mut self, rank: usize, ratings: &[Rating], factors: &[f64]) -> f64 {
        let (width, mut weight) = (rank.next_multiple_of(Batch::COUNT), 0.0);
        for number in 0..width / Batch::COUNT {
            let strip = &mut self.strips[number * (rank + LINES)..][..rank + LINES];
            let left = number * Batch::COUNT;
            for pass in 0..(rank - left).div_ceil(LINES) {
                let corner = [left + pass * LINES, left];
                weight = match rank - corner[0] {
                    ..=LAST_LINES => sum_tile::<LAST_LINES>(ratings, factors, width, corner, strip),
                    _ => sum_tile::<LINES>(ratings, factors, width, corner, strip),
                };
            }
        }
        weight
    }

    /// Copies the lower triangle of the row-major matrix, and the right-hand side, into one lane.
    #[inline(always)]
    pub fn copy_into(&self, lane: usize, matrix: &mut [Batch], right: &mut [Batch]) {
        let rank = right.len();
        let numbers = cast_slice::<_, f64>(&self.strips[..rank.div_ceil(8) * (rank + LINES)]);
        for j in 0..rank {
            let first = j / 8 * 8 * (rank + LINES) + j % 8;
            right[j].0[lane] = numbers[first];
            for i in j..rank {
                matrix[i * rank + j].0[lane] = numbers[first + 8 * (i + 1)];
            }
        }
    }
}

/// Sums `HEIGHT` lines of a strip, from a corner at the top left. Returns the ratings' weight.
#[inline(always)]
fn sum_tile<const HEIGHT: usize>(
    ratings: &[Rating],
    factors: &[f64],
    width: usize,
    [top, left]: [usize; 2],
    strip: &mut [Batch],
) -> f64 {
    let zero = Batch::splat(0.0);
    let (mut lines, mut right, mut weight) = ([zero; HEIGHT], zero, 0.0);
    let (across, down) = (&factors[left..], &factors[top..]);
    for rating in ratings {
        let partner = rating.partner as usize * width;
        let across = Batch::read(&across[partner..partner + Batch::COUNT]) * rating.weight;
        let down = &down[partner..partner + HEIGHT];
        for i in 0..HEIGHT {
            lines[i] = lines[i] + across * down[i];
        }
        (right, weight) = (right + across * rating.value, weight + rating.weight);
    }
    strip[0] = right;
    for i in 0..HEIGHT {
        strip[1 + top + i] = lines[i];
    }
    weight
}
