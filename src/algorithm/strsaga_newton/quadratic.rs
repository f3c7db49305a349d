//! The quadratic that stands in for one row's loss.

use crate::model::{Linear, Loss};

/// Below this leverage a row moves its own prediction too little to look ahead.
const LEAST_LEVERAGE: f64 = 1.0;
/// Caps a first visit's leverage. A quadratic that is fitted further ahead is nearly flat, and
/// later rows would then undo what this one has taught.
const FIRST_LEVERAGE: f64 = 300.0;
/// Caps a revisit's leverage, which multiplies the rounding error of a slope.
const REVISIT_LEVERAGE: f64 = 1e6;
/// No quadratic is fitted further than this on the wrong side, where the loss is a straight line
/// to 13 digits. One fitted far out would hold the weights at that scale, and they could snowball.
const WORST_MARGIN: f64 = -30.0;
/// A revisit keeps at least this share of the curvature, so that no row lets go at once.
const KEPT_CURVATURE: f64 = 0.25;
/// A curvature that is off by less than this share stays. The slope is still made exact, so the
/// optimum is the same, and the visit costs only the row's nonzeros.
const TOLERATED_CHANGE: f64 = 0.1;

/// `curvature`·z²/2 − `offset`·z, where z is the row's prediction.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Quadratic {
    pub curvature: f64,
    pub offset: f64,
}

/// What the current weights say of a row.
#[derive(Clone, Copy)]
pub(super) struct Reading {
    /// xᵀw.
    pub prediction: f64,
    /// About how far the next solve will move the prediction for each unit of the row's slope.
    pub leverage: f64,
}

impl Quadratic {
    /// The quadratic of a row that had none.
    #[inline(always)]
    pub fn first(model: Linear, label: f64, reading: Reading) -> Self {
        if model.loss == Loss::Squared {
            return Self { curvature: 1.0, offset: label };
        }
        Self::default().fit(model, label, reading, FIRST_LEVERAGE)
    }

    /// The quadratic that replaces this one, for the logistic loss.
    #[inline(always)]
    pub fn refit(self, model: Linear, label: f64, reading: Reading) -> Self {
        self.fit(model, label, reading, REVISIT_LEVERAGE)
    }

    /// Touches the logistic loss where the prediction will come to rest.
    #[inline(always)]
    fn fit(self, model: Linear, label: f64, reading: Reading, most_leverage: f64) -> Self {
        let near = |at: f64| label * (label * at).max(WORST_MARGIN);
        let (mut at, leverage) = (near(reading.prediction), reading.leverage.min(most_leverage));
        let (old_slope, mut slope) =
            (self.curvature * at - self.offset, model.loss.slope(at, label));
        let surprise = (slope - old_slope).abs();
        if leverage > LEAST_LEVERAGE {
            let change = model.implicit_slope(at, label, leverage, old_slope) - old_slope;
            at = near(at - leverage * change);
            slope = model.loss.slope(at, label);
        }

        // On the wrong side the loss is nearly straight, and its own curvature would throw w far
        // away. Jaakkola and Jordan's puts the quadratic above the loss everywhere. It gives way
        // to the true one as the surprises end.
        let cautious = if slope.abs() > 0.5 { (slope.abs() - 0.5) / at.abs() } else { 0.0 };
        let curvature = (model.loss.curvature(slope))
            .max(cautious.min(0.25).min(surprise))
            .max(KEPT_CURVATURE * self.curvature);
        let stays = (curvature - self.curvature).abs() <= TOLERATED_CHANGE * self.curvature;
        let curvature = if stays { self.curvature } else { curvature };
        Self { curvature, offset: curvature * at - slope }
    }
}
