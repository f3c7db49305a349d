//! Streaming SGD: unseen points first, then uniform draws from all that has arrived.

use super::{Ability, Iterate, Kind, Order, Rule, Setting, Setup, State, Stepper, Visit};
use crate::model::Model;
use crate::model::kernel::Lanes;

pub fn kind() -> Kind {
    let decay = Setting::number("decay", 0.0, [0.0, 1.0])
        .among(&[0.0, 1e-6, 1e-5, 3e-5, 1e-4, 3e-4, 1e-3, 3e-3, 1e-2, 3e-2, 0.1, 1.0]);
    let batch = Setting::whole("batch", 1, [1, 10_000]);
    Kind::new("sgd", start)
        .titled("SGD")
        .about("Stochastic gradient descent, unseen points first.")
        .setting(decay.about("After t steps, the step size is η / (1 + decay·t)."))
        .setting(batch.about("The gradients that one step takes the mean of."))
        .able_to(&[Ability::KeepWindow, Ability::Train])
        .factorizing(start)
        .quick_at_the_usual_rank(start)
        .abreast(start)
}

fn start<M: Model>(setup @ Setup { model, step_size, draws, .. }: Setup<M>) -> Stepper<Sgd<M>> {
    let (decay, batch) = (setup.number("decay"), setup.number("batch") as u64);
    let (iterate, gradient) = (Iterate::new(model, step_size), model.zero_gradient());
    let step_size = iterate.step_size;
    let rule = Sgd { iterate, gradient, step_size, decay, batch, visits: 0, touched: Vec::new() };
    Stepper::new(rule, Order::uniform(draws))
}

/// Steps by w ← w − η(∇loss(w) + μw). A batch may span ticks.
struct Sgd<M: Model> {
    /// w, and the sum of the unfinished batch's gradients.
    iterate: Iterate<M>,
    gradient: M::Gradient,
    /// η at the start.
    step_size: M::Number,
    decay: f64,
    batch: u64,
    visits: u64,
    /// The columns of the unfinished batch's rows.
    touched: Vec<u32>,
}

impl<M: Model> Rule for Sgd<M> {
    fn grow(&mut self, features: usize) {
        self.iterate.grow(features);
    }

    fn cells(&self) -> &[impl Sized] {
        self.iterate.cells()
    }

    #[inline(always)]
    fn step(&mut self, Visit { row, emphasis, .. }: Visit) {
        if self.decay > 0.0 {
            let steps = (self.visits / self.batch) as f64;
            self.iterate.step_size = self.step_size / Lanes::splat(1.0 + self.decay * steps);
        }
        self.visits += 1;
        self.iterate.gradient(row, &mut self.gradient);
        if self.batch == 1 {
            return self.iterate.step(row, &self.gradient, emphasis);
        }
        self.iterate.accumulate(row, &self.gradient, emphasis / self.batch as f64);
        self.touched.extend(row.columns());
        if self.visits.is_multiple_of(self.batch) {
            self.iterate.spend_sum(self.touched.drain(..));
        }
    }

    fn weight(&self, index: usize) -> f64 {
        self.iterate.weight(index)
    }

    fn write_weights(&self, weights: &mut [f64]) {
        self.iterate.write_weights(weights);
    }

    fn forget(&mut self, column: usize) {
        self.iterate.forget(column);
    }

    fn save(&self, state: &mut State) {
        self.iterate.save(state);
        state.put("touched", self.touched.iter().copied().map(f64::from));
    }

    fn restore(&mut self, state: &State) -> Option<()> {
        [_, self.visits] = state.numbers("order")?.map(|count| count as u64);
        let touched = state.list("touched").unwrap_or_default();
        self.touched = touched.iter().map(|&column| column as u32).collect();
        self.iterate.restore(state)
    }
}
