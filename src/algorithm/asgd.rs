//! Averaged SGD: streaming SGD that reports a polynomial-decay average of its iterates.

use super::average::Ramp;
use super::{Ability, Kind, Order, Rule, Sample, Setup, State, Stepper, Visit};
use crate::data::RowsView;
use crate::model::Model;
use crate::model::kernel::{Lanes, Pair};

pub fn kind() -> Kind {
    Kind::new("asgd", start)
        .titled("Averaged SGD")
        .about("Streaming SGD with polynomial-decay averaging.")
        .able_to(&[Ability::KeepWindow, Ability::Train])
        .factorizing(start)
}

fn start<M: Model>(Setup { model, step_size, draws, .. }: Setup<M>) -> Stepper<Asgd<M>> {
    let (gradient, cells, ramp) = (model.zero_gradient(), Vec::new(), Ramp::START);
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
    /// v and u, side by side.
    cells: Vec<Pair>,
    scale: f64,
    share: f64,
    ramp: Ramp,
}

impl<M: Model> Asgd<M> {
    /// The cell of a weight that has had its initial value in every iterate.
    fn untouched(&self, index: usize) -> Pair {
        let unit = Pair([1.0 / self.scale, self.ramp.total - self.share / self.scale]);
        unit * self.model.initial_weight(index)
    }

    /// Makes v equal to w, and u to the sum.
    fn fold(&mut self) {
        for Pair([v, u]) in &mut self.cells {
            (*v, *u) = (self.scale * *v, *u + self.share * *v);
        }
        (self.scale, self.share) = (1.0, 0.0);
    }
}

impl<M: Model> Rule for Asgd<M> {
    fn grow(&mut self, features: usize) {
        for index in self.cells.len()..self.model.dimension(features) {
            self.cells.push(self.untouched(index));
        }
    }

    fn cells(&self) -> &[impl Sized] {
        &self.cells
    }

    #[inline(always)]
    fn step(&mut self, Visit { row, emphasis, .. }: Visit) {
        self.model.gradient(row, &self.cells, Pair([self.scale, 0.0]), &mut self.gradient);
        self.scale *= 1.0 - self.step_size * self.model.weight_decay();
        // As the scale shrinks, u and `share`·v grow and cancel, which costs digits.
        if !(1e-5..1e5).contains(&self.scale.abs()) {
            self.fold();
        }
        let step = emphasis * self.step_size / self.scale;
        self.model.add(row, &self.gradient, Pair([-step, step * self.share]), &mut self.cells);
        self.share += self.ramp.climb() * self.scale;
    }

    fn weight(&self, index: usize) -> f64 {
        let total = self.ramp.total;
        let mix = if total > 0.0 { Pair([self.share, 1.0]) / total } else { Pair([1.0, 0.0]) };
        self.cells.get(index).map_or(0.0, |&cell| (cell * mix).total())
    }

    fn retire(&mut self, oldest: RowsView, remaining: &Sample) {
        if let Some(divisor) = self.ramp.shorten(remaining.share_kept(oldest.len())) {
            self.cells.iter_mut().for_each(|Pair([_, u])| *u /= divisor);
            self.share /= divisor;
        }
    }

    fn forget(&mut self, column: usize) {
        for index in self.model.dimension(column)..self.model.dimension(column + 1) {
            self.cells[index] = self.untouched(index);
        }
    }

    fn save(&self, state: &mut State) {
        self.ramp.save(state);
        state.put("cells", self.cells.iter().flat_map(|cell| cell.0));
        state.put("factors", [self.scale, self.share]);
    }

    fn restore(&mut self, state: &State) -> Option<()> {
        self.ramp = Ramp::restore(state)?;
        self.cells = state.groups("cells")?.iter().copied().map(Pair).collect();
        [self.scale, self.share] = state.numbers("factors")?;
        Some(())
    }
}
