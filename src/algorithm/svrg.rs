//! SVRG (Johnson and Zhang, 2013) on a sample that grows from stage to stage, and is replayed.

use std::collections::VecDeque;

use super::average::Average;
use super::{Ability, Algorithm, Iterate, Kind, Order, Sample, Setting, Setup};
use crate::data::{Row, RowsView};
use crate::model::Linear;
use crate::model::kernel::vectorized;

pub fn kind() -> Kind {
    let first_batch = Setting::whole("first_batch", 100, [1, 1_000_000_000]);
    let growth = Setting::number("batch_growth", 2.0, [1.0, 1000.0])
        .among(&[1.0, 1.1, 1.25, 1.5, 2.0, 3.0, 5.0, 10.0]);
    let passes = Setting::number("inner_passes", 1.0, [0.01, 100.0]);
    Kind::new("svrg", Svrg::new)
        .titled("SVRG")
        .about("SVRG in stages, each of which replays the sample and enlarges it.")
        .setting(first_batch.about("The points that any stage may admit.").tuned())
        .setting(growth.about("A stage may also enlarge the sample by this factor.").tuned())
        .setting(passes.about("A stage's steps for each point of the sample.").tuned())
        .setting(Setting::average())
        .able_to(&[Ability::GrowSample, Ability::KeepWindow])
}

/// w stands still while a stage takes the slopes at its anchor. They are stored, so that a step
/// costs one gradient computation and not two. Stages span ticks.
struct Svrg {
    /// w, and the sum of the stored gradients, each times its row's weight.
    iterate: Iterate<Linear>,
    stored: VecDeque<f64>,
    average: Option<Average>,
    sample: Sample,
    order: Order,
    first_batch: usize,
    batch_growth: f64,
    inner_passes: f64,
    phase: Phase,
    gradients: u64,
}

#[derive(Clone, Copy)]
enum Phase {
    /// The points before `next` have their slopes at the anchor. The sample may reach `limit`.
    Anchoring {
        next: usize,
        limit: usize,
    },
    Stepping {
        left: u64,
    },
}

impl Svrg {
    fn new(setup: Setup<Linear>) -> Self {
        let first_batch = setup.number("first_batch") as usize;
        Self {
            iterate: Iterate::new(setup.model, setup.step_size),
            stored: VecDeque::new(),
            average: Average::if_chosen(&setup),
            sample: Sample::default(),
            order: Order::shuffled(setup.draws),
            first_batch,
            batch_growth: setup.number("batch_growth"),
            inner_passes: setup.number("inner_passes"),
            phase: Phase::Anchoring { next: 0, limit: first_batch },
            gradients: 0,
        }
    }

    /// Spends some of the budget on the current phase, and returns how much.
    #[inline(always)]
    fn work(&mut self, arrived: RowsView, budget: u64) -> u64 {
        match self.phase {
            Phase::Anchoring { next, limit } => {
                let last = limit.min(arrived.len());
                let end = next + budget.min((last - next) as u64) as usize;
                for (point, row) in arrived.visit(next..end).with_weights(self.iterate.cells()) {
                    self.anchor(point, row);
                }
                self.order.admit(self.sample.size() - self.order.sample_size());
                let left = (self.inner_passes * end as f64).ceil() as u64;
                let anchoring = Phase::Anchoring { next: end, limit };
                self.phase = if end < last { anchoring } else { Phase::Stepping { left } };
                (end - next) as u64
            }
            Phase::Stepping { left } => {
                let (steps, size) = (left.min(budget), self.sample.size());
                self.step(arrived, steps);
                let grown = (self.batch_growth * size as f64).ceil() as usize;
                let next = Phase::Anchoring { next: 0, limit: grown.max(size + self.first_batch) };
                self.phase =
                    if steps < left { Phase::Stepping { left: left - steps } } else { next };
                steps
            }
        }
    }

    #[inline(always)]
    fn anchor(&mut self, point: usize, row: Row) {
        if point == self.sample.size() {
            self.sample.admit(row.weight());
            self.stored.push_back(0.0);
        }
        let mut slope = [0.0];
        self.iterate.gradient(row, &mut slope);
        let change = slope[0] - std::mem::replace(&mut self.stored[point], slope[0]);
        self.iterate.accumulate(row, &[change], row.weight());
    }

    /// w ← w − η(∇loss(w) − ∇loss(w̃) + the mean gradient at w̃ + μw).
    #[inline(always)]
    fn step(&mut self, arrived: RowsView, steps: u64) {
        let (mut slope, pull) = ([0.0], 1.0 / self.sample.total_weight());
        let (_, points) = self.order.tick(self.sample.size(), steps);
        for (point, row) in arrived.visit(points).with_weights(self.iterate.cells()) {
            if let Some(average) = &mut self.average {
                average.observe(row, |column| self.iterate.weight(column));
            }
            self.iterate.gradient(row, &mut slope);
            let change = [slope[0] - self.stored[point]];
            self.iterate.step_with_sum(row, &change, self.sample.emphasis(row), pull, 0.0);
        }
    }
}

impl Algorithm for Svrg {
    fn advance(&mut self, arrived: RowsView, budget: u64) {
        self.iterate.grow(arrived.features());
        self.average.iter_mut().for_each(|average| average.grow(arrived.features()));
        let mut left = if arrived.is_empty() { 0 } else { budget };
        self.gradients += left;
        vectorized!(|| {
            while left > 0 {
                left -= self.work(arrived, left);
            }
        });
    }

    fn write_weights(&self, weights: &mut [f64]) {
        self.iterate.write_weights(weights);
        if let Some(average) = &self.average {
            weights.iter_mut().enumerate().for_each(|(column, it)| *it = average.of(column, *it));
        }
    }

    fn sample_size(&self) -> usize {
        self.sample.size()
    }

    fn gradients(&self) -> u64 {
        self.gradients
    }

    fn retire(&mut self, oldest: RowsView) {
        for (row, stored) in oldest.iter().zip(self.stored.drain(..oldest.len())) {
            self.iterate.accumulate(row, &[stored], -row.weight());
            self.sample.retire(row);
        }
        self.order.retire(oldest.len());
        self.average.iter_mut().for_each(|it| it.shorten(self.sample.share_kept(oldest.len())));
        if let Phase::Anchoring { next, limit } = &mut self.phase {
            (*next, *limit) = (next.saturating_sub(oldest.len()), *limit - oldest.len());
        }
    }

    fn forget(&mut self, column: usize) {
        self.iterate.forget(column);
        self.average.iter_mut().for_each(|average| average.forget(column));
    }
}
