//! Streaming SVRG (Frostig, Ge, Kakade and Sidford, 2015), which uses each point once.

use bytemuck::cast_slice;

use super::{Algorithm, Iterate, Kind, Sample, Setting, Setup};
use crate::data::RowsView;
use crate::model::Model;
use crate::model::kernel::{Parts, vectorized};
use crate::random::Draws;

pub fn kind() -> Kind {
    let count = |name, usual| Setting::whole(name, usual, [1, 1_000_000_000_000]).tuned();
    let growth = Setting::number("batch_growth", 1.5, [1.0, 1000.0])
        .among(&[1.0, 1.02, 1.05, 1.1, 1.25, 1.5, 2.0, 3.0, 5.0, 10.0])
        .tuned();
    Kind::new("ssvrg", Ssvrg::new)
        .titled("SSVRG")
        .about("Streaming SVRG, which uses each point once.")
        .setting(count("first_batch", 100).about("The points that the first stage averages over."))
        .setting(growth.about("Each stage's batch over the last one's."))
        .setting(count("max_inner_steps", 1000).about("The most steps in one stage."))
        .factorizing(Ssvrg::new)
        .quick_at_the_usual_rank(Ssvrg::new)
}

/// The lengths of SSVRG's stages.
#[derive(Clone, Copy, Debug)]
struct Schedule {
    /// b: each stage's batch is this many times the last.
    batch_growth: f64,
    /// m: a stage takes a uniform number of steps from 1 to this.
    max_inner_steps: u64,
}

/// A stage averages the gradient at an anchor over a batch of fresh points, and then takes
/// variance-reduced steps on more fresh points. Stages span ticks.
pub struct Ssvrg<M: Model> {
    /// w, and the sum of the batch's gradients.
    iterate: Iterate<M>,
    /// w̃, divided by `anchor_scale`.
    anchor: Vec<f64>,
    anchor_scale: f64,
    schedule: Schedule,
    draws: Draws,
    stage: Stage,
    /// The points that it has used.
    used: Sample,
    gradients: u64,
    /// The odd unit of budget that was left at the end of the last tick, if any.
    carried: u64,
}

#[derive(Clone, Copy, Debug)]
struct Stage {
    number: u64,
    /// k.
    batch: u64,
    batch_left: u64,
    /// The sum of the weights of the batch's points so far.
    batch_weight: f64,
    steps: u64,
    steps_left: u64,
}

impl Stage {
    fn new(number: u64, batch: u64, schedule: Schedule, draws: Draws) -> Self {
        let steps = 1 + draws.below(schedule.max_inner_steps as usize, number) as u64;
        Self { number, batch, batch_left: batch, batch_weight: 0.0, steps, steps_left: steps }
    }
}

impl<M: Model<Number = f64>> Ssvrg<M> {
    fn new(setup @ Setup { model, step_size, draws, .. }: Setup<M>) -> Self {
        let max_inner_steps = setup.number("max_inner_steps") as u64;
        let schedule = Schedule { batch_growth: setup.number("batch_growth"), max_inner_steps };
        let (iterate, anchor) = (Iterate::new(model, step_size), Vec::new());
        let stage = Stage::new(0, setup.number("first_batch") as u64, schedule, draws);
        let (used, anchor_scale) = (Sample::default(), 1.0);
        Self {
            iterate,
            anchor,
            anchor_scale,
            schedule,
            draws,
            stage,
            used,
            gradients: 0,
            carried: 0,
        }
    }

    /// Adds fresh points to the batch or, once that is complete, steps on them.
    fn consume(&mut self, fresh: RowsView, averaging: bool) {
        let model = self.iterate.model;
        let pull = 1.0 / self.stage.batch_weight;
        vectorized!(|| {
            let (mut at_anchor, mut change) = (model.zero_gradient(), model.zero_gradient());
            for (_, row) in fresh.walk(0..fresh.len()) {
                model.gradient(
                    row,
                    cast_slice(&self.anchor),
                    Parts([self.anchor_scale]),
                    &mut at_anchor,
                );
                self.used.admit(row.weight());
                if averaging {
                    self.iterate.accumulate(row, &at_anchor, row.weight());
                    self.stage.batch_weight += row.weight();
                    continue;
                }
                // w ← w − η(∇loss(w) − ∇loss(w̃) + ĝ + μw)
                self.iterate.gradient(row, &mut change);
                change.as_mut().iter_mut().zip(at_anchor.as_ref()).for_each(|(a, b)| *a -= b);
                self.iterate.step_with_sum(row, &change, self.used.emphasis(row), pull, 0.0);
            }
        });
    }

    fn start_next_stage(&mut self, arrived: RowsView) {
        let (steps, used) = (self.stage.steps as usize, self.used.size());
        let rows = arrived.slice(used - steps - self.stage.batch as usize..used);
        self.anchor_scale = self.iterate.settle(rows, steps, &mut self.anchor);
        let batch = (self.schedule.batch_growth * self.stage.batch as f64).ceil() as u64;
        self.stage = Stage::new(self.stage.number + 1, batch, self.schedule, self.draws);
    }
}

impl<M: Model<Number = f64>> Algorithm for Ssvrg<M> {
    fn advance(&mut self, arrived: RowsView, budget: u64) {
        let model = self.iterate.model;
        let new_weights = self.anchor.len()..model.dimension(arrived.features());
        self.anchor
            .extend(new_weights.map(|index| model.initial_weight(index) / self.anchor_scale));
        self.iterate.grow(arrived.features());
        let mut credit = self.carried + budget;
        loop {
            let averaging = self.stage.batch_left > 0;
            let (left, cost) = if averaging {
                (&mut self.stage.batch_left, 1)
            } else {
                (&mut self.stage.steps_left, 2)
            };
            let used = self.used.size();
            let count = (*left).min(credit / cost).min((arrived.len() - used) as u64);
            if count == 0 {
                break;
            }
            *left -= count;
            credit -= count * cost;
            self.gradients += count * cost;
            self.consume(arrived.slice(used..used + count as usize), averaging);
            if self.stage.steps_left == 0 {
                self.start_next_stage(arrived);
            }
        }
        self.carried = credit.min(1);
    }

    fn write_weights(&self, weights: &mut [f64]) {
        self.iterate.write_weights(weights);
    }

    fn sample_size(&self) -> usize {
        self.used.size()
    }

    fn gradients(&self) -> u64 {
        self.gradients
    }
}
