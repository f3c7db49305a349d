//! Which columns are common, and which is the anchor.

use super::units::Exchange;
use super::{Common, Filters};
use crate::algorithm::adaptive::column::Column;
use crate::algorithm::adaptive::covariance::MOST_LINKED;
use crate::algorithm::adaptive::scale::Scale;
use crate::data::Row;
use crate::model::kernel::{Batch, Lanes};

/// In wide data a column becomes common above the first share of the rows, and sparse below the
/// second.
const COMMON_ABOVE: f64 = 0.6;
const SPARSE_BELOW: f64 = 0.5;

impl Filters {
    /// Makes the first row's columns common, and expects a margin of `intercept` for it.
    #[cold]
    pub fn begin(&mut self, row: Row, intercept: f64) {
        let entries = row.entries().filter(|&(_, x)| x != 0.0);
        let Some(anchor) = entries.clone().max_by_key(|&(column, _)| rank(column)) else { return };
        for (column, x) in [anchor].into_iter().chain(entries.filter(|&entry| entry != anchor)) {
            self.enlist(Common { column, centre: x, recent: x, ..Common::default() });
        }
        self.seat_anchor(Batch::splat(intercept));
        self.covariance.variances()[0] = Batch::splat(self.priors.intercept_variance);
        self.wide = self.common.len() > MOST_LINKED;
    }

    /// Makes common the new columns of the row in hand, if all can be linked.
    #[cold]
    pub(super) fn enlist_newcomers(&mut self) {
        self.wide = self.common.len() + self.row.sparse_count > MOST_LINKED;
        if !self.wide {
            for entry in 0..std::mem::take(&mut self.row.sparse_count) {
                let (column, x) = self.row.sparse[entry];
                self.enlist(Common { column, ..Common::default() });
                self.row.values[self.common.len()] = x;
            }
        }
    }

    /// Moves columns between the groups, by their shares of the `rows` so far.
    #[cold]
    pub fn regroup(&mut self, rows: f64) {
        if !self.wide {
            return;
        }
        self.dismiss(|common| common.present < SPARSE_BELOW * rows);
        for column in 0..self.columns.len() {
            let Column { scale: Scale { count, .. }, slot, .. } = self.columns[column];
            if slot == 0 && count > COMMON_ABOVE * rows {
                self.enlist(Common { column, present: count, ..Common::default() });
            }
        }
    }

    /// Clears a column. Rows that lack it keep their margins, unless it was the only constant one.
    pub fn forget(&mut self, column: usize) {
        let Some(&Column { slot, .. }) = self.columns.get(column) else { return };
        if self.is_anchor(column) {
            for (value, common) in self.row.values[1..].iter_mut().zip(&self.common) {
                *value = common.recent;
            }
            self.replace_anchor();
        }
        if slot != 0 {
            self.dismiss(|common| common.column == column);
        }
        self.columns[column] = Column::UNSEEN;
    }

    /// Hands the intercept to another column that is still constant in the row in hand. If there
    /// is none, centring ends, and the intercept becomes the old anchor's ordinary weight.
    #[cold]
    pub(super) fn replace_anchor(&mut self) {
        let is_constant = |&place: &usize| {
            let Common { column, recent, .. } = self.common[place];
            !self.columns[column].scale.is_known()
                && recent != 0.0
                && self.row.values[place + 1] == recent
        };
        let heirs = (1..self.common.len()).filter(is_constant);
        if let Some(heir) = heirs.max_by_key(|&place| rank(self.common[place].column)) {
            let Common { column, recent, .. } = self.common[0];
            let intercept = self.columns[column].mean;
            self.common.swap(0, heir);
            self.common[heir].centre = recent;
            self.columns[column] = Column::UNSEEN;
            self.columns[column].slot = heir + 1;
            self.row.values.swap(1, heir + 1);
            self.seat_anchor(intercept);
        } else {
            (1..self.common.len()).for_each(|place| self.uncentre(place));
            self.anchored = false;
            let (precision, variance) =
                (Batch::splat(1.0) / self.priors.variance, self.covariance.variances()[0]);
            self.exchange(0, Exchange::adding(precision, variance));
        }
    }

    /// Makes the first common column the anchor. Its value is its unit, so that its z is 1.
    fn seat_anchor(&mut self, intercept: Batch) {
        let Common { column, recent, .. } = self.common[0];
        let column = &mut self.columns[column];
        (column.mean, column.slot, column.scale) = (intercept, 1, Scale::with_unit(recent));
        column.scale.per_unit *= recent.signum();
        (self.common[0].centre, self.anchored) = (0.0, true);
    }

    fn uncentre(&mut self, place: usize) {
        let Common { column, centre, .. } = self.common[place];
        if !self.columns[column].scale.is_known() && centre != 0.0 {
            self.start(place, Scale::with_unit(centre));
        }
        self.recentre(place, 0.0);
    }

    fn enlist(&mut self, common: Common) {
        self.common.push(common);
        self.covariance.push(self.columns[common.column].variance());
        self.columns[common.column].slot = self.common.len();
        self.fit_scratch();
    }

    /// Makes sparse the common columns that `leave`, other than the anchor.
    fn dismiss(&mut self, leave: impl Fn(&Common) -> bool) {
        let stays = |&place: &usize| (place == 0 && self.anchored) || !leave(&self.common[place]);
        let (kept, gone): (Vec<_>, Vec<_>) = (0..self.common.len()).partition(stays);
        for place in gone {
            if self.anchored {
                self.uncentre(place);
            }
            let Common { column, present, .. } = self.common[place];
            let column = &mut self.columns[column];
            (column.slot, column.scale.squares, column.scale.count) = (0, present, present);
            column.set_variance(self.covariance.variances()[place].map(f64::abs));
        }
        self.covariance = self.covariance.among(&kept);
        self.common = kept.into_iter().map(|place| self.common[place]).collect();
        for (place, common) in self.common.iter().enumerate() {
            self.columns[common.column].slot = place + 1;
        }
        self.fit_scratch();
    }

    pub(super) fn fit_scratch(&mut self) {
        self.row.values.resize(self.common.len() + 1, 0.0);
        self.row.z.resize(self.common.len(), 0.0);
        self.row.reach.resize(self.common.len(), Batch::splat(0.0));
    }
}

/// A constant column's claim to be the anchor. An added intercept is the first or the last column.
fn rank(column: usize) -> usize {
    column.wrapping_sub(1)
}
