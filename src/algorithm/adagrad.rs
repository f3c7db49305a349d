//! AdaGrad (Duchi, Hazan and Singer, 2011), diagonal, with a proximal step for the penalty.

use super::{Ability, Kind, Order, Rule, Setting, Setup, State, Stepper, Visit};
use crate::model::Linear;

pub fn kind() -> Kind {
    Kind::new("adagrad", start)
        .titled("AdaGrad")
        .about("SGD with a step for each feature, which shrinks as its gradients add up.")
        .usual_step_size(0.2)
        .setting(Setting::damping())
        .setting(Setting::average())
        .able_to(&[Ability::KeepWindow, Ability::Train])
}

fn start(setup: Setup<Linear>) -> Stepper<Adagrad> {
    let Setup { model, step_size, draws, .. } = setup;
    let damping = setup.number("damping");
    let rule = Adagrad { model, step_size, damping, cells: Vec::new(), steps: 0.0 };
    Stepper::new(rule, Order::shuffled(draws)).averaged(&setup)
}

struct Adagrad {
    model: Linear,
    step_size: f64,
    damping: f64,
    /// For each feature: its weight after its last step, before the penalty, times its root;
    /// that root, δ + √Σg²; Σg²; and the steps before that last one.
    cells: Vec<[f64; 4]>,
    steps: f64,
}

impl Adagrad {
    fn untouched(&self) -> [f64; 4] {
        [0.0, self.damping, 0.0, 0.0]
    }

    /// The penalty of all steps since the feature's last is taken in one proximal step.
    #[inline(always)]
    fn weight_of(&self, [scaled, root, _, last]: [f64; 4]) -> f64 {
        scaled / (root + (self.steps - last) * (self.step_size * self.model.l2))
    }
}

impl Rule for Adagrad {
    fn grow(&mut self, features: usize) {
        self.cells.resize(features.max(self.cells.len()), self.untouched());
    }

    fn cells(&self) -> &[impl Sized] {
        &self.cells
    }

    #[inline(always)]
    fn step(&mut self, Visit { row, emphasis, .. }: Visit) {
        let mut prediction = 0.0;
        for (column, value) in row.entries() {
            // The weight waits here for the second loop, to save a division.
            self.cells[column][0] = self.weight_of(self.cells[column]);
            prediction += self.cells[column][0] * value;
        }
        let slope = emphasis * self.model.loss.slope(prediction, row.label());
        for (column, value) in row.entries() {
            let ([weight, _, squares, _], gradient) = (self.cells[column], slope * value);
            let squares = squares + gradient * gradient;
            let root = self.damping + squares.sqrt();
            self.cells[column] =
                [weight * root - self.step_size * gradient, root, squares, self.steps];
        }
        self.steps += 1.0;
    }

    #[inline(always)]
    fn weight(&self, index: usize) -> f64 {
        self.cells.get(index).map_or(0.0, |&cell| self.weight_of(cell))
    }

    fn forget(&mut self, column: usize) {
        self.cells[column] = self.untouched();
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
