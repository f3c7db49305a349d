//! STRSAGA: SAGA on a sample T that admits a waiting point every second iteration.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Algorithm;
use super::iterate::Iterate;
use crate::data::{Row, RowsView};
use crate::model::kernel::{Prefetched, vectorized};
use crate::model::{Linear, Model};
use crate::random::Draws;

/// Which point an iteration steps on when it admits one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Sampling {
    /// A uniform draw from the sample, like every other iteration.
    #[default]
    Uniform,
    /// The point just admitted.
    Alternating,
}

/// Points are admitted oldest first, so T is a prefix of the rows and the buffer B is the rest.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Strsaga<M> {
    /// w, and the sum of the stored gradients.
    iterate: Iterate<M>,
    /// The stored gradient α of each point of T, after `retired` numbers that are done with.
    stored: Vec<f64>,
    retired: usize,
    sampling: Sampling,
    draws: Draws,
    /// |T|.
    sample_size: usize,
    /// j, which counts on across ticks.
    iterations: u64,
    gradients: u64,
}

impl<M: Model> Strsaga<M> {
    /// The algorithm before any point has arrived.
    pub fn new(model: M, step_size: f64, sampling: Sampling, draws: Draws) -> Self {
        let (iterate, stored) = (Iterate::new(model, step_size), Vec::new());
        let (retired, sample_size, iterations, gradients) = (0, 0, 0, 0);
        Self { iterate, stored, retired, sampling, draws, sample_size, iterations, gradients }
    }

    /// The iterations so far, idle ones included.
    pub(super) fn iterations(&self) -> u64 {
        self.iterations
    }

    /// The poster's loop, less the step: for each iteration that has a point, the point and |T|.
    #[inline(always)]
    fn schedule(
        &self,
        arrived: usize,
        budget: u64,
    ) -> impl Iterator<Item = (usize, usize)> + use<M> {
        let Self { sampling, draws, mut sample_size, iterations, .. } = *self;
        (iterations + 1..iterations + 1 + budget).filter_map(move |j| {
            let admits = j % 2 == 0 && sample_size < arrived;
            sample_size += usize::from(admits);
            match sampling {
                _ if sample_size == 0 => None,
                Sampling::Alternating if admits => Some((sample_size - 1, sample_size)),
                _ => Some((draws.below(sample_size, j), sample_size)),
            }
        })
    }
}

impl Strsaga<Linear> {
    pub(crate) fn predict(&self, row: Row) -> f64 {
        self.iterate.predict(row)
    }

    /// Takes the oldest points out of T, with their stored gradients. The rows of later calls
    /// begin after them.
    pub(crate) fn retire(&mut self, oldest: RowsView) {
        for (row, &stored) in oldest.iter().zip(&self.stored[self.retired..]) {
            self.iterate.accumulate(row, &[-stored]);
        }
        self.sample_size -= oldest.len();
        self.retired += oldest.len();
        if self.retired > self.sample_size {
            self.stored.drain(..std::mem::take(&mut self.retired));
        }
    }

    /// Clears a column that no row has any more.
    pub(crate) fn forget(&mut self, column: usize) {
        self.iterate.forget(column);
    }
}

impl<M: Model> Algorithm for Strsaga<M> {
    fn advance(&mut self, arrived: RowsView, budget: u64) {
        let mut gradient = self.iterate.model.zero_gradient();
        let most_admitted = arrived.len().min(self.sample_size + budget.div_ceil(2) as usize);
        self.iterate.grow(arrived.features());
        self.stored.resize(self.retired + most_admitted * gradient.as_ref().len(), 0.0);
        vectorized(
            #[inline(always)]
            || {
                let width = gradient.as_ref().len();
                let schedule = self.schedule(arrived.len(), budget);
                let stored = &mut self.stored[self.retired..];
                for (point, row, sample_size) in
                    Prefetched::with_table(arrived, schedule, stored, width)
                        .with_weights(self.iterate.cells())
                {
                    // w ← w − η(g − α + mean of α over T + μw), and α ← g.
                    self.iterate.gradient(row, &mut gradient);
                    let stored = &mut stored[point * width..][..width];
                    for (new, old) in gradient.as_mut().iter_mut().zip(stored) {
                        *new -= std::mem::replace(old, *new);
                    }
                    self.iterate.step(row, &gradient, 1.0 / sample_size as f64, 1.0);
                    self.sample_size = sample_size;
                    self.gradients += 1;
                }
            },
        );
        self.iterations += budget;
    }

    fn write_weights(&self, weights: &mut [f64]) {
        self.iterate.write_weights(weights);
    }

    fn sample_size(&self) -> usize {
        self.sample_size
    }

    fn gradients(&self) -> u64 {
        self.gradients
    }
}
