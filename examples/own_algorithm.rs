//! Compares an algorithm of your own with the built-in ones: `cargo run --example own_algorithm`.
//!
//! The newcomer is AdaGrad. It gets the same streams, budget and tuning as the others.

use strsaga::algorithm::{Algorithm, Kind, Method, Recipe, Setup};
use strsaga::arrival::{Arrivals, Process};
use strsaga::data::{self, Request, RowsView, Source, Task};
use strsaga::experiment::plan::{Entrant, Objective, Plan, Problem};
use strsaga::experiment::results::Quartiles;
use strsaga::experiment::runner::Runner;
use strsaga::model::{AnyModel, Linear, Loss};
use strsaga::random::Draws;

/// The algorithm's state on one stream.
struct Adagrad {
    model: Linear,
    step_size: f64,
    draws: Draws,
    weights: Vec<f64>,
    /// The sum of each weight's squared gradients.
    squares: Vec<f64>,
    seen: usize,
    steps: u64,
}

impl Algorithm for Adagrad {
    fn advance(&mut self, arrived: RowsView, budget: u64) {
        self.weights.resize(arrived.features(), 0.0);
        self.squares.resize(arrived.features(), 1e-8);
        if arrived.is_empty() {
            return;
        }
        let mut gradient = vec![0.0; arrived.features()];
        for _ in 0..budget {
            // Unseen points first, and then uniform draws.
            let unseen = self.seen < arrived.len();
            let point =
                if unseen { self.seen } else { self.draws.below(arrived.len(), self.steps) };
            self.seen += usize::from(unseen);
            self.steps += 1;

            let row = arrived.row(point);
            let prediction = row.entries().map(|(k, x)| self.weights[k] * x).sum();
            let slope = self.model.loss.slope(prediction, row.label());
            gradient.iter_mut().zip(&self.weights).for_each(|(g, w)| *g = self.model.l2 * w);
            row.entries().for_each(|(k, x)| gradient[k] += slope * x);
            for ((weight, squares), g) in
                self.weights.iter_mut().zip(&mut self.squares).zip(&gradient)
            {
                *squares += g * g;
                *weight -= self.step_size * g / squares.sqrt();
            }
        }
    }

    fn write_weights(&self, weights: &mut [f64]) {
        weights.copy_from_slice(&self.weights);
    }

    fn sample_size(&self) -> usize {
        self.seen
    }

    fn gradients(&self) -> u64 {
        self.steps
    }
}

/// Starts it afresh for each stream, and for each step size that tuning tries.
#[derive(Debug)]
struct AdagradRecipe;

impl Recipe for AdagradRecipe {
    fn start(&self, setup: Setup) -> Box<dyn Algorithm> {
        let AnyModel::Linear(model) = setup.model else { panic!("only for linear models") };
        let (step_size, draws) = (setup.step_size, setup.seed.draws("adagrad"));
        let (weights, squares) = (Vec::new(), Vec::new());
        Box::new(Adagrad { model, step_size, draws, weights, squares, seen: 0, steps: 0 })
    }
}

fn main() -> Result<(), data::DataError> {
    let source = Source::Named(data::SYNTHETIC_CENSUS.into());
    let task = Task::Classes { positive: None };
    let request = Request { source, test: None, task, unit_rows: false, intercept: true };
    let data = data::load(&request, &|_, _| ())?;

    let (ticks, rate) = (100, 200);
    let problem = Problem {
        seed: 1,
        shuffle: true,
        training_rows: ticks * rate,
        scale_by_max_abs: false,
        arrivals: Arrivals { process: Process::Poisson, rate: rate as f64, ticks },
        objective: Objective::Linear(Loss::Logistic),
        l2: 1e-3,
        tolerance: 1e-10,
    };
    // A step size of `None` is tuned.
    let built_in = |kind: Kind| Entrant::new(kind.name(), Method::from(kind), None);
    let mut entrants = Vec::from([Kind::Sgd, Kind::Strsaga, Kind::StrsagaPlus].map(built_in));
    entrants.push(Entrant::new("adagrad", AdagradRecipe, None));
    let plan = Plan { problem, repeats: 5, budget: 5 * rate as u64, entrants };
    let outcome = Runner::new(&data, &plan.problem).run(&plan, &|_| ());

    println!("Median suboptimality at the last tick, on {}:", data.description.name);
    for algorithm in &outcome.algorithms {
        let (label, step_size) = (&algorithm.label, algorithm.step_size);
        let last =
            outcome.curves.iter().filter(|row| row.time == ticks && *row.algorithm == **label);
        // A repeat that diverged has no suboptimality.
        let spread = Quartiles::of(last.map(|row| row.suboptimality.unwrap_or(f64::INFINITY)));
        println!(
            "{label:>14}  {:.2e}  (step size {step_size})",
            spread.map_or(f64::NAN, |it| it.median)
        );
    }
    Ok(())
}
