//! Compares an algorithm of your own with the paper's four: `cargo run --example own_algorithm`.
//!
//! The newcomer is SGD with clipped slopes. It gets the same streams, budget and tuning as the
//! others, and its place in their table, figures and results folder.

use std::path::Path;

use strsaga::algorithm::{Algorithm, Iterate, Kind, Setting, Setup};
use strsaga::data::RowsView;
use strsaga::experiment::{self, config::Document};
use strsaga::model::Linear;
use strsaga::random::Draws;
use strsaga::report;

struct Clipped {
    /// The built-in stepping core, whose steps cost a row's nonzeros.
    iterate: Iterate<Linear>,
    clip: f64,
    draws: Draws,
    seen: usize,
    steps: u64,
}

impl Clipped {
    fn new(setup: Setup<Linear>) -> Self {
        let iterate = Iterate::new(setup.model, setup.step_size);
        Self { iterate, clip: setup.number("clip"), draws: setup.draws, seen: 0, steps: 0 }
    }
}

impl Algorithm for Clipped {
    fn advance(&mut self, arrived: RowsView, budget: u64) {
        self.iterate.grow(arrived.features());
        for _ in 0..if arrived.is_empty() { 0 } else { budget } {
            // Unseen points first, and then uniform draws.
            let unseen = self.seen < arrived.len();
            let point = if unseen { self.seen } else { self.draws.below(self.seen, self.steps) };
            (self.seen, self.steps) = (self.seen + usize::from(unseen), self.steps + 1);

            let (row, mut slope) = (arrived.row(point), [0.0]);
            self.iterate.gradient(row, &mut slope);
            self.iterate.step(row, &[slope[0].clamp(-self.clip, self.clip)], 0.0, 0.0);
        }
    }

    fn write_weights(&self, weights: &mut [f64]) {
        self.iterate.write_weights(weights);
    }

    fn sample_size(&self) -> usize {
        self.seen
    }

    fn gradients(&self) -> u64 {
        self.steps
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let clip = Setting::number("clip", 0.5, [0.01, 1.0]).tuned();
    let clipped = Kind::new("clipped", Clipped::new).titled("Clipped SGD").setting(clip);
    let document = Document::read_with(Path::new("configs/skewed.toml"), &[clipped])?;
    let results = experiment::run(&document.config()?)?;
    println!("{}", report::score_table(&results));
    Ok(())
}
