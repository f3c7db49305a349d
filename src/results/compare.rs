//! Last week's results against today's: what changed, and whether anything got worse.

use std::collections::BTreeMap;

use serde_json::Value;

use super::program::without_paths;
use super::{Measure, Paired, Results, Scoreboard, Scorecard, Standing};
use crate::data::Description;

/// The chance of a false alarm that all the comparisons share between them.
const FALSE_ALARMS: f64 = 0.05;
/// The parts of a config that may differ between two runs of one experiment.
const FREE_KEYS: [&str; 4] = ["seed", "repeats", "algorithms", "optimum"];

/// A run, or one cell of a sweep.
#[derive(Clone, Debug)]
pub struct Side {
    /// The cell's values; empty for a run.
    pub(crate) name: String,
    pub(crate) config: Value,
    pub(crate) data: Description,
    pub(crate) board: Scoreboard,
}

impl From<&Results> for Side {
    fn from(results: &Results) -> Self {
        let (config, data) = (results.record.config.clone(), results.record.data.clone());
        Self { name: String::new(), config, data, board: results.scoreboard() }
    }
}

/// What became of one score.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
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

/// One algorithm's score in one cell, then and now.
#[derive(Clone, Debug, PartialEq, serde::Serialize)]
pub struct Change {
    /// The cell's values; empty for a run.
    pub cell: String,
    /// The algorithm's label.
    pub algorithm: String,
    /// The score.
    pub measure: Measure,
    /// The old and the new median.
    pub medians: [Option<f64>; 2],
    /// New over old, with the interval of this comparison alone.
    pub paired: Paired,
    /// The verdict, which allows for how many comparisons there are.
    pub outcome: Outcome,
}

/// All that could be paired, and what could not.
#[derive(Clone, Debug, PartialEq, serde::Serialize)]
pub struct Comparison {
    /// By cell, algorithm and measure.
    pub changes: Vec<Change>,
    /// Settings that differ, and cells or algorithms that only one side has.
    pub notes: Vec<String>,
}

/// Why two folders cannot be compared.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct Incomparable(pub(crate) String);

impl Comparison {
    /// The scores that got worse.
    pub fn regressions(&self) -> impl Iterator<Item = &Change> {
        self.changes.iter().filter(|change| change.outcome == Outcome::Worse)
    }
}

/// Pairs cells by name and algorithms by label. Without `measures` it takes each cell's lead
/// measure and the test loss. A change within the factor 1 + `margin` is none.
pub fn compare(
    old: &[Side],
    new: &[Side],
    measures: &[Measure],
    margin: f64,
) -> Result<Comparison, Incomparable> {
    let (mut cases, mut notes) = (Vec::new(), Vec::new());
    let (cells, lone) = pair_up(old, new, |side| &side.name);
    notes.extend(lone.map(|(side, cell)| format!("Only the {side} sweep has the cell {cell}.")));
    for (old, new) in cells {
        require_one_experiment(old, new)?;
        notes.extend(differences(&old.config, &new.config, true).map(|it| format!("{it}.")));
        let (cards, lone) =
            pair_up(&old.board.cards, &new.board.cards, |card| &card.algorithm.label);
        notes.extend(lone.map(|(side, label)| format!("Only the {side} results have {label}.")));
        let usual = [Measure::lead(&old.board.setting), Measure::TEST_LOSS];
        let measures = if measures.is_empty() { &usual } else { measures };
        let case =
            |cards| measures.iter().map(move |&measure| Case { sides: (old, new), cards, measure });
        cases.extend(cards.into_iter().flat_map(case).filter(|case| !case.pairs().is_empty()));
    }
    if cases.is_empty() {
        let (old, new) = (&old[0].name, &new[0].name);
        let example =
            if old == new { String::new() } else { format!(", such as `{old}` and `{new}`") };
        return Err(Incomparable(format!(
            "they have no cell, algorithm and measure in common{example}"
        )));
    }
    let tail = FALSE_ALARMS / cases.len() as f64;
    let changes = cases.iter().map(|case| case.judge(tail, margin)).collect::<Result<_, _>>()?;
    let notes = notes.into_iter().collect::<indexmap::IndexSet<_>>().into_iter().collect();
    Ok(Comparison { changes, notes })
}

struct Case<'a> {
    sides: (&'a Side, &'a Side),
    cards: (&'a Scorecard, &'a Scorecard),
    measure: Measure,
}

