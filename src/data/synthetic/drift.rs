//! The built-in drifting data set: numeric features, and a hidden linear model that changes.
//!
//! Its labels come from integer arithmetic only, so it is the same on every machine and in every
//! release. A test pins its hash.

use super::dice::{BATCH_ROWS, Dice};
use crate::data::DataFault;
use crate::data::builder::{Batch, Builder};

pub const ROWS: usize = 40_000;
pub const FEATURES: usize = 20;
/// After so many rows, every other weight is drawn anew: the even and the odd ones by turns.
const ROWS_PER_MODEL: usize = 8000;
/// Values and weights are multiples of one over this, from −1 to 1.
const GRAIN: i64 = 1000;
/// Each of three noise terms is up to this large, in the same unit. A linear model that knows the
/// weights is then right about nine times in ten.
const NOISE: i64 = 500;

pub fn drift(builder: &mut Builder) -> Result<(), DataFault> {
    let mut dice = Dice::new(2018, "drift");
    let mut within = |bound: i64| dice.below(2 * bound as usize + 1) as i64 - bound;
    let mut weights = [(); FEATURES].map(|()| within(GRAIN));
    let mut batch = Batch::default();
    for row in 1..=ROWS {
        let mut score = GRAIN * (0..3).map(|_| within(NOISE)).sum::<i64>();
        for (id, weight) in (1..).zip(weights) {
            let value = within(GRAIN);
            score += weight * value;
            batch.entries.extend((value != 0).then_some((id, value as f64 / GRAIN as f64)));
        }
        batch.end_row(if score > 0 { 1.0 } else { -1.0 });
        if row % ROWS_PER_MODEL == 0 {
            let redrawn = weights.iter_mut().skip(row / ROWS_PER_MODEL % 2).step_by(2);
            redrawn.for_each(|weight| *weight = within(GRAIN));
        }
        if row % BATCH_ROWS == 0 || row == ROWS {
            builder.append(&batch)?;
            batch.clear();
        }
    }
    Ok(())
}
