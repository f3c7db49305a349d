//! The built-in synthetic data set: census-like answers, one-hot encoded, with a noisy class.
//!
//! It is made with integer arithmetic only, so it is the same on every machine and in every
//! release. A test pins its hash.

use super::Rows;
use crate::random::{Draws, Seed};

/// Its name in `data.name`.
pub const SYNTHETIC_CENSUS: &str = "synthetic-census";

const ROWS: usize = 32_000;
/// How many answers each question has. Each answer is a column.
const ANSWERS: [usize; 14] = [5, 8, 6, 16, 5, 7, 14, 6, 5, 2, 2, 3, 5, 36];
/// Each person is of one type and leans to its answers, which correlates the questions.
const TYPES: usize = 12;
const LEAN_IN_16: usize = 6;
const POSITIVE_PERCENT: usize = 24;
/// Each answer adds up to this much to a person's score, and each of three noise terms up to
/// [`NOISE`]. Their ratio leaves a linear model about 85% accuracy.
const EFFECT: usize = 1000;
const NOISE: usize = 1400;
const TICKETS: usize = 4096;

pub(super) fn generate() -> Rows {
    let mut dice = Dice { draws: Seed::new(2018, 0).draws("census"), rolled: 0 };
    let mut columns = 0;
    let questions = ANSWERS.map(|answers| {
        columns += answers;
        skewed_tickets(columns - answers, answers)
    });
    let effects: Vec<usize> = (0..columns).map(|_| dice.below(EFFECT)).collect();
    let types = skewed_tickets(0, TYPES);
    let favourites = [(); TYPES].map(|()| [(); ANSWERS.len()].map(|()| dice.below(TICKETS)));

    let mut rows = Rows::default();
    let mut scores = Vec::with_capacity(ROWS);
    for _ in 0..ROWS {
        let favourite = &favourites[types[dice.below(TICKETS)] as usize];
        let answers: [u32; ANSWERS.len()] = std::array::from_fn(|question| {
            let roll = dice.below(16 * TICKETS);
            let leans = roll / TICKETS < LEAN_IN_16;
            let ticket = std::hint::select_unpredictable(leans, favourite[question], roll);
            questions[question][ticket % TICKETS]
        });
        let noise: usize = (0..3).map(|_| dice.below(NOISE)).sum();
        scores.push(noise + answers.iter().map(|&column| effects[column as usize]).sum::<usize>());
        rows.push(0.0, answers.map(|column| (column, 1.0)));
    }
    let threshold = *scores.clone().select_nth_unstable(ROWS * (100 - POSITIVE_PERCENT) / 100).1;
    for (label, score) in rows.labels_mut().zip(scores) {
        *label = if score >= threshold { 1.0 } else { -1.0 };
    }
    rows
}

/// A lottery over `count` numbers from `first`, in which the odds fall with the square of the rank.
fn skewed_tickets(first: usize, count: usize) -> [u32; TICKETS] {
    std::array::from_fn(|ticket| {
        let share = ticket * count;
        (first + 2 * share / (TICKETS * (count + 2) - share)) as u32
    })
}

struct Dice {
    draws: Draws,
    rolled: u64,
}

impl Dice {
    fn below(&mut self, bound: usize) -> usize {
        self.rolled += 1;
        self.draws.below(bound, self.rolled)
    }
}
