//! Keeping units and centres up to date.
//!
//! Both are changes of coordinates, so they lose nothing that has been learnt. A new unit also
//! brings a new prior, which is exchanged for the old one as if it had held from the start.

use std::f64::consts::FRAC_1_PI;

use super::super::evidence::Evidence;
use super::super::scale::{FARTHEST, Scale};
use super::{Belief, Common, Filters};
use crate::model::kernel::{Batch, Lanes};

/// A common column's first unit is this many times its first change, which may be small by chance.
const CAUTION: f64 = 3.0;

/// A centre moves once it lags by this many units.
const LONGEST_LAG: f64 = FRAC_1_PI;

impl Filters {
    /// Gives a column its first unit, and its weight the prior.
    pub(super) fn start(&mut self, column: usize, scale: Scale) {
        self.columns[column].scale = scale;
        self.beliefs[column] = Belief { variance: self.priors.variance, ..Belief::NONE };
    }

    /// Starts a common column, which has been constant until this `change`.
    #[cold]
    pub(super) fn wake(&mut self, column: usize, change: f64) {
        self.start(
            column,
            Scale { squares: 1.0, count: 1.0, ..Scale::with_unit(CAUTION * change) },
        );
    }

    /// Counts the row in hand, which is number `rows`, towards its columns' units and centres.
    #[inline(always)]
    pub fn measure(&mut self, rows: f64) {
        for entry in 0..self.row.sparse_count {
            let (column, z) = self.row.sparse[entry];
            if self.columns[column].scale.measure(z * z, 1.0) {
                self.rescale(column);
            }
        }
        let rate = 3.0 / (rows + 2.0);
        for place in usize::from(self.anchored)..self.common.len() {
            let (x, z) = (self.row.values[place + 1], self.row.z[place]);
            let common = &mut self.common[place];
            let (column, change) = (common.column, x - common.last);
            let scale = &mut self.columns[column].scale;
            // Only changes count, or the unit of a column that is seldom on would dwindle.
            let (square, jump) = (z * z, (change * scale.per_unit).powi(2) / 2.0);
            let is_stale =
                scale.measure(if square > jump { square } else { jump }, f64::from(change != 0.0));
            common.lag += rate * (z.clamp(-FARTHEST, FARTHEST) - common.lag);
            common.present += f64::from(x != 0.0);
            common.last = x;
            if self.anchored && common.lag.abs() > LONGEST_LAG {
                let centre = common.centre + common.lag / scale.per_unit;
                self.recentre(place, centre);
            }
            if is_stale {
                self.rescale(column);
            }
        }
    }

    /// Moves a centre, and the intercept so as to make up for it.
    #[cold]
    pub(super) fn recentre(&mut self, place: usize, to: f64) {
        let Common { column, centre, .. } = self.common[place];
        let shift = (to - centre) * self.columns[column].scale.per_unit;
        (self.common[place].centre, self.common[place].lag) = (to, 0.0);
        let (own, covariances) = (self.beliefs[column], self.covariances(place));
        let intercept = &mut self.beliefs[self.common[0].column];
        intercept.mean = intercept.mean + own.mean * shift;
        if place < self.links.size() {
            let gain = (covariances[0] * 2.0 + own.variance * shift) * shift;
            intercept.variance = intercept.variance + gain;
            self.links.change(0, |other, link| link + covariances[other] * shift);
        }
    }

    #[cold]
    fn rescale(&mut self, column: usize) {
        let growth = self.columns[column].scale.renew();
        let (prior, mut variance) = (self.priors.variance, self.beliefs[column].variance);
        // A walk may have worn the old prior away. No more can be taken back than is left.
        variance = if growth < 1.0 { variance.if_below(prior, prior, variance) } else { prior };
        self.tighten(column, Batch::splat(growth * growth - 1.0) / variance);
        let belief = &mut self.beliefs[column];
        (belief.mean, belief.variance) =
            (belief.mean * growth, belief.variance * (growth * growth));
        if let Some(place) = self.columns[column].slot.checked_sub(1) {
            self.common[place].lag /= growth;
            if place < self.links.size() {
                self.links.change(place, |_, link| link * growth);
            }
        }
    }

    /// Adds to the precision of a weight's prior, which is the same as observing that it is 0.
    pub(super) fn tighten(&mut self, column: usize, precision: Batch) {
        let Belief { mean, variance } = self.beliefs[column];
        let firmness = precision / (precision * variance + 1.0);
        let evidence = Evidence { pull: mean * firmness * -1.0, firmness };
        match self.columns[column].slot.checked_sub(1).filter(|&place| place < self.links.size()) {
            None => self.beliefs[column].absorb(evidence, variance),
            Some(place) => {
                let covariances = self.covariances(place);
                for (common, &reach) in self.common.iter().zip(&covariances) {
                    self.beliefs[common.column].absorb(evidence, reach);
                }
                self.links.subtract(firmness, &covariances);
            }
        }
    }

    /// Of one common column's weight with each linked one, itself included.
    fn covariances(&self, place: usize) -> Vec<Batch> {
        let variance = self.beliefs[self.common[place].column].variance;
        let with = |other| if other == place { variance } else { self.links.get(place, other) };
        (0..self.links.size()).map(with).collect()
    }
}
