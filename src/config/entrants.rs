//! From an `[algorithms.LABEL]` table to a curve of the comparison.

use indexmap::IndexMap;
use toml::Value;

use super::key::Key;
use super::keys::Algorithm;
use super::kinds::{AUTO, default_of};
use super::plan::Entrant;
use super::spelling::one_of;
use super::switch::Switch;
use super::{ConfigError, Document};
use crate::algorithm::{Ability, Choice, Kind, Method, MethodError, STEP_SIZE, Setting};
use crate::text::is_formula;

/// Fills in the table's defaults.
pub(super) fn entrant(
    label: &str,
    keys: &mut Algorithm,
    [factorizes, timed]: [bool; 2],
    document: &Document,
) -> Result<Entrant, ConfigError> {
    let table = Key::from("algorithms").child(label);
    let refuse = |reason: String| document.error(table.clone(), reason);
    if !is_safe_in_tables(label) {
        return Err(refuse(format!("needs a label of {SAFE_TEXT}")));
    }
    let names: Vec<&str> = document.kinds.list.iter().map(Kind::name).collect();
    let place = one_of(keys.kind.get_or_insert(label.into()), &names)
        .map_err(|reason| refuse(format!("has no `kind`, so its label {reason}")))?;
    let kind = &document.kinds.list[place];
    if factorizes && !kind.factorizes() {
        let name = kind.name();
        return Err(refuse(format!("cannot run: {name} does not apply to factorization")));
    }

    let (mut method, mut tuned) = (Method::from(kind.clone()), Vec::new());
    let mut given = std::mem::take(&mut keys.settings);
    // A step size suits the other settings that it was chosen with, so those are then left alone.
    let by_hand = given.get(STEP_SIZE).is_some_and(|step| !step.is_str());
    for setting in kind.settings() {
        let default =
            || default_of(&Setting { tuned: setting.tuned && !by_hand, ..setting.clone() });
        let mut value = given.shift_remove(setting.name).unwrap_or_else(default);
        if value.as_str() == Some(AUTO) {
            tuned.push(setting.clone());
        } else {
            let choice: Choice = value.try_into().expect("the schema allows only choices");
            method = method.with(setting.name, choice.clone()).map_err(|error| {
                let MethodError::Value { allowed, .. } = error else { unreachable!("{error}") };
                document
                    .error(table.child(setting.name), format!("must be {allowed}, not {choice}"))
            })?;
            // 1 and 1.0 are one experiment.
            value = default_of(&setting.fixed_at(choice));
        }
        keys.settings.insert(setting.name.into(), value);
    }
    refuse_foreign(given, &table, document)?;
    if keys.title.as_deref().is_some_and(|title| !is_safe_in_tables(title)) {
        return Err(document.error(table.child("title"), format!("must be text of {SAFE_TEXT}")));
    }
    let windowed = document.kinds.list.iter().filter(|kind| kind.can(Ability::KeepWindow));
    let windowed = windowed.map(Kind::name).collect::<Vec<_>>().join(" or ");
    let switch = |key| Switch { document, key };
    switch(table.child("kind")).limit(
        table.child("window"),
        &mut keys.window,
        kind.can(Ability::KeepWindow),
        &windowed,
    )?;
    switch("budget.unit".into()).limit(table.child("cost"), &mut keys.cost, timed, "time")?;
    let (title, window, cost) = (keys.title.clone(), keys.window, keys.cost);
    Ok(Entrant { label: label.into(), title, method, tuned, window, cost })
}

pub(super) const SAFE_TEXT: &str = "1 to 60 printable characters that does not start with =+-@*";

pub(super) fn is_safe_in_tables(text: &str) -> bool {
    !(text.trim().is_empty()
        || is_formula(text)
        || text.trim_start().starts_with('*')
        || text.contains(char::is_control)
        || text.chars().count() > 60)
}

/// Refuses the settings of other kinds.
fn refuse_foreign(
    settings: IndexMap<String, Value>,
    table: &Key,
    document: &Document,
) -> Result<(), ConfigError> {
    let kind = Switch { document, key: table.child("kind") };
    settings.into_iter().try_for_each(|(name, value)| {
        let needs = document.kinds.having(&name).join(" or ");
        kind.limit(table.child(name), &mut Some(value), false, &needs)
    })
}
