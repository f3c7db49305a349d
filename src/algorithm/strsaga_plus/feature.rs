//! What the sample says about one feature, and the step that follows from it.

use serde::{Deserialize, Serialize};

/// Sums over the sample's rows that have the feature.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(super) struct Feature {
    pub count: usize,
    /// Σx.
    sum: f64,
    /// Σx².
    squares: f64,
    /// Σhx², where h is the row's curvature at its first visit, as a share of the loss's largest.
    pub curvature: f64,
}

impl Feature {
    /// Keeps a constant feature, which has no variance, from taking unbounded steps.
    const VARIANCE_FLOOR: f64 = 0.005;

    #[inline(always)]
    pub fn admit(&mut self, value: f64) {
        self.count += 1;
        self.sum += value;
        self.squares += value * value;
    }

    /// Removes one average row. Subtracting the real one could cancel all digits after an outlier.
    pub fn retire(&mut self) {
        let kept = 1.0 - 1.0 / self.count as f64;
        self.count -= 1;
        self.sum *= kept;
        self.squares *= kept;
        self.curvature *= kept;
    }

    /// How firmly a sample of this size holds the feature's weight. It grows with the square of
    /// the feature's unit, so that predictions move alike in any unit.
    #[inline(always)]
    pub fn stiffness(&self, sample_size: f64) -> f64 {
        // The smallest number stands in for a feature whose values are all zero.
        let squares = self.squares + f64::MIN_POSITIVE;
        let mean_square = squares / self.count as f64;
        let curvature = self.curvature + 0.5 * mean_square;
        // A feature far from zero mostly repeats the intercept; only its spread tells them apart.
        let variance_share = 1.0 - self.sum * self.sum / (squares * (sample_size + 1.0));
        let damping = (mean_square / curvature).sqrt() * (variance_share + Self::VARIANCE_FLOOR);
        curvature * damping.sqrt()
    }
}
