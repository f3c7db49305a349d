//! Averaged SGD: streaming SGD that reports a polynomial-decay average of its iterates.

use super::average::Ramp;
use super::cells::{Cell, Cells};
use super::{Ability, Kind, Order, Rule, Sample, Setup, State, Stepper, Visit};
use crate::data::RowsView;
use crate::model::Model;
use crate::model::kernel::Parts;

pub fn kind() -> Kind {
    Kind::new("asgd", start)
        .titled("Averaged SGD")
        .about("Streaming SGD with polynomial-decay averaging.")
        .able_to(&[Ability::KeepWindow, Ability::Train])
        .factorizing(start)
}

fn start<M: Model<Number = f64>>(
    Setup { model, step_size, draws, .. }: Setup<M>,
) -> Stepper<Asgd<M>> {
    let (gradient, cells, ramp) = (model.zero_gradient(), Cells::new(model), Ramp::START);
    let rule = Asgd { model, step_size, gradient, cells, scale: 1.0, share: 0.0, ramp };
    Stepper::new(rule, Order::shuffled(draws))
}

/// Steps by w ← w − η(∇loss(w) + μw). As all weights decay alike, their mean can be kept exactly:
/// w = `scale`·v, and the weighted sum of the iterates is u + `share`·v.
struct Asgd<M: Model> {
    model: M,
    /// η.
    step_size: f64,
    gradient: M::Gradient,
    /// v and u.
    cells: Cells<M>,
    scale: f64,
    share: f64,
    ramp: Ramp,
}

impl<M: Model<Number = f64>> Asgd<M> {
    /// What makes the mean of v and u.
    fn mix(&self) -> Cell<M> {
        let total = self.ramp.total;
        Parts(if total > 0.0 { [self.share / total, 1.0 / total] } else { [1.0, 0.0] })
    }

    /// Makes v equal to w, and u to the sum.
    fn fold(&mut self) {
        self.cells.remix([Parts([self.scale, 0.0]), Parts([self.share, 1.0])]);
        (self.scale, self.share) = (1.0, 0.0);
    }
}

impl<M: Model<Number = f64>> Rule for Asgd<M> {
    fn grow(&mut self, features: usize) {
        self.cells.grow(features).for_each(|column| self.forget(column));
    }

    fn cells(&self) -> &[impl Sized] {
        &self.cells.list
    }

    #[inline(always)]
    fn step(&mut self, Visit { row, emphasis, .. }: Visit) {
        self.model.gradient(row, &self.cells.list, Parts([self.scale, 0.0]), &mut self.gradient);
        self.scale *= 1.0 - self.step_size * self.model.weight_decay();
        // As the scale shrinks, u and `share`·v grow and cancel, which costs digits.
        if !(1e-5..1e5).contains(&self.scale.abs()) {
            self.fold();
        }
        let step = emphasis * self.step_size / self.scale;
        self.model.add(
            row,
            &self.gradient,
            Parts([-step, step * self.share]),
            &mut self.cells.list,
        );
        self.share += self.ramp.climb() * self.scale;
    }

    fn weight(&self, index: usize) -> f64 {
        self.cells.weight(index, self.mix())
    }

    fn write_weights(&self, weights: &mut [f64]) {
        self.cells.write_weights(self.mix(), weights);
    }

    fn retire(&mut self, oldest: RowsView, remaining: &Sample) {
        if let Some(divisor) = self.ramp.shorten(remaining.share_kept(oldest.len())) {
            self.cells.remix([Parts([1.0, 0.0]), Parts([0.0, 1.0 / divisor])]);
            self.share /= divisor;
        }
    }

    /// Its weights count as having had their initial values in every iterate.
    fn forget(&mut self, column: usize) {
        self.cells
            .reset(column, Parts([1.0 / self.scale, self.ramp.total - self.share / self.scale]));
    }

    fn save(&self, state: &mut State) {
        self.ramp.save(state);
        state.put("cells", self.cells.numbers());
        state.put("factors", [self.scale, self.share]);
    }

    fn restore(&mut self, state: &State) -> Option<()> {
        self.ramp = Ramp::restore(state)?;
        self.cells.restore(state.groups("cells")?);
        [self.scale, self.share] = state.numbers("factors")?;
        Some(())
    }
}
