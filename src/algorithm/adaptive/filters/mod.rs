//! The filters' beliefs about the weights, and how a row changes them.
//!
//! A filter's model is Σ mean·z, where z = (x − centre) / unit. A *sparse* column has the centre 0,
//! and costs nothing in the rows that lack it. A *common* column is centred, and has a place in
//! the covariance matrix. Centring takes an intercept, so the first common column is the *anchor*,
//! which has had one value in every row, for as long as there is such a column.

mod groups;
mod stored;
mod units;

use super::column::Column;
use super::covariance::Covariance;
use super::evidence::{Evidence, Forecast};
use super::priors::Priors;
use super::scale::Scale;
use crate::data::Row;
use crate::model::kernel::{Batch, Lanes};

#[derive(Clone, Copy, Debug, Default)]
struct Common {
    column: usize,
    centre: f64,
    /// The running mean of z, by which the centre is out of date.
    lag: f64,
    /// A recent value, against which changes show.
    recent: f64,
    /// The rows that have had it.
    present: f64,
}

/// The row in hand. It means nothing between rows.
#[derive(Clone, Debug, Default)]
struct Scratch {
    /// x by slot. Sparse columns all write to slot 0, which spares a branch.
    values: Vec<f64>,
    /// z, and the covariance matrix times z, by place.
    z: Vec<f64>,
    reach: Vec<Batch>,
    /// The sparse entries as (column, x), of which the first `sparse_count` are in use.
    sparse: Vec<(usize, f64)>,
    sparse_count: usize,
}

#[derive(Clone, Debug)]
pub struct Filters {
    priors: &'static Priors,
    columns: Vec<Column>,
    common: Vec<Common>,
    covariance: Covariance,
    anchored: bool,
    /// Whether there have been more columns than can be linked. Until then all are common.
    wide: bool,
    row: Scratch,
}

impl Filters {
    pub fn new(priors: &'static Priors) -> Self {
        Self {
            priors,
            columns: Vec::new(),
            common: Vec::new(),
            covariance: Covariance::default(),
            anchored: false,
            wide: false,
            row: Scratch { values: vec![0.0], ..Scratch::default() },
        }
    }

    #[inline(always)]
    pub fn grow(&mut self, features: usize) {
        if features > self.columns.len() {
            self.columns.resize(features, Column::UNSEEN);
        }
    }

    /// Each filter's weight for a column as it is given.
    pub fn weight(&self, column: usize) -> Batch {
        let Column { mean, scale, .. } = *self.columns.get(column).unwrap_or(&Column::UNSEEN);
        (if self.is_anchor(column) { mean - self.centring() } else { mean }) * scale.per_unit
    }

    /// Each filter's xᵀw.
    #[inline(always)]
    pub fn margin(&self, row: Row) -> Batch {
        let (mut margin, mut first) = (Batch::splat(0.0), 0.0);
        for (column, x) in row.entries() {
            let Some(column) = self.columns.get(column) else { continue };
            let z = x * column.scale.per_unit;
            margin = margin + column.mean * z;
            if column.slot == 1 {
                first = z;
            }
        }
        if self.anchored { margin - self.centring() * first } else { margin }
    }

    fn is_anchor(&self, column: usize) -> bool {
        self.anchored && self.common[0].column == column
    }

    /// What the centres take off a margin. The anchor's weight carries it.
    #[inline(always)]
    fn centring(&self) -> Batch {
        let mut sum = Batch::splat(0.0);
        for common in &self.common {
            let column = &self.columns[common.column];
            sum = sum + column.mean * (common.centre * column.scale.per_unit);
        }
        sum
    }

    /// Takes a row in hand, and lets its weights take one step of their walk.
    #[inline(always)]
    pub fn forecast(&mut self, row: Row) -> Forecast {
        self.sort_entries(row);
        if !self.wide && self.row.sparse_count > 0 {
            self.enlist_newcomers();
        }
        if self.anchored && self.row.values[1] != self.common[0].recent {
            self.replace_anchor();
        }
        let Forecast { mut margin, mut doubt } = self.forecast_common();
        let (columns, &Priors { variance, walk, .. }) = (&mut self.columns[..], self.priors);
        for &(column, x) in &self.row.sparse[..self.row.sparse_count] {
            let column = &mut columns[column];
            if !column.scale.is_known() {
                column.scale = Scale::with_unit(x);
                column.set_variance(variance);
            }
            let z = x * column.scale.per_unit;
            margin = margin + column.mean * z;
            doubt = doubt + (column.variance() + walk) * (z * z);
        }
        Forecast { margin, doubt }
    }

    #[inline(always)]
    fn sort_entries(&mut self, row: Row) {
        if self.row.sparse.len() < row.columns().len() {
            self.row.sparse.resize(row.columns().len(), (0, 0.0));
        }
        let (values, sparse) = (&mut self.row.values[..], &mut self.row.sparse[..]);
        let (columns, mut count) = (&self.columns[..], 0);
        values.fill(0.0);
        for (column, x) in row.entries() {
            let slot = columns[column].slot;
            (values[slot], sparse[count]) = (x, (column, x));
            count += usize::from((slot == 0) & (x != 0.0));
        }
        self.row.sparse_count = count;
    }

    #[inline(always)]
    fn forecast_common(&mut self) -> Forecast {
        let margin = loop {
            match self.standardize() {
                Some(margin) => break margin,
                None => self.wake(),
            }
        };
        let &Priors { walk, intercept_walk, .. } = self.priors;
        let mut step = if self.anchored { intercept_walk } else { walk };
        for variance in self.covariance.variances() {
            *variance = *variance + step;
            step = walk;
        }
        let mut doubt = self.covariance.multiply(&self.row.z, &mut self.row.reach);
        // Only rounding can make a doubt negative.
        if !Batch::splat(0.0).all_within(doubt) {
            self.covariance.unlink();
            doubt = self.covariance.multiply(&self.row.z, &mut self.row.reach);
        }
        Forecast { margin, doubt }
    }

    /// Finds the common columns' z and their part of the margin, unless one needs its first unit.
    #[inline(always)]
    fn standardize(&mut self) -> Option<Batch> {
        let (columns, mut margin, mut ready) = (&self.columns[..], Batch::splat(0.0), true);
        let mut places = self.common.iter().zip(&self.row.values[1..]).zip(&mut self.row.z);
        if self.anchored {
            let ((anchor, _), z) = places.next().expect("the anchor is common");
            (*z, margin) = (1.0, columns[anchor.column].mean);
        }
        for ((common, &x), z) in places {
            let column = &columns[common.column];
            ready &= column.scale.is_known() || x == common.centre;
            *z = (x - common.centre) * column.scale.per_unit;
            margin = margin + column.mean * *z;
        }
        ready.then_some(margin)
    }

    /// Learns from the row in hand.
    #[inline(always)]
    pub fn absorb(&mut self, Evidence { pull, firmness }: Evidence) {
        let (columns, walk) = (&mut self.columns[..], self.priors.walk);
        for (common, &reach) in self.common.iter().zip(&self.row.reach) {
            let mean = &mut columns[common.column].mean;
            *mean = *mean + pull * reach;
        }
        self.covariance.subtract(firmness, &self.row.reach);
        for &(column, x) in &self.row.sparse[..self.row.sparse_count] {
            let column = &mut columns[column];
            let variance = column.variance() + walk;
            let reach = variance * (x * column.scale.per_unit);
            column.mean = column.mean + pull * reach;
            column.set_variance(variance - firmness * reach * reach);
        }
    }
}
