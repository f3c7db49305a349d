//! What the sample says about one feature, and the stiffness that follows from it.

/// Keeps a constant feature, which has no variance, from taking unbounded steps.
const VARIANCE_FLOOR: f64 = 0.005;

/// Sums over the sample's rows that have the feature. All but the count are weighted.
#[derive(Clone, Copy, Debug, Default)]
#[repr(align(32))]
pub(super) struct Feature {
    pub count: u32,
    /// How many more rows may come or go before the step is computed again.
    grace: u32,
    /// Σx.
    sum: f64,
    /// Σx².
    squares: f64,
    /// Σhx², where h is the row's curvature after its first visit, as a share of the largest.
    pub curvature: f64,
}

impl Feature {
    pub fn numbers(&self) -> [f64; 5] {
        [self.count.into(), self.grace.into(), self.sum, self.squares, self.curvature]
    }

    pub fn from_numbers(&[count, grace, sum, squares, curvature]: &[f64; 5]) -> Self {
        Self { count: count as u32, grace: grace as u32, sum, squares, curvature }
    }

    #[inline(always)]
    pub fn admit(&mut self, value: f64, weight: f64) {
        self.count += 1;
        self.sum += weight * value;
        self.squares += weight * value * value;
    }

    /// Removes one average row. Subtracting the real one could cancel all digits
    /// when an outlier leaves.
    pub fn retire(&mut self) {
        let kept = 1.0 - 1.0 / f64::from(self.count);
        self.count -= 1;
        self.sum *= kept;
        self.squares *= kept;
        self.curvature *= kept;
    }

    /// Notes that a row came or went, and tells whether the step is due to be computed again:
    /// that is, whether a quarter of the rows have since the last time.
    #[inline(always)]
    pub fn turn_over(&mut self) -> bool {
        let due = self.grace == 0;
        self.grace = if due { self.count / 4 } else { self.grace - 1 };
        due
    }

    /// How firmly the sample holds the feature's weight. It grows with the square of the feature's
    /// unit, so that predictions move alike in any unit. `padded_weight` is that of the sample and
    /// one more row.
    #[inline(always)]
    pub fn stiffness(&self, padded_weight: f64) -> f64 {
        // The smallest number stands in for a feature whose values are all zero.
        let squares = self.squares + f64::MIN_POSITIVE;
        let mean_square = squares / f64::from(self.count);
        let curvature = self.curvature + 0.5 * mean_square;
        // A feature far from zero mostly repeats the intercept; only its spread tells them apart.
        let variance_share = 1.0 - self.sum / squares * self.sum / padded_weight;
        curvature * ((mean_square / curvature).sqrt() * (variance_share + VARIANCE_FLOOR)).sqrt()
    }
}
