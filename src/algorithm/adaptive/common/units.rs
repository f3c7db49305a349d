//! Keeping the members' units and centres up to date.
//!
//! Both are changes of coordinates, so they lose nothing that has been learnt. A new unit also
//! brings a new prior, which is exchanged for the old one.

use super::Common;
use super::gauges::Gauge;
use crate::algorithm::adaptive::scale::{Scale, change_of_prior};
use crate::model::kernel::{Batch, Lanes};

/// A member's first unit is this many times its first change, which may be small by chance.
const CAUTION: f64 = 2.0;

impl Common {
    /// Gives a member its first unit, and its weight the prior.
    pub(super) fn start(&mut self, place: usize, scale: Scale) {
        self.gauges.set(place, Gauge { scale, ..self.gauges.get(place) });
        self.covariance.variances()[place] = self.priors.variance;
    }

    /// Starts the members that have been constant until the row in hand.
    #[cold]
    pub(super) fn wake(&mut self) {
        for place in 0..self.columns.len() {
            let Gauge { scale, centre, .. } = self.gauges.get(place);
            let change = self.gauges.values()[place] - centre;
            if !scale.is_known() && change != 0.0 {
                self.start(place, Scale::new(CAUTION * change, 1.0));
            }
        }
    }

    /// Counts the row in hand, which is number `rows`, towards the units and centres.
    #[inline(always)]
    pub fn measure(&mut self, rows: u64) {
        let rate = if self.anchored { 3.0 / (rows as f64 + 2.0) } else { 0.0 };
        if self.gauges.measure(rows, rate) {
            self.renew();
        }
    }

    #[cold]
    fn renew(&mut self) {
        // Either the first place is the anchor, or no centre moves.
        self.gauges.set(0, Gauge { lag: 0.0, ..self.gauges.get(0) });
        for place in 0..self.columns.len() {
            let gauge = self.gauges.get(place);
            if gauge.lags() {
                self.recentre(place, gauge.centre + gauge.lag / gauge.scale.per_unit);
            }
            if gauge.scale.is_stale() {
                self.rescale(place);
            }
        }
    }

    fn rescale(&mut self, place: usize) {
        let mut gauge = self.gauges.get(place);
        let growth = gauge.scale.renew();
        self.gauges.set(place, Gauge { lag: gauge.lag / growth, ..gauge });
        let variance = self.covariance.variances()[place].map(f64::abs);
        let change = change_of_prior(growth, self.priors.variance, variance);
        if growth > 1.0 {
            self.shrink(place, change);
        } else {
            self.covariance.variances()[place] = variance * change;
        }
        self.means[place] = self.means[place] * growth;
        self.covariance.stretch(place, growth);
    }

    /// Moves a centre, and the intercept so as to make up for it.
    pub(super) fn recentre(&mut self, place: usize, centre: f64) {
        let gauge = self.gauges.get(place);
        let shift = (centre - gauge.centre) * gauge.scale.per_unit;
        self.gauges.set(place, Gauge { centre, lag: 0.0, ..gauge });
        self.means[0] = self.means[0] + self.means[place] * shift;
        self.covariance.add_to_first(place, shift);
    }

    /// Observes that a weight is 0, so firmly that the share `kept` of its mean and variance is
    /// left. The weights that are linked to it follow.
    pub(super) fn shrink(&mut self, place: usize, kept: Batch) {
        let (mean, variance) = (self.means[place], self.covariance.variances()[place]);
        if let Some(reach) = self.covariance.column(place) {
            let (zero, lost) = (Batch::splat(0.0), Batch::splat(1.0) - kept);
            let firmness = zero.if_below(variance, lost / variance, zero);
            for (other, &reach) in self.means.iter_mut().zip(&reach) {
                *other = *other - mean * (firmness * reach);
            }
            self.covariance.subtract(firmness, &reach);
        }
        self.means[place] = mean * kept;
        self.covariance.variances()[place] = variance * kept;
    }
}
