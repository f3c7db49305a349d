//! Whether one score changed by more than chance, when many are looked at together.

use std::cmp::Ordering;

use serde::Serialize;
use statrs::distribution::{DiscreteCDF, Hypergeometric};

use super::side::{Incomparable, Side};
use crate::results::{Measure, Paired, Score, Scorecard};

/// One algorithm's score in one cell, then and now.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Change {
    /// The cell's values; empty for a run.
    pub cell: String,
    /// The algorithm's label.
    pub algorithm: String,
    /// The score.
    pub measure: Measure,
    /// The old and the new median.
    pub medians: [Option<f64>; 2],
    /// How many of the old and of the new repeats diverged.
    pub diverged: [usize; 2],
    /// New over old. Its interval allows for how many comparisons there are.
    pub paired: Paired,
    /// The verdict.
    pub outcome: Outcome,
}

/// The chance of a false alarm that all the comparisons share between them.
const FALSE_ALARMS: f64 = 0.05;

/// What became of one score.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Outcome {
    /// It is the same in every repeat.
    Same,
    /// It differs by no more than chance, the reference's accuracy and the margin.
    Unresolved,
    /// It is better by more than that.
    Better,
    /// It is worse by more than that.
    Worse,
}

/// The chance of a false alarm that each single test is allowed, by Bonferroni's rule.
#[derive(Clone, Copy)]
pub(super) struct Levels {
    ratio: f64,
    divergence: f64,
}

impl Levels {
    /// Only tests that could raise an alarm take a share.
    pub fn of(cases: &[Case]) -> Self {
        let changed = cases.iter().filter(|case| !case.is_same()).count();
        // All the measures of one algorithm diverge together.
        let algorithms = cases.chunk_by(|one, next| std::ptr::eq(one.cards.1, next.cards.1));
        let erratic = algorithms.filter(|cases| cases[0].may_diverge_by_chance()).count();
        let share = if erratic > 0 { FALSE_ALARMS / 2.0 } else { FALSE_ALARMS };
        // No interval is narrower than the usual 95% one.
        let ratio = (share / changed.max(1) as f64).min(FALSE_ALARMS / 2.0);
        Self { ratio, divergence: share / erratic.max(1) as f64 }
    }
}

/// One measure of one algorithm in one cell.
pub(super) struct Case<'a> {
    cell: &'a str,
    same_streams: bool,
    /// The old and the new.
    cards: (&'a Scorecard, &'a Scorecard),
    measure: Measure,
    /// The new and the old score of each repeat. There is at least one.
    pairs: Vec<(Score, Score)>,
}

impl<'a> Case<'a> {
    pub fn new(
        (old, new): (&'a Side, &'a Side),
        cards: (&'a Scorecard, &'a Scorecard),
        measure: Measure,
    ) -> Option<Self> {
        let (pairs, same_streams) =
            (cards.1.pairs(cards.0, measure), old.config["seed"] == new.config["seed"]);
        (!pairs.is_empty()).then_some(Self { cell: &new.name, same_streams, cards, measure, pairs })
    }

    pub fn judge(&self, levels: Levels, margin: f64) -> Result<Change, Incomparable> {
        let Self { cards: (old, new), measure, .. } = *self;
        let higher_is_better = measure.higher_is_better() == Some(true);
        let ratio = |pairs: &[_]| Paired::with_tail(pairs, higher_is_better, levels.ratio);
        let mut sound = self.pairs.clone();
        sound.retain(|(new, old)| !new.has_diverged() && !old.has_diverged());
        let paired = ratio(&sound).or_else(|| ratio(&self.pairs)).expect("there are pairs");

        let (rose, fell) = (|it: f64| it > 1.0 + margin, |it: f64| it < 1.0 / (1.0 + margin));
        let [low, high] = paired.interval;
        let outcome = match self.divergences(levels.divergence)? {
            _ if self.is_same() => Outcome::Same,
            Ordering::Greater => Outcome::Worse,
            Ordering::Less => Outcome::Better,
            _ if self.pairs.len() == 1 && (rose(paired.bounds[0]) || fell(paired.bounds[1])) => {
                return Err(self.too_few("changed, but one repeat cannot tell that from chance"));
            }
            _ if !rose(low) && !fell(high) => Outcome::Unresolved,
            _ if rose(low) == higher_is_better => Outcome::Better,
            _ => Outcome::Worse,
        };
        Ok(Change {
            cell: self.cell.into(),
            algorithm: new.algorithm.label.clone(),
            measure,
            medians: [old, new].map(|card| card.spread(measure).map(|it| it.median)),
            diverged: [old.diverged, new.diverged],
            paired,
            outcome,
        })
    }

    fn is_same(&self) -> bool {
        self.pairs.iter().all(|(new, old)| new.value == old.value)
    }

    /// How many of the paired repeats diverged: the new, and the old.
    fn diverged(&self) -> (u64, u64) {
        let add = |(now, then), (new, old): &(Score, Score)| {
            (now + u64::from(new.has_diverged()), then + u64::from(old.has_diverged()))
        };
        self.pairs.iter().fold((0, 0), add)
    }

    fn may_diverge_by_chance(&self) -> bool {
        let (now, then) = self.diverged();
        !self.same_streams && (1..2 * self.pairs.len() as u64).contains(&(now + then))
    }

    /// Whether it diverges more often now. On the same streams no difference is chance.
    fn divergences(&self, level: f64) -> Result<Ordering, Incomparable> {
        let ((now, then), repeats) = (self.diverged(), self.pairs.len() as u64);
        if self.same_streams || now == then {
            return Ok(now.cmp(&then));
        }
        let chance = if now.abs_diff(then) == repeats {
            // All against none is likeliest if each repeat is the toss of a coin.
            1.0 / (4_f64.powf(repeats as f64) - 2.0)
        } else {
            // Fisher's exact test.
            let law = Hypergeometric::new(2 * repeats, now + then, repeats);
            law.expect("no more repeats diverge than there are").cdf(now.min(then))
        };
        match chance <= level {
            true => Ok(now.cmp(&then)),
            false if (now, then) == (repeats, 0) => Err(self.too_few(
                "now diverges in every repeat, but under another seed so few could do so by chance",
            )),
            false => Ok(Ordering::Equal),
        }
    }

    fn too_few(&self, finding: &str) -> Incomparable {
        let (label, cell) = (&self.cards.1.algorithm.label, self.cell);
        let place = if cell.is_empty() { String::new() } else { format!("in the cell {cell}, ") };
        Incomparable(format!("{place}{label} {finding}; run both with more repeats"))
    }
}
