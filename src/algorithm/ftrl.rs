//! FTRL-Proximal (McMahan and others, 2013), with the penalty of all steps so far.

use super::{Ability, Kind, Order, Rule, Sample, Setting, Setup, State, Stepper, Visit};
use crate::data::RowsView;
use crate::model::Linear;

pub fn kind() -> Kind {
    Kind::new("ftrl", start)
        .titled("FTRL")
        .about("Follow the regularised leader, in its proximal form.")
        .usual_step_size(0.2)
        .setting(Setting::damping())
        .setting(Setting::average())
        .able_to(&[Ability::KeepWindow, Ability::Train])
}

fn start(setup: Setup<Linear>) -> Stepper<Ftrl> {
    let Setup { model, step_size, draws, .. } = setup;
    let damping = setup.number("damping");
    let rule = Ftrl { model, step_size, damping, cells: Vec::new(), steps: 0.0, unit: 1.0 };
    Stepper::new(rule, Order::shuffled(draws)).averaged(&setup)
}

struct Ftrl {
    model: Linear,
    /// The paper's α and β.
    step_size: f64,
    damping: f64,
    /// For each feature: −αz, n = Σg², √n, and its weight during its last step.
    cells: Vec<[f64; 4]>,
    /// t.
    steps: f64,
    /// What a step counts for in those sums. Raising it discounts all earlier steps at once.
    unit: f64,
}

impl Ftrl {
    #[inline(always)]
    fn weight_of(&self, [pull, _, root, _]: [f64; 4]) -> f64 {
        pull / (root + (self.damping * self.unit + self.steps * (self.step_size * self.model.l2)))
    }
}

impl Rule for Ftrl {
    fn grow(&mut self, features: usize) {
        self.cells.resize(features.max(self.cells.len()), [0.0; 4]);
    }

    fn cells(&self) -> &[impl Sized] {
        &self.cells
    }

    #[inline(always)]
    fn step(&mut self, Visit { row, emphasis, .. }: Visit) {
        let mut prediction = 0.0;
        for (column, value) in row.entries() {
            self.cells[column][3] = self.weight_of(self.cells[column]);
            prediction += self.cells[column][3] * value;
        }
        let slope = emphasis * self.unit * self.model.loss.slope(prediction, row.label());
        for (column, value) in row.entries() {
            let ([pull, squares, root, weight], gradient) =
                (&mut self.cells[column], slope * value);
            *squares += gradient * gradient;
            let old_root = std::mem::replace(root, squares.sqrt());
            *pull += (*root - old_root) * *weight - self.step_size * gradient;
        }
        self.steps += self.unit;
    }

    #[inline(always)]
    fn weight(&self, index: usize) -> f64 {
        self.cells.get(index).map_or(0.0, |&cell| self.weight_of(cell))
    }

    /// The sums never forget by themselves, so they shrink as the sample does.
    fn retire(&mut self, oldest: RowsView, remaining: &Sample) {
        self.unit /= remaining.share_kept(oldest.len());
        if self.unit > 1e30 {
            let unit = std::mem::replace(&mut self.unit, 1.0);
            self.steps /= unit;
            for [pull, squares, root, _] in &mut self.cells {
                (*pull, *squares, *root) = (*pull / unit, *squares / (unit * unit), *root / unit);
            }
        }
    }

    fn forget(&mut self, column: usize) {
        self.cells[column] = [0.0; 4];
    }

    fn save(&self, state: &mut State) {
        state.put("cells", self.cells.iter().flatten().copied());
        state.put("steps", [self.steps, self.unit]);
    }

    fn restore(&mut self, state: &State) -> Option<()> {
        self.cells = state.groups("cells")?.to_vec();
        [self.steps, self.unit] = state.numbers("steps")?;
        Some(())
    }
}
