//! STRSAGA: SAGA on a sample T that admits a waiting point every second iteration.

use super::{Ability, Algorithm, Iterate, Kind, Sample, Setting, Setup, State};
use crate::data::{Row, RowsView, make_room};
use crate::model::Model;
use crate::model::kernel::{Lanes, Prefetched, vectorized};
use crate::random::Draws;

pub fn kind() -> Kind {
    Kind::new("strsaga", Strsaga::new)
        .titled("STRSAGA")
        .about("SAGA on a sample that admits a waiting point every second iteration.")
        .setting(sampling())
        .able_to(&[Ability::GrowSample, Ability::KeepWindow, Ability::Train])
        .factorizing(Strsaga::new)
        .quick_at_the_usual_rank(Strsaga::new)
        .abreast(Strsaga::new)
}

pub fn sampling() -> Setting {
    Setting::word("sampling", &["uniform", "alternating"])
        .about("Whether an iteration that admits a point draws as usual, or steps on that point.")
}

/// Points are admitted oldest first, so T is a prefix of the rows and the buffer B is the rest.
#[derive(Clone, Debug)]
pub struct Strsaga<M: Model> {
    /// w, and the sum of the stored gradients, each times its row's weight.
    iterate: Iterate<M>,
    /// The stored gradient α of each point of T, after `retired` numbers that are done with.
    stored: Vec<M::Number>,
    retired: usize,
    alternates: bool,
    draws: Draws,
    sample: Sample,
    /// j, which counts on across ticks.
    iterations: u64,
    gradients: u64,
}

impl<M: Model> Strsaga<M> {
    pub fn new(setup @ Setup { model, step_size, draws, .. }: Setup<M>) -> Self {
        let alternates = setup.word("sampling") == "alternating";
        let (iterate, stored) = (Iterate::new(model, step_size), Vec::new());
        let (retired, sample, iterations, gradients) = (0, Sample::default(), 0, 0);
        Self { iterate, stored, retired, alternates, draws, sample, iterations, gradients }
    }

    /// Becomes a copy of `other`, in the memory that it has.
    pub(super) fn copy_from(&mut self, other: &Self) {
        let mut stored = std::mem::take(&mut self.stored);
        stored.clear();
        make_room(&mut stored, other.stored.len())
            .expect("there is memory for the stored gradients");
        stored.extend_from_slice(&other.stored);
        *self = Self { iterate: other.iterate.clone(), stored, ..*other };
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
        let Self { alternates, draws, iterations, .. } = *self;
        let mut sample_size = self.sample.size();
        (iterations + 1..iterations + 1 + budget).filter_map(move |j| {
            let admits = j % 2 == 0 && sample_size < arrived;
            sample_size += usize::from(admits);
            match sample_size {
                0 => None,
                _ if alternates && admits => Some((sample_size - 1, sample_size)),
                _ => Some((draws.below(sample_size, j), sample_size)),
            }
        })
    }
}

impl<M: Model> Algorithm for Strsaga<M> {
    fn advance(&mut self, arrived: RowsView, budget: u64) {
        let width = self.iterate.model.zero_gradient().as_ref().len();
        let most_admitted = arrived.len().min(self.sample.size() + budget.div_ceil(2) as usize);
        self.iterate.grow(arrived.features());
        let more = (self.retired + most_admitted * width).saturating_sub(self.stored.len());
        make_room(&mut self.stored, more).expect("there is memory for the stored gradients");
        self.stored.resize(self.retired + most_admitted * width, Lanes::splat(0.0));
        vectorized!(|| {
            let mut gradient = self.iterate.model.zero_gradient();
            let width = gradient.as_ref().len();
            let schedule = self.schedule(arrived.len(), budget);
            let stored = &mut self.stored[self.retired..];
            for (point, row, sample_size) in
                Prefetched::with_table(arrived, schedule, stored, width)
                    .with_weights(self.iterate.cells())
            {
                if sample_size > self.sample.size() {
                    self.sample.admit(arrived.row(sample_size - 1).weight());
                }
                // w ← w − η(g − α + mean of α over T + μw), and α ← g.
                self.iterate.gradient(row, &mut gradient);
                let stored = &mut stored[point * width..][..width];
                for (new, old) in gradient.as_mut().iter_mut().zip(stored) {
                    *new = *new - std::mem::replace(old, *new);
                }
                let (emphasis, pull) =
                    (self.sample.emphasis(row), 1.0 / self.sample.total_weight());
                self.iterate.step_with_sum(row, &gradient, emphasis, pull, row.weight());
                self.gradients += 1;
            }
        });
        self.iterations += budget;
    }

    fn write_weights(&self, weights: &mut [f64]) {
        self.iterate.write_weights(weights);
    }

    fn sample_size(&self) -> usize {
        self.sample.size()
    }

    fn gradients(&self) -> u64 {
        self.gradients
    }

    /// Their stored gradients leave with them.
    fn retire(&mut self, oldest: RowsView) {
        let mut gradient = self.iterate.model.zero_gradient();
        let width = gradient.as_ref().len();
        for (row, stored) in oldest.iter().zip(self.stored[self.retired..].chunks(width)) {
            gradient.as_mut().copy_from_slice(stored);
            self.iterate.accumulate(row, &gradient, -row.weight());
            self.sample.retire(row);
        }
        self.retired += oldest.len() * width;
        if self.retired > self.sample.size() * width {
            self.stored.drain(..std::mem::take(&mut self.retired));
        }
    }

    fn forget(&mut self, column: usize) {
        self.iterate.forget(column);
    }

    fn predict(&self, row: Row) -> f64 {
        row.entries().fold(0.0, |sum, (column, value)| sum + self.iterate.weight(column) * value)
    }

    fn save(&self, state: &mut State) {
        self.iterate.save(state);
        self.sample.save(state);
        state.put("stored", self.stored[self.retired..].iter().map(|it| it.last()));
        state.put(
            "counts",
            [self.sample.size() as f64, self.iterations as f64, self.gradients as f64],
        );
    }

    fn restore(&mut self, state: &State) -> Option<()> {
        let [size, iterations, gradients] = state.numbers("counts")?.map(|count| count as u64);
        self.sample = Sample::restore(size as usize, state);
        (self.iterations, self.gradients) = (iterations, gradients);
        self.stored = state.list("stored")?.iter().copied().map(Lanes::splat).collect();
        self.iterate.restore(state)
    }
}
