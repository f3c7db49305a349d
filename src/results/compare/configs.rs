//! How two configs differ, and whether they are still one experiment.

use std::collections::BTreeMap;

use serde_json::Value;

use super::{Incomparable, Side};
use crate::results::program::without_paths;

/// The parts of a config that may differ between two runs of one experiment.
const FREE_KEYS: [&str; 3] = ["seed", "repeats", "algorithms"];
const LONGEST_VALUE: usize = 60;

pub(super) fn require_one_experiment(old: &Side, new: &Side) -> Result<(), Incomparable> {
    if old.config["split_seed"].is_null() != new.config["split_seed"].is_null() {
        return Err(Incomparable(
            "one is from strsaga 0.1, in which each repeat held out test rows of its own; \
             run its config again"
                .into(),
        ));
    }
    let data = (old.data.hash != new.data.hash).then(|| {
        let [old, new] = [&old.data, &new.data].map(|it| format!("{} (hash {})", it.name, it.hash));
        format!("the data was {old} and is {new}")
    });
    let fixed = differences(old, new, |key| !FREE_KEYS.contains(&key[0].as_str()));
    let all: Vec<String> = data.into_iter().chain(fixed).collect();
    if all.is_empty() {
        return Ok(());
    }
    let place = if new.name.is_empty() { "" } else { " in the cell " };
    let (cell, all) = (&new.name, all.join("; "));
    Err(Incomparable(format!("they are not the same experiment{place}{cell}: {all}")))
}

/// A sentence for each key that differs, but for those of an algorithm that only one side has.
pub(super) fn changed_settings(old: &Side, new: &Side) -> impl Iterator<Item = String> {
    let in_both = |label: &str| [old, new].iter().all(|side| side.board.card(label).is_some());
    let shared =
        |key: &[String]| key[0] != "algorithms" || key.get(1).is_some_and(|it| in_both(it));
    differences(old, new, shared).into_iter().map(|difference| format!("{difference}."))
}

fn differences(old: &Side, new: &Side, counts: impl Fn(&[String]) -> bool) -> Vec<String> {
    let mut values: BTreeMap<Vec<String>, [Option<Value>; 2]> = BTreeMap::new();
    for (age, side) in [old, new].into_iter().enumerate() {
        let mut found = |key, value| values.entry(key).or_default()[age] = Some(value);
        flatten(Vec::new(), without_paths(&side.config), &mut found);
    }
    values.retain(|key, [old, new]| old != new && !key.is_empty() && counts(key));
    let sentence = |(key, values): (Vec<String>, [Option<Value>; 2])| {
        let [old, new] = values.map(|value| value.map_or("not set".into(), |it| it.to_string()));
        match old.len().max(new.len()) > LONGEST_VALUE {
            true => format!("{} has other values", key.join(".")),
            false => format!("{} was {old} and is {new}", key.join(".")),
        }
    };
    values.into_iter().map(sentence).collect()
}

fn flatten(key: Vec<String>, value: Value, found: &mut impl FnMut(Vec<String>, Value)) {
    let Value::Object(table) = value else { return found(key, value) };
    for (name, value) in table {
        flatten([&key[..], &[name]].concat(), value, found);
    }
}
