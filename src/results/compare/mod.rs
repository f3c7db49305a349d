//! Last week's results against today's: what changed, and whether anything got worse.

mod configs;
mod side;
mod verdict;

use indexmap::{IndexMap, IndexSet};
use serde::Serialize;

use super::{Measure, Scorecard};
use crate::number::short_number;
pub use side::{Incomparable, Side};
use verdict::{Case, Levels};
pub use verdict::{Change, Outcome};

/// All that could be paired, and what could not.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Comparison {
    /// A change within the factor 1 + `margin` is none.
    pub margin: f64,
    /// By cell, algorithm and measure.
    pub changes: Vec<Change>,
    /// Settings that differ, and cells or algorithms that only one side has.
    pub notes: Vec<String>,
}

impl Comparison {
    /// The scores that got worse.
    pub fn regressions(&self) -> impl Iterator<Item = &Change> {
        self.changes.iter().filter(|change| change.outcome == Outcome::Worse)
    }
}

/// Pairs cells by their values, algorithms by label and repeats by number. Without `measures` it
/// takes each cell's lead measure and the test loss.
///
/// If only the seed differs, the chance of finding any regression is at most 5%.
pub fn compare(
    old: &[Side],
    new: &[Side],
    measures: &[Measure],
    margin: f64,
) -> Result<Comparison, Incomparable> {
    if !(margin >= 0.0 && margin.is_finite()) {
        return Err(Incomparable(format!("the margin must be 0 or more, not {margin}")));
    }
    if let Some(measure) = measures.iter().find(|it| it.higher_is_better().is_none()) {
        let name = measure.name();
        return Err(Incomparable(format!("{name} has no better or worse; use another measure")));
    }
    let (mut cases, mut notes) = (Vec::new(), IndexSet::new());
    let (cells, lone) = pair_up(old, new, |side| &side.key);
    if cells.is_empty() {
        return Err(no_common_cell(old, new));
    }
    notes.extend(lone.map(|(age, it)| format!("Only the {age} sweep has the cell {}.", it.name)));
    for (old, new) in cells {
        configs::require_one_experiment(old, new)?;
        notes.extend(configs::changed_settings(old, new));
        let (cards, lone) = pair_up(&old.board.cards, &new.board.cards, |it| &it.algorithm.label);
        notes.extend(
            lone.map(|(age, it)| format!("Only the {age} results have {}.", it.algorithm.label)),
        );
        let usual = [Measure::lead(&old.board.setting), Measure::TEST_LOSS];
        let measures = if measures.is_empty() { &usual } else { measures };
        for cards in cards {
            notes.extend(changed_by_the_run(&new.name, cards));
            cases.extend(measures.iter().filter_map(|&it| Case::new((old, new), cards, it)));
        }
    }
    if cases.is_empty() {
        return Err(Incomparable("no algorithm has the measure in both of them".into()));
    }
    let levels = Levels::of(&cases);
    let changes = cases.iter().map(|case| case.judge(levels, margin)).collect::<Result<_, _>>()?;
    Ok(Comparison { margin, changes, notes: notes.into_iter().collect() })
}

fn no_common_cell(old: &[Side], new: &[Side]) -> Incomparable {
    let [old, new] = [old, new].map(|sides| match sides.first() {
        None => "empty".to_owned(),
        Some(side) if side.name.is_empty() => "a single run".to_owned(),
        Some(side) => format!("a sweep with cells such as {}", side.name),
    });
    Incomparable(format!("they have no cell in common: the old is {old}, and the new is {new}"))
}

/// What no config shows: the step sizes that tuning chose, and the costs that were measured.
fn changed_by_the_run(cell: &str, (old, new): (&Scorecard, &Scorecard)) -> Vec<String> {
    let (old, new) = (&old.algorithm, &new.algorithm);
    let steps = old.step_size.zip(new.step_size).filter(|_| old.tuned && new.tuned);
    let place = if cell.is_empty() { String::new() } else { format!(" in the cell {cell}") };
    let note = |(what, values): (&str, Option<(f64, f64)>)| {
        let (was, is) = values.filter(|(was, is)| was != is)?;
        let [was, is] = [was, is].map(short_number);
        Some(format!("The {what} of {} was {was} and is {is}{place}.", new.label))
    };
    let values = [("tuned step size", steps), ("cost", old.cost.zip(new.cost))];
    values.into_iter().filter_map(note).collect()
}

/// The items that have the same key on both sides, and the others with their side.
fn pair_up<'a, T>(
    old: &'a [T],
    new: &'a [T],
    key: fn(&T) -> &String,
) -> (Vec<(&'a T, &'a T)>, impl Iterator<Item = (&'static str, &'a T)>) {
    let mut earlier: IndexMap<_, _> = old.iter().map(|item| (key(item), Some(item))).collect();
    let (mut pairs, mut lone) = (Vec::new(), Vec::new());
    for item in new {
        match earlier.get_mut(key(item)).and_then(Option::take) {
            Some(old) => pairs.push((old, item)),
            None => lone.push(("new", item)),
        }
    }
    (pairs, earlier.into_values().flatten().map(|item| ("old", item)).chain(lone))
}
