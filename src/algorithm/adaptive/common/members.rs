//! Columns that join and leave, and which of them is the anchor.

use super::Common;
use super::gauges::{Gauge, Gauges};
use crate::algorithm::adaptive::scale::Scale;
use crate::algorithm::adaptive::sparse::Belief;
use crate::data::Row;
use crate::model::kernel::{Batch, Lanes};

impl Common {
    /// Takes in the first row's columns, and expects a margin of `intercept` for it.
    pub fn begin(&mut self, row: Row, intercept: f64) {
        let entries = row.entries().filter(|&(_, x)| x != 0.0);
        let Some(anchor) = entries.clone().max_by_key(|&(column, _)| rank(column)) else { return };
        for (column, x) in [anchor].into_iter().chain(entries.filter(|&entry| entry != anchor)) {
            self.push(column, Gauge::constant(x), Batch::splat(0.0), Batch::splat(0.0));
        }
        self.means[0] = Batch::splat(intercept);
        self.covariance.variances()[0] = Batch::splat(self.priors.intercept_variance);
        self.seat_anchor(Gauge::constant(anchor.1));
    }

    /// Takes in a sparse column, which has the value `x` in the row in hand.
    pub fn admit(&mut self, column: usize, Belief { mean, variance, scale }: Belief, x: f64) {
        self.push(
            column,
            Gauge { scale, present: scale.count, ..Gauge::default() },
            mean,
            variance,
        );
        self.gauges.values()[self.columns.len() - 1] = x;
    }

    /// Gives up the members that have been in fewer than this many rows.
    pub fn dismiss_rarer_than(&mut self, rows: f64) -> Vec<(usize, Belief)> {
        let stays = |&place: &usize| self.gauges.get(place).present >= rows;
        let (kept, gone): (Vec<_>, Vec<_>) = (0..self.columns.len()).partition(stays);
        let release = |place| {
            if self.anchored {
                self.uncentre(place);
            }
            let Gauge { scale, present, .. } = self.gauges.get(place);
            let scale = Scale { squares: present, count: present, ..scale };
            let variance = self.covariance.variances()[place].map(f64::abs);
            (self.columns[place], Belief { mean: self.means[place], variance, scale })
        };
        let beliefs = gone.into_iter().map(release).collect();
        self.columns = kept.iter().map(|&place| self.columns[place]).collect();
        self.gauges = Gauges::new(kept.iter().map(|&place| self.gauges.get(place)));
        self.means = kept.iter().map(|&place| self.means[place]).collect();
        self.covariance = self.covariance.among(&kept);
        beliefs
    }

    /// Drops a member in constant time, and returns the column that takes over its slot.
    /// Rows that lack it keep their margins, unless it was the anchor.
    pub fn forget(&mut self, slot: u32) -> Option<usize> {
        let (place, last) = (slot as usize - Gauges::FIRST_SLOT, self.columns.len() - 1);
        match place {
            _ if !self.anchored => {}
            0 => self.end_centring(),
            _ => self.uncentre(place),
        }
        self.gauges.set(place, self.gauges.get(last));
        self.gauges.set(last, Gauge::default());
        self.columns.swap_remove(place);
        self.means.swap_remove(place);
        self.covariance.swap_remove(place);
        self.columns.get(place).copied()
    }

    /// Whether the row in hand shows that the anchor is not constant after all.
    #[inline(always)]
    pub fn has_lost_anchor(&self) -> bool {
        self.anchored && !self.gauges.is_first_unchanged()
    }

    /// Hands the intercept to another member that is still constant in the row in hand, if any.
    pub fn replace_anchor(&mut self) {
        let is_constant = |&place: &usize| {
            let Gauge { scale, recent, .. } = self.gauges.get(place);
            !scale.is_known() && recent != 0.0 && self.gauges.values()[place] == recent
        };
        let heirs = (1..self.columns.len()).filter(is_constant);
        if let Some(heir) = heirs.max_by_key(|&place| rank(self.columns[place])) {
            let Gauge { recent, present, .. } = self.gauges.get(0);
            self.seat_anchor(self.gauges.get(heir));
            self.gauges.set(heir, Gauge { present, ..Gauge::constant(recent) });
            self.columns.swap(0, heir);
            self.gauges.values().swap(0, heir);
        } else {
            self.end_centring();
        }
    }

    /// The intercept becomes the anchor's ordinary weight.
    fn end_centring(&mut self) {
        (1..self.columns.len()).for_each(|place| self.uncentre(place));
        self.anchored = false;
        let (prior, variance) = (self.priors.variance, self.covariance.variances()[0]);
        self.shrink(0, prior / (prior + variance));
    }

    /// Gives the first place to a constant column. Its value is its unit, so that its z is 1.
    fn seat_anchor(&mut self, constant: Gauge) {
        let mut scale = Scale::new(constant.recent, 0.0);
        scale.per_unit *= constant.recent.signum();
        self.gauges.set(0, Gauge { scale, centre: 0.0, ..constant });
        self.anchored = true;
    }

    fn uncentre(&mut self, place: usize) {
        let Gauge { scale, centre, .. } = self.gauges.get(place);
        if !scale.is_known() && centre != 0.0 {
            self.start(place, Scale::new(centre, 0.0));
        }
        self.recentre(place, 0.0);
    }

    fn push(&mut self, column: usize, gauge: Gauge, mean: Batch, variance: Batch) {
        self.gauges.set(self.columns.len(), gauge);
        self.columns.push(column);
        self.means.push(mean);
        self.covariance.push(variance);
    }
}

/// A constant column's claim to be the anchor. An added intercept is the first or the last column.
fn rank(column: usize) -> usize {
    column.wrapping_sub(1)
}
