//! The filters' beliefs about the weights, and how a row changes them.
//!
//! A filter's model is Σ `mean`·z, where z = (x − centre) / unit. A *sparse* column has the centre
//! 0, and costs nothing in the rows that lack it. A *common* column is centred, and the first few
//! are linked by covariances. Centring takes an intercept, so the first common column is the
//! *anchor*, which has had one value in every row, for as long as there is such a column.

mod groups;
mod stored;
mod units;

use super::evidence::{Evidence, Forecast};
use super::links::Links;
use super::priors::Priors;
use super::scale::Scale;
use crate::data::Row;
use crate::model::kernel::{Batch, Lanes};

/// The belief about one weight.
#[derive(Clone, Copy, Debug)]
struct Belief {
    mean: Batch,
    variance: Batch,
}

impl Belief {
    const NONE: Self = Self { mean: Batch([0.0; 8]), variance: Batch([0.0; 8]) };

    /// `reach` is the weight's covariance with the margin that the evidence is about.
    #[inline(always)]
    fn absorb(&mut self, Evidence { pull, firmness }: Evidence, reach: Batch) {
        self.mean = self.mean + pull * reach;
        self.variance = self.variance - firmness * reach * reach;
    }
}

#[derive(Clone, Copy, Debug, Default)]
struct Column {
    scale: Scale,
    /// One more than its place among the common columns, or 0 if it is sparse.
    slot: usize,
}

#[derive(Clone, Copy, Debug, Default)]
struct Common {
    column: usize,
    centre: f64,
    /// The running mean of z, by which the centre is out of date.
    lag: f64,
    /// Its value in the row before.
    last: f64,
    /// The rows that have had it.
    present: f64,
}

/// The row in hand. It means nothing between rows.
#[derive(Clone, Debug, Default)]
struct Scratch {
    /// x by slot. Sparse columns all write to slot 0, which spares a branch.
    values: Vec<f64>,
    /// z and Pz by place.
    z: Vec<f64>,
    reach: Vec<Batch>,
    /// The sparse entries as (column, z), of which the first `sparse_count` are in use.
    sparse: Vec<(usize, f64)>,
    sparse_count: usize,
}

#[derive(Clone, Debug)]
pub struct Filters {
    priors: &'static Priors,
    beliefs: Vec<Belief>,
    columns: Vec<Column>,
    common: Vec<Common>,
    links: Links,
    anchored: bool,
    /// Whether there have been more columns than can be linked. Until then all are common.
    wide: bool,
    row: Scratch,
}

impl Filters {
    pub fn new(priors: &'static Priors) -> Self {
        Self {
            priors,
            beliefs: Vec::new(),
            columns: Vec::new(),
            common: Vec::new(),
            links: Links::default(),
            anchored: false,
            wide: false,
            row: Scratch { values: vec![0.0], ..Scratch::default() },
        }
    }

    #[inline(always)]
    pub fn grow(&mut self, features: usize) {
        if features > self.columns.len() {
            self.beliefs.resize(features, Belief::NONE);
            self.columns.resize(features, Column::default());
        }
    }

    /// Each filter's weight for a column as it is given.
    pub fn weight(&self, column: usize) -> Batch {
        let Some(belief) = self.beliefs.get(column) else { return Batch::splat(0.0) };
        let mean = if self.anchor() == Some(column) { self.intercept() } else { belief.mean };
        mean * self.columns[column].scale.per_unit
    }

    /// Each filter's xᵀw.
    #[inline(always)]
    pub fn margin(&self, row: Row) -> Batch {
        let (anchor, mut margin, mut one) = (self.anchor(), Batch::splat(0.0), 0.0);
        for (column, x) in row.entries() {
            let Some(known) = self.columns.get(column) else { continue };
            let z = x * known.scale.per_unit;
            if anchor == Some(column) {
                one = z;
            } else {
                margin = margin + self.beliefs[column].mean * z;
            }
        }
        if one == 0.0 { margin } else { margin + self.intercept() * one }
    }

    #[inline(always)]
    fn anchor(&self) -> Option<usize> {
        self.anchored.then(|| self.common[0].column)
    }

