//! The common columns, which most rows have: they are centred, and their weights are linked.
//!
//! Centring takes an intercept. So the first member is the *anchor*, a column that has had one
//! value in every row, for as long as there is such a column. Without one the centres stay at 0.

mod covariance;
mod gauges;
mod members;
mod units;

use self::covariance::Covariance;
pub use self::covariance::MOST_LINKED;
use self::gauges::{Gauge, Gauges};
use super::evidence::{Evidence, Forecast};
use super::priors::Priors;
use crate::algorithm::State;
use crate::model::kernel::{Batch, Lanes};

/// Each member has one place in every list.
#[derive(Clone, Debug)]
pub struct Common {
    priors: &'static Priors,
    columns: Vec<usize>,
    gauges: Gauges,
    /// The mean of each weight, for one unit.
    means: Vec<Batch>,
    covariance: Covariance,
    anchored: bool,
    /// For the linked places: the covariance matrix times the z of the row in hand.
    reach: [Batch; MOST_LINKED],
}

impl Common {
    pub fn new(priors: &'static Priors) -> Self {
        Self {
            priors,
            columns: Vec::new(),
            gauges: Gauges::new([]),
            means: Vec::new(),
            covariance: Covariance::default(),
            anchored: false,
            reach: [Batch::splat(0.0); MOST_LINKED],
        }
    }

    /// Each member's column, and its slot, which is never 0.
    pub fn slots(&self) -> impl ExactSizeIterator<Item = (usize, u32)> {
        let slot = |place| (place + Gauges::FIRST_SLOT) as u32;
        self.columns.iter().enumerate().map(move |(place, &column)| (column, slot(place)))
    }

    /// Each filter's weight for a member as it is given. The anchor's carries the centres.
    #[inline(always)]
    pub fn weight(&self, slot: u32) -> Batch {
        let place = slot as usize - Gauges::FIRST_SLOT;
        let mut mean = self.means[place];
        if place == 0 && self.anchored {
            for (other, &other_mean) in self.means.iter().enumerate() {
                mean = mean - other_mean * self.gauges.conversion(other).1;
            }
        }
        mean * self.gauges.conversion(place).0
    }

    /// Room for a new row's x, by slot. Slot 0 takes what is of no interest.
    #[inline(always)]
    pub fn blank_row(&mut self) -> &mut [f64] {
        self.gauges.blank_row()
    }

    /// The members' part of the forecast for the row in hand, after one step of their walk.
    #[inline(always)]
    pub fn forecast(&mut self) -> Forecast {
        while !self.gauges.standardize(self.anchored) {
            self.wake();
        }
        let &Priors { walk, intercept_walk, .. } = self.priors;
        let forecast = self.project(if self.anchored { intercept_walk } else { walk }, walk);
        // Only rounding can make a doubt negative.
        if Batch::splat(0.0).all_within(forecast.doubt) {
            forecast
        } else {
            self.project_unlinked()
        }
    }

    /// The forecast, once the first variance has grown by `step` and each other one by `walk`.
    #[inline(always)]
    fn project(&mut self, mut step: Batch, walk: Batch) -> Forecast {
        let (z, linked, mut margin) =
            (self.gauges.z(), self.covariance.linked(), Batch::splat(0.0));
        for ((variance, &mean), &z) in
            self.covariance.variances()[..linked].iter_mut().zip(&self.means).zip(z)
        {
            margin = margin + mean * z;
            *variance = *variance + step;
            step = walk;
        }
        let mut doubt = self.covariance.multiply(z, &mut self.reach[..linked]);
        // Wide data does not fit the fastest cache, so the other places take a single pass.
        let variances = &mut self.covariance.variances()[linked..];
        for ((variance, &mean), &z) in
            variances.iter_mut().zip(&self.means[linked..]).zip(&z[linked..])
        {
            *variance = *variance + walk;
            (margin, doubt) = (margin + mean * z, doubt + *variance * z * z);
        }
        Forecast { margin, doubt }
    }

    #[cold]
    #[inline(never)]
    fn project_unlinked(&mut self) -> Forecast {
        self.covariance.unlink();
        self.project(Batch::splat(0.0), Batch::splat(0.0))
    }

    /// Learns from the row in hand.
    #[inline(always)]
    pub fn absorb(&mut self, Evidence { pull, firmness }: Evidence) {
        let linked = self.covariance.linked();
        let (means, other_means) = self.means.split_at_mut(linked);
        for (mean, &reach) in means.iter_mut().zip(&self.reach) {
            *mean = *mean + pull * reach;
        }
        self.covariance.subtract(firmness, &self.reach[..linked]);
        let (variances, z) =
            (&mut self.covariance.variances()[linked..], &self.gauges.z()[linked..]);
        for ((variance, mean), &z) in variances.iter_mut().zip(other_means).zip(z) {
            let reach = *variance * z;
            (*mean, *variance) = (*mean + pull * reach, *variance - firmness * reach * reach);
        }
    }

    pub fn save(&self, state: &mut State) {
        let places = 0..self.columns.len();
        state.put("common", self.columns.iter().map(|&column| column as f64));
        state.put("gauges", places.flat_map(|place| self.gauges.get(place).parts()));
        let [variances, links] = self.covariance.parts();
        for (name, part) in [("means", &self.means[..]), ("variances", variances), ("links", links)]
        {
            state.put(name, part.iter().flat_map(|batch| batch.0));
        }
        state.put("anchored", [self.anchored.into()]);
    }

    pub fn restore(&mut self, state: &State) -> Option<()> {
        let batches = |name| Some(state.groups(name)?.iter().copied().map(Batch).collect());
        let gauges = state.groups("gauges")?;
        self.columns = state.list("common")?.iter().map(|&column| column as usize).collect();
        self.gauges = Gauges::new(gauges.iter().copied().map(Gauge::from_parts));
        self.means = batches("means")?;
        self.covariance = Covariance::from_parts(batches("variances")?, batches("links")?)?;
        self.anchored = state.numbers("anchored")? != [0.0];
        let lengths = [gauges.len(), self.means.len(), self.covariance.variances().len()];
        let places = self.columns.len();
        (lengths == [places; 3] && places >= usize::from(self.anchored)).then_some(())
    }
}
