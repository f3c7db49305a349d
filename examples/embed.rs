//! Embeds the learner in a program: `cargo run --example embed`.
//!
//! A made-up feed of page views comes in bursts. The model learns which pages get clicks.

use rand::RngExt;
use strsaga::live::{Learner, Predictor, Settings};
use strsaga::random::Seed;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut learner = Learner::new(Settings::default())?;
    let mut feed = Seed::new(1, 0).generator("feed");

    for second in 1..=100 {
        for _ in 0..feed.random_range(0..1000) {
            let (page, hour) = (feed.random_range(0..50), feed.random_range(0..24));
            let clicked = feed.random_bool(if page % 2 == 0 { 0.8 } else { 0.1 });
            // Any u64 will do for an id, a hash too.
            learner.learn(f64::from(clicked), &[(page, 1.0), (1000 + hour, 1.0)])?;
        }
        if second % 20 == 0 {
            let status = learner.status();
            let (rows, loss) = (status.tally.rows(), status.tally.loss().unwrap_or(f64::NAN));
            println!("{rows} rows: log-loss {loss:.4}, {} ids", status.features);
        }
    }
    println!(
        "page 4, which has a click rate of 0.8: {:.3?}",
        learner.predict(&[(4, 1.0), (1012, 1.0)])
    );

    // `strsaga predict`, `export` and `train --resume` read this file too.
    let folder = tempfile::tempdir()?;
    learner.save(folder.path().join("clicks.model"))?;
    let served = Predictor::load(folder.path().join("clicks.model"))?;
    println!(
        "page 5, which has a click rate of 0.1: {:.3?}",
        served.predict(&[(5, 1.0), (1012, 1.0)])
    );
    Ok(())
}
