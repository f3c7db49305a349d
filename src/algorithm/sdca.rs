//! Stochastic dual coordinate ascent (Shalev-Shwartz and Zhang, 2013), on a growing sample.

use std::collections::VecDeque;

use super::{Ability, Kind, Order, Rule, Sample, Setting, Setup, State, Stepper, Visit};
use crate::data::RowsView;
use crate::model::{Linear, kernel};

pub fn kind() -> Kind {
    Kind::new("sdca", start)
        .titled("SDCA")
        .about("Dual coordinate ascent with exact steps, in shuffled passes.")
        .without_step_size()
        .setting(Setting::average())
        .able_to(&[Ability::GrowSample, Ability::KeepWindow, Ability::Train])
}

fn start(setup: Setup<Linear>) -> Stepper<Sdca> {
    let rule = Sdca { model: setup.model, slopes: VecDeque::new(), sum: Vec::new(), reach: 0.0 };
    Stepper::new(rule, Order::shuffled(setup.draws)).averaged(&setup)
}

/// w = `reach`·`sum`.
struct Sdca {
    model: Linear,
    /// The dual variable α of each point of the sample, as the slope that it stands for.
    slopes: VecDeque<f64>,
    /// −Σαx, with each term times its row's weight.
    sum: Vec<f64>,
    /// One over μ times the sample's weight.
    reach: f64,
}

impl Sdca {
    #[inline(always)]
    fn follow(&mut self, sample: &Sample) {
        self.reach = 1.0 / (self.model.l2 * sample.total_weight()).max(f64::MIN_POSITIVE);
    }
}

impl Rule for Sdca {
    fn grow(&mut self, features: usize) {
        self.sum.resize(features.max(self.sum.len()), 0.0);
    }

    fn cells(&self) -> &[impl Sized] {
        &self.sum
    }

    #[inline(always)]
    fn step(&mut self, Visit { row, point, sample, .. }: Visit) {
        if point == self.slopes.len() {
            self.slopes.push_back(0.0);
            self.follow(sample);
        }
        let (old, prediction) = (self.slopes[point], self.reach * kernel::dot(row, &self.sum));
        let leverage = self.reach * row.weight() * row.squared_norm();
        let new = self.model.implicit_slope(prediction, row.label(), leverage, old);
        self.slopes[point] = new;
        kernel::add(row, row.weight() * (old - new), &mut self.sum);
    }

    #[inline(always)]
    fn weight(&self, index: usize) -> f64 {
        self.sum.get(index).map_or(0.0, |sum| self.reach * sum)
    }

    fn retire(&mut self, oldest: RowsView, remaining: &Sample) {
        for (row, slope) in oldest.iter().zip(self.slopes.drain(..oldest.len())) {
            kernel::add(row, row.weight() * slope, &mut self.sum);
        }
        self.follow(remaining);
    }

    fn forget(&mut self, column: usize) {
        self.sum[column] = 0.0;
    }

    fn save(&self, state: &mut State) {
        state.put("stored", self.slopes.iter().copied());
        state.put("sum", self.sum.iter().copied());
        state.put("reach", [self.reach]);
    }

    fn restore(&mut self, state: &State) -> Option<()> {
        self.slopes = state.list("stored")?.to_vec().into();
        (self.sum, [self.reach]) = (state.list("sum")?.to_vec(), state.numbers("reach")?);
        Some(())
    }
}
