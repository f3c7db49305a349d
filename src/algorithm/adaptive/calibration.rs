//! For the logistic loss: the factor that turns a filter's mean margin into honest log-odds.

use super::lanewise::clamp;
use crate::algorithm::State;
use crate::model::Loss;
use crate::model::kernel::{Batch, Lanes};

/// The gain stays in this range, so that what one period taught cannot mute the next one's signal.
const LEAST_GAIN: f64 = 0.6;
const MOST_GAIN: f64 = 3.0;

/// A confident mistake has no curvature, so its Newton step needs a limit.
const LONGEST_STEP: f64 = 0.1;

/// The precision of the belief, before any row, that the gain is 1.
const FIRST_PRECISION: f64 = 20.0;

#[derive(Clone, Debug)]
pub struct Calibration {
    /// The running mean of the rows' dampings. A linear model cannot give each row its own.
    damping: Batch,
    /// What is left to correct, fitted by Newton steps, and the curvature behind it.
    gain: Batch,
    curvature: Batch,
}

impl Calibration {
    pub const NONE: Self =
        Self { damping: Batch([1.0; 8]), gain: Batch([1.0; 8]), curvature: Batch([0.0; 8]) };

    #[inline(always)]
    pub fn factor(&self) -> Batch {
        self.damping * self.gain
    }

    /// Learns from row number `rows`, and returns the chance that each filter gave to its label.
    #[inline(always)]
    pub fn learn(
        &mut self,
        margin: Batch,
        damping: Batch,
        label: f64,
        weight: f64,
        rows: f64,
    ) -> Batch {
        let agreement = margin * self.damping * label;
        let chance = Loss::Logistic.slopes(agreement * self.gain, -1.0);
        let pull = (Batch::splat(1.0) - chance) * agreement;
        let rate = 3.0 / (rows + 2.0);
        self.damping = self.damping + (damping - self.damping) * rate;
        self.curvature = self.curvature * (1.0 - rate) + pull * chance * agreement * weight;
        let step = pull * weight / (self.curvature + FIRST_PRECISION);
        let gain = self.gain + clamp(step, -LONGEST_STEP, LONGEST_STEP);
        self.gain = clamp(gain, LEAST_GAIN, MOST_GAIN);
        chance
    }

    pub fn save(&self, state: &mut State) {
        state.put("calibration", [self.damping.0, self.gain.0, self.curvature.0].concat());
    }

    pub fn restore(state: &State) -> Option<Self> {
        let &[damping, gain, curvature] = state.groups("calibration")? else { return None };
        Some(Self { damping: Batch(damping), gain: Batch(gain), curvature: Batch(curvature) })
    }
}
