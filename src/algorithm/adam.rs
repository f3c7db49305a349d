//! Adam (Kingma and Ba, 2015), in the lazy form that steps only on a row's own features.

use super::{Ability, Kind, Order, Rule, Setting, Setup, State, Stepper, Visit};
use crate::model::Linear;

pub fn kind() -> Kind {
    let beta1 = Setting::number("beta1", 0.9, [0.0, 0.9999]).among(&[0.0, 0.5, 0.9, 0.99]);
    let beta2 =
        Setting::number("beta2", 0.999, [0.0, 0.999_999]).among(&[0.9, 0.99, 0.999, 0.9999]);
    let decay =
        Setting::number("decay", 0.01, [0.0, 1.0]).among(&[0.0, 1e-4, 1e-3, 1e-2, 0.1, 1.0]);
    Kind::new("adam", start)
        .titled("Adam")
        .about("SGD with momentum, and a step for each feature that follows its recent gradients.")
        .usual_step_size(0.05)
        .setting(beta1.about("β₁, the share of the mean gradient that a step keeps.").tuned())
        .setting(beta2.about("β₂, the share of the mean square that a step keeps.").tuned())
        .setting(Setting::damping())
        .setting(decay.about("After t steps, the step size is η / √(1 + decay·t).").tuned())
        .setting(Setting::average())
        .able_to(&[Ability::KeepWindow, Ability::Train])
}

fn start(setup: Setup<Linear>) -> Stepper<Adam> {
    let Setup { model, step_size, draws, .. } = setup;
    let [beta1, beta2, damping, decay] =
        ["beta1", "beta2", "damping", "decay"].map(|name| setup.number(name));
    let (rates, cells) = ([1.0 - beta1, 1.0 - beta2], Vec::new());
    let rule = Adam { model, step_size, rates, damping, decay, cells, steps: 0.0 };
    Stepper::new(rule, Order::shuffled(draws)).averaged(&setup)
}

struct Adam {
    model: Linear,
    step_size: f64,
    /// 1 − β₁ and 1 − β₂.
    rates: [f64; 2],
    /// The paper's ε.
    damping: f64,
    decay: f64,
    /// For each feature: its weight; the moving means of g and of g²; those of 1, which correct
    /// their bias; and the number of its last step.
    cells: Vec<[f64; 6]>,
    steps: f64,
}

impl Rule for Adam {
    fn grow(&mut self, features: usize) {
        self.cells.resize(features.max(self.cells.len()), [0.0; 6]);
    }

    fn cells(&self) -> &[impl Sized] {
        &self.cells
    }

    #[inline(always)]
    fn step(&mut self, Visit { row, emphasis, .. }: Visit) {
        let prediction = row.entries().map(|(column, value)| self.cells[column][0] * value).sum();
        let slope = emphasis * self.model.loss.slope(prediction, row.label());
        let step_size = self.step_size / (1.0 + self.decay * self.steps).sqrt();
        let [first, second] = self.rates;
        self.steps += 1.0;
        for (column, value) in row.entries() {
            let [weight, mean, square, mean_bias, square_bias, last] = &mut self.cells[column];
            // The gradient has the penalty of all steps since the feature's last.
            let missed = self.steps - std::mem::replace(last, self.steps);
            let gradient = slope * value + missed * self.model.l2 * *weight;
            *mean += first * (gradient - *mean);
            *square += second * (gradient * gradient - *square);
            *mean_bias += first * (1.0 - *mean_bias);
            *square_bias += second * (1.0 - *square_bias);
            let root = (*square / *square_bias).sqrt() + self.damping;
            *weight -= step_size * *mean / (*mean_bias * root);
        }
    }

    #[inline(always)]
    fn weight(&self, index: usize) -> f64 {
        self.cells.get(index).map_or(0.0, |cell| cell[0])
    }

    fn forget(&mut self, column: usize) {
        self.cells[column] = [0.0; 6];
    }

    fn save(&self, state: &mut State) {
        state.put("cells", self.cells.iter().flatten().copied());
        state.put("steps", [self.steps]);
    }

    fn restore(&mut self, state: &State) -> Option<()> {
        (self.cells, [self.steps]) = (state.groups("cells")?.to_vec(), state.numbers("steps")?);
        Some(())
    }
}
