//! What one row's label tells the filters.

use std::f64::consts::PI;

use super::lanewise::greater;
use crate::model::Loss;
use crate::model::kernel::{Batch, Lanes};

/// Each filter's belief about a row's xᵀw, before it sees the label.
#[derive(Clone, Copy)]
pub struct Forecast {
    /// The mean.
    pub margin: Batch,
    /// The variance.
    pub doubt: Batch,
}

impl Forecast {
    /// False for a row so far beyond its columns' units that learning from it could overflow.
    #[inline(always)]
    pub fn is_usable(self) -> bool {
        self.doubt.all_within(Batch::splat(1e30))
            && self.margin.map(f64::abs).all_within(Batch::splat(1e152))
    }

    /// The factor on the margin that makes its logistic function the expected chance.
    #[inline(always)]
    pub fn damping(self) -> Batch {
        Batch::splat(1.0) / (self.doubt * (PI / 8.0) + 1.0).map(f64::sqrt)
    }
}

/// For the covariance P and the row z, the mean moves by `pull`·Pz, and P by −`firmness`·PzzᵀP.
#[derive(Clone, Copy)]
pub struct Evidence {
    pub pull: Batch,
    pub firmness: Batch,
}

impl Evidence {
    /// Matches the posterior's moments, with the logistic curve flattened by the `damping`.
    #[inline(always)]
    pub fn of_class(forecast: Forecast, damping: Batch, label: f64, weight: f64) -> Self {
        let (Forecast { margin, doubt }, squared_damping) = (forecast, damping * damping);
        let slope = Loss::Logistic.slopes(margin * damping, label);
        let curvature = Loss::Logistic.curvature(slope);
        let mut copies = Batch::splat(weight);
        if weight != 1.0 {
            // Each copy of a row teaches less than the last, even where the curve is flat.
            let least = slope.map(f64::abs) * 0.25;
            let stiffness = greater(curvature, least) * squared_damping;
            copies = copies / (stiffness * doubt * (weight - 1.0) + 1.0);
        }
        Self {
            pull: slope * damping * copies * -1.0,
            firmness: curvature * squared_damping * copies,
        }
    }

    /// The Kalman filter's step, for noise of variance 1 / `weight`.
    #[inline(always)]
    pub fn of_number(Forecast { margin, doubt }: Forecast, label: f64, weight: f64) -> Self {
        /// The least share of the doubt that outlasts a row, so that rounding leaves it positive.
        const KEPT: f64 = 1e-6;
        let firmness = Batch::splat(weight) / (doubt * (weight * (1.0 + KEPT)) + 1.0);
        Self { pull: (Batch::splat(label) - margin) * firmness, firmness }
    }
}