    /// The margin of a row that has only the anchor.
    #[inline(always)]
    fn intercept(&self) -> Batch {
        let mut intercept = self.beliefs[self.common[0].column].mean;
        for &Common { column, centre, .. } in &self.common[1..] {
            let z = centre * self.columns[column].scale.per_unit;
            intercept = intercept - self.beliefs[column].mean * z;
        }
        intercept
    }

    /// Takes a row in hand, and lets the weights take one step of their walk.
    #[inline(always)]
    pub fn forecast(&mut self, row: Row) -> Forecast {
        self.sort_entries(row);
        if self.anchored && self.row.values[1] != self.common[0].last {
            self.replace_anchor();
        }
        let Forecast { mut margin, mut doubt } = self.forecast_common();
        let walk = self.priors.sparse_walk;
        for &(column, z) in &self.row.sparse[..self.row.sparse_count] {
            let belief = &mut self.beliefs[column];
            belief.variance = belief.variance + walk;
            margin = margin + belief.mean * z;
            doubt = doubt + belief.variance * (z * z);
        }
        Forecast { margin, doubt }
    }

    #[inline(always)]
    fn sort_entries(&mut self, row: Row) {
        if self.row.sparse.len() < row.columns().len() {
            self.row.sparse.resize(row.columns().len(), (0, 0.0));
        }
        self.row.values.fill(0.0);
        let mut count = 0;
        for (column, x) in row.entries() {
            if x == 0.0 {
                continue;
            }
            if !self.columns[column].scale.is_known() {
                self.meet(column, x);
            }
            let Column { scale, slot } = self.columns[column];
            self.row.values[slot] = x;
            self.row.sparse[count] = (column, x * scale.per_unit);
            count += usize::from(slot == 0);
        }
        self.row.sparse_count = count;
    }

    #[inline(always)]
    fn forecast_common(&mut self) -> Forecast {
        let (mut margin, mut doubt) = (Batch::splat(0.0), Batch::splat(0.0));
        for place in 0..self.common.len() {
            let (Common { column, centre, .. }, x) =
                (self.common[place], self.row.values[place + 1]);
            if !self.columns[column].scale.is_known() {
                if x == centre {
                    (self.row.z[place], self.row.reach[place]) = (0.0, Batch::splat(0.0));
                    continue;
                }
                self.wake(column, x - centre);
            }
            let (z, walk) = if place == 0 && self.anchored {
                (1.0, &self.priors.intercept_walk)
            } else {
                ((x - centre) * self.columns[column].scale.per_unit, &self.priors.common_walk)
            };
            let belief = &mut self.beliefs[column];
            belief.variance = belief.variance + *walk;
            margin = margin + belief.mean * z;
            (self.row.z[place], self.row.reach[place]) = (z, belief.variance * z);
        }
        self.links.multiply(&self.row.z, &mut self.row.reach);
        for (&reach, &z) in self.row.reach.iter().zip(&self.row.z) {
            doubt = doubt + reach * z;
        }
        if !Batch::splat(0.0).all_within(doubt) {
            doubt = self.unlink();
        }
        Forecast { margin, doubt }
    }

    /// Drops the covariances, once rounding has made them impossible. Returns the new doubt.
    #[cold]
    fn unlink(&mut self) -> Batch {
        self.links.clear();
        let mut doubt = Batch::splat(0.0);
        for ((common, &z), reach) in self.common.iter().zip(&self.row.z).zip(&mut self.row.reach) {
            let variance = &mut self.beliefs[common.column].variance;
            *variance = variance.map(f64::abs);
            *reach = *variance * z;
            doubt = doubt + *reach * z;
        }
        doubt
    }

    /// Learns from the row in hand.
    #[inline(always)]
    pub fn absorb(&mut self, evidence: Evidence) {
        for (common, &reach) in self.common.iter().zip(&self.row.reach) {
            self.beliefs[common.column].absorb(evidence, reach);
        }
        self.links.subtract(evidence.firmness, &self.row.reach);
        for &(column, z) in &self.row.sparse[..self.row.sparse_count] {
            let belief = &mut self.beliefs[column];
            belief.absorb(evidence, belief.variance * z);
        }
    }
}