impl Case<'_> {
    fn pairs(&self) -> Vec<(super::Score, super::Score)> {
        self.cards.1.pairs(self.cards.0, self.measure)
    }

    fn judge(&self, tail: f64, margin: f64) -> Result<Change, Incomparable> {
        let Self { cards: (old, new), measure, .. } = *self;
        let (pairs, higher) = (self.pairs(), measure.higher_is_better() == Some(true));
        let paired = Paired::of(&pairs, higher).expect("there are pairs");
        let sound: Vec<_> =
            pairs.iter().copied().filter(|(a, b)| !a.has_diverged() && !b.has_diverged()).collect();
        let [low, high] =
            Paired::with_tail(&sound, higher, tail).map_or([0.0, f64::INFINITY], |it| it.interval);
        let (rose, fell) = (low > 1.0 + margin, high < 1.0 / (1.0 + margin));
        let outcome = match () {
            () if pairs.iter().all(|(new, old)| new.value == old.value) => Outcome::Same,
            () if self.diverges_more(new, old) => Outcome::Worse,
            () if self.diverges_more(old, new) => Outcome::Better,
            () if pairs.len() < 2 && paired.standing != Standing::Diverged => {
                let reason =
                    "one repeat cannot tell a change from chance; run both with more repeats";
                return Err(Incomparable(reason.into()));
            }
            () if rose || fell => [Outcome::Better, Outcome::Worse][usize::from(rose != higher)],
            () => Outcome::Unresolved,
        };
        let medians = [old, new].map(|card| card.spread(measure).map(|it| it.median));
        let (cell, algorithm) = (self.sides.1.name.clone(), new.algorithm.label.clone());
        Ok(Change { cell, algorithm, measure, medians, paired, outcome })
    }

    /// On the same streams one more divergence is no chance. On others, only none against all is.
    fn diverges_more(&self, card: &Scorecard, other: &Scorecard) -> bool {
        if self.sides.0.config["seed"] == self.sides.1.config["seed"] {
            let pairs = card.pairs(other, self.measure);
            let diverged = |side: fn(&(_, _)) -> super::Score| {
                pairs.iter().filter(|it| side(it).has_diverged()).count()
            };
            return diverged(|pair| pair.0) > diverged(|pair| pair.1);
        }
        other.diverged == 0 && card.diverged == card.repeats.len()
    }
}

/// The items that have the same name on both sides, and the names of the others with their side.
fn pair_up<'a, T>(
    old: &'a [T],
    new: &'a [T],
    name: fn(&T) -> &String,
) -> (Vec<(&'a T, &'a T)>, impl Iterator<Item = (&'static str, &'a String)>) {
    let mut earlier: indexmap::IndexMap<_, _> = old.iter().map(|item| (name(item), item)).collect();
    let (mut pairs, mut lone) = (Vec::new(), Vec::new());
    for item in new {
        match earlier.swap_remove(name(item)) {
            Some(old) => pairs.push((old, item)),
            None => lone.push(("new", name(item))),
        }
    }
    (pairs, earlier.into_keys().map(|name| ("old", name)).chain(lone))
}

fn require_one_experiment(old: &Side, new: &Side) -> Result<(), Incomparable> {
    let data = (old.data.hash != new.data.hash).then(|| {
        let [old, new] = [&old.data, &new.data].map(|it| format!("{} (hash {})", it.name, it.hash));
        format!("the data was {old} and is {new}")
    });
    let all: Vec<String> =
        data.into_iter().chain(differences(&old.config, &new.config, false)).collect();
    if all.is_empty() {
        return Ok(());
    }
    let place =
        if new.name.is_empty() { String::new() } else { format!(" in the cell {}", new.name) };
    Err(Incomparable(format!("they are not the same experiment{place}: {}", all.join("; "))))
}

/// The keys whose values differ, among those that are `free` to or else among the others.
fn differences(old: &Value, new: &Value, free: bool) -> impl Iterator<Item = String> + use<> {
    let mut values: BTreeMap<String, [Option<Value>; 2]> = BTreeMap::new();
    for (side, config) in [old, new].into_iter().enumerate() {
        flatten("", &without_paths(config), &mut |key, value| {
            values.entry(key).or_default()[side] = Some(value)
        });
    }
    let is_free = |key: &str| FREE_KEYS.contains(&key.split('.').next().unwrap_or(key));
    let show = |value: Option<Value>| {
        value.map_or("not set".into(), |it| it.to_string().chars().take(60).collect::<String>())
    };
    // An algorithm that only one side has is noted once, and not key by key.
    let differs = move |(key, [old, new]): &(String, [Option<Value>; 2])| {
        is_free(key) == free && old != new && !(free && (old.is_none() || new.is_none()))
    };
    values
        .into_iter()
        .filter(differs)
        .map(move |(key, [old, new])| format!("{key} was {} and is {}", show(old), show(new)))
}

fn flatten(key: &str, value: &Value, found: &mut impl FnMut(String, Value)) {
    match value.as_object() {
        None => found(key.into(), value.clone()),
        Some(table) => table.iter().for_each(|(name, value)| {
            flatten(format!("{key}.{name}").trim_start_matches('.'), value, found);
        }),
    }
}
