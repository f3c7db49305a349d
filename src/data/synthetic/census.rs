//! The built-in synthetic data set: census-like answers, one-hot encoded, with a noisy class.
//!
//! It is made with integer arithmetic only, so it is the same on every machine and in every
//! release. A test pins its hash.

use super::dice::{BATCH_ROWS, Dice};
use crate::data::DataFault;
use crate::data::builder::{Batch, Builder};

pub const ROWS: usize = 32_000;
pub const FEATURES: usize = 120;

/// How many answers each question has. Each answer is a column.
const ANSWERS: [usize; 14] = [5, 8, 6, 16, 5, 7, 14, 6, 5, 2, 2, 3, 5, 36];
/// Each person is of one type and leans to its answers, which correlates the questions.
const TYPES: usize = 12;
const LEAN_IN_16: usize = 6;
/// Each answer adds up to this much to a person's score, and each of three noise terms up to
/// [`NOISE`]. Their ratio leaves a linear model about 83% accuracy.
const EFFECT: usize = 1000;
const NOISE: usize = 1400;
/// The score that 24% of people reach.
const THRESHOLD: usize = 10_193;
const TICKETS: usize = 4096;

pub fn census(builder: &mut Builder) -> Result<(), DataFault> {
    let mut dice = Dice::new(2018, "census");
    let mut columns = 0;
    let questions = ANSWERS.map(|answers| {
        columns += answers;
        skewed_tickets(columns - answers, answers)
    });
    let effects: Vec<usize> = (0..columns).map(|_| dice.below(EFFECT)).collect();
    let types = skewed_tickets(0, TYPES);
    let favourites = [(); TYPES].map(|()| [(); ANSWERS.len()].map(|()| dice.below(TICKETS)));

    let mut batch = Batch::default();
    for row in 1..=ROWS {
        let favourite = &favourites[types[dice.below(TICKETS)] as usize];
        let answers: [u32; ANSWERS.len()] = std::array::from_fn(|question| {
            let roll = dice.below(16 * TICKETS);
            let leans = roll / TICKETS < LEAN_IN_16;
            let ticket = std::hint::select_unpredictable(leans, favourite[question], roll);
            questions[question][ticket % TICKETS]
        });
        let noise: usize = (0..3).map(|_| dice.below(NOISE)).sum();
        let score = noise + answers.iter().map(|&column| effects[column as usize]).sum::<usize>();
        batch.entries.extend(answers.map(|column| (u64::from(column) + 1, 1.0)));
        batch.end_row(if score >= THRESHOLD { 1.0 } else { -1.0 });
        if row % BATCH_ROWS == 0 || row == ROWS {
            builder.append(&batch)?;
            batch.clear();
        }
    }
    Ok(())
}

/// A lottery over `count` numbers from `first`, in which the odds fall with the square of the rank.
fn skewed_tickets(first: usize, count: usize) -> [u32; TICKETS] {
    std::array::from_fn(|ticket| {
        let share = ticket * count;
        (first + 2 * share / (TICKETS * (count + 2) - share)) as u32
    })
}
