//! Compares an algorithm of your own with the paper's four: `cargo run --example own_algorithm`.
//!
//! The newcomer is SGD with clipped slopes. It gets the same streams, budget and tuning as the
//! others, and its place in their table, figures and results folder.

use std::path::Path;

use strsaga::algorithm::{Algorithm, Iterate, Kind, Order, Setting, Setup, Stepper};
use strsaga::experiment::{self, config::Document};
use strsaga::model::Linear;
use strsaga::report::{self, Illustrated};

fn start(setup: Setup<Linear>) -> impl Algorithm {
    let clip = setup.number("clip");
    let rule = Iterate::new(setup.model, setup.step_size).stepping(
        #[inline(always)]
        move |iterate, visit, &mut [slope]| {
            iterate.step(visit.row, &[slope.clamp(-clip, clip)], visit.emphasis);
        },
    );
    Stepper::new(rule, Order::shuffled(setup.draws))
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let clip = Setting::number("clip", 0.5, [0.01, 1.0]).tuned();
    let clipped = Kind::new("clipped", start).titled("Clipped SGD").setting(clip);
    let document = Document::read_with(Path::new("configs/skewed.toml"), &[clipped])?;
    let results = experiment::run(&document.config()?)?;
    println!("{}", report::score_table(&results));
    results.publish("results/own-algorithm")?;
    Ok(())
}
