//! Keeping units and centres up to date.
//!
//! Both are changes of coordinates, so they lose nothing that has been learnt. A new unit also
//! brings a new prior, which is exchanged for the old one.

use std::f64::consts::FRAC_1_PI;

use super::{Common, Filters};
use crate::algorithm::adaptive::scale::{FARTHEST, Scale};
use crate::model::kernel::{Batch, Lanes};

/// A common column's first unit is this many times its first change, which may be small by chance.
const CAUTION: f64 = 2.0;

/// A centre moves once it lags by this many units.
const LONGEST_LAG: f64 = FRAC_1_PI;

/// The columns take this many turns to note a recent value, so that the state holds no whole row.
const TURNS: usize = 16;

impl Filters {
    /// Gives a common column its first unit, and its weight the prior.
    pub(super) fn start(&mut self, place: usize, scale: Scale) {
        self.columns[self.common[place].column].scale = scale;
        self.covariance.variances()[place] = self.priors.variance;
    }

    /// Starts the common columns that have been constant until the row in hand.
    #[cold]
    pub(super) fn wake(&mut self) {
        for place in 0..self.common.len() {
            let Common { column, centre, .. } = self.common[place];
            let change = self.row.values[place + 1] - centre;
            if !self.columns[column].scale.is_known() && change != 0.0 {
                let scale = Scale::with_unit(CAUTION * change);
                self.start(place, Scale { squares: 1.0, count: 1.0, ..scale });
            }
        }
    }

    /// Counts the row in hand, which is number `rows`, towards its columns' units and centres.
    #[inline(always)]
    pub fn measure(&mut self, rows: f64) {
        let (columns, prior) = (&mut self.columns[..], self.priors.variance);
        for &(column, x) in &self.row.sparse[..self.row.sparse_count] {
            let column = &mut columns[column];
            column.scale.measure((x * column.scale.per_unit).powi(2), 1.0);
            if column.scale.is_stale() {
                let (growth, variance) = (column.scale.renew(), column.variance());
                let exchange = Exchange::for_unit(growth, prior, variance);
                column.mean = column.mean * exchange.mean * growth;
                column.set_variance(variance * exchange.variance * (growth * growth));
            }
        }
        // Without an anchor the centres stay at 0.
        let (rate, mut any_stale) = (if self.anchored { 3.0 / (rows + 2.0) } else { 0.0 }, false);
        let first = usize::from(self.anchored);
        if self.anchored {
            self.common[0].present = rows;
        }
        let row = self.row.values[first + 1..].iter().zip(&self.row.z[first..]);
        for (common, (&x, &z)) in self.common[first..].iter_mut().zip(row) {
            let (scale, change) = (&mut columns[common.column].scale, x - common.recent);
            // Only changes count, or the unit of a column that is seldom on would dwindle.
            let (square, jump) = (z * z, (change * scale.per_unit).powi(2) / 2.0);
            scale.measure(if square > jump { square } else { jump }, f64::from(change != 0.0));
            common.lag += rate * (z.clamp(-FARTHEST, FARTHEST) - common.lag);
            common.present += f64::from(x != 0.0);
            any_stale |= scale.is_stale() | (common.lag.abs() > LONGEST_LAG);
        }
        for place in (rows as usize % TURNS..self.common.len()).step_by(TURNS) {
            self.common[place].recent = self.row.values[place + 1];
        }
        if any_stale {
            self.renew_common();
        }
    }

    #[cold]
    fn renew_common(&mut self) {
        for place in 0..self.common.len() {
            let Common { column, centre, lag, .. } = self.common[place];
            if lag.abs() > LONGEST_LAG {
                self.recentre(place, centre + lag / self.columns[column].scale.per_unit);
            }
            if self.columns[column].scale.is_stale() {
                let growth = self.columns[column].scale.renew();
                let variance = self.covariance.variances()[place];
                self.exchange(place, Exchange::for_unit(growth, self.priors.variance, variance));
                self.columns[column].mean = self.columns[column].mean * growth;
                self.covariance.stretch(place, growth);
                self.common[place].lag /= growth;
            }
        }
    }

    /// Moves a centre, and the intercept so as to make up for it.
    pub(super) fn recentre(&mut self, place: usize, to: f64) {
        let Common { column, centre, .. } = self.common[place];
        let shift = (to - centre) * self.columns[column].scale.per_unit;
        (self.common[place].centre, self.common[place].lag) = (to, 0.0);
        let gain = self.columns[column].mean * shift;
        let intercept = &mut self.columns[self.common[0].column].mean;
        *intercept = *intercept + gain;
        self.covariance.add_to_first(place, shift);
    }

    /// Changes a common column's prior. The weights that are linked to its own follow.
    pub(super) fn exchange(&mut self, place: usize, exchange: Exchange) {
        let (column, variance) = (self.common[place].column, self.covariance.variances()[place]);
        let (mean, one) = (self.columns[column].mean, Batch::splat(1.0));
        if let Some(reach) = self.covariance.column(place) {
            let inverse = Batch::splat(0.0).if_below(variance, one / variance, Batch::splat(0.0));
            for (common, &reach) in self.common.iter().zip(&reach) {
                let other = &mut self.columns[common.column].mean;
                *other = *other + mean * (exchange.mean - one) * (reach * inverse);
            }
            self.covariance.subtract((one - exchange.variance) * inverse, &reach);
        }
        self.columns[column].mean = mean * exchange.mean;
        self.covariance.variances()[place] = variance * exchange.variance;
    }
}

/// The factors on a weight's mean and variance when its prior changes.
#[derive(Clone, Copy)]
pub(super) struct Exchange {
    mean: Batch,
    variance: Batch,
}

impl Exchange {
    /// Adding precision to the prior is the same as observing that the weight is 0.
    #[inline(always)]
    pub fn adding(precision: Batch, variance: Batch) -> Self {
        let kept = Batch::splat(1.0) / (precision * variance + 1.0);
        Self { mean: kept, variance: kept }
    }

    /// For a unit that is about to be multiplied by `growth`.
    #[inline(always)]
    fn for_unit(growth: f64, prior: Batch, variance: Batch) -> Self {
        // A walk may have worn the old prior away. No more can be taken back than is left.
        let left = if growth < 1.0 { variance.if_below(prior, prior, variance) } else { prior };
        let exact = Self::adding(Batch::splat(growth * growth - 1.0) / left, variance);
        // The mean may not grow in units, or a long run of shrinking units could blow it up.
        let most = Batch::splat(1.0 / growth);
        Self { mean: exact.mean.if_below(most, exact.mean, most), ..exact }
    }
}
