//! Tells numbers from categories, and finds what looks like a mistake, from a column's first values.

use std::collections::HashSet;

use foldhash::fast::RandomState;

use super::cell::{self, Decimal};
use super::date;
use crate::data::Role;
use crate::data::libsvm::finite;

/// Fewer values than this may all differ, or rise, by chance.
const TELLING: usize = 20;

/// [`Role::Number`], [`Role::Category`] or [`Role::Empty`].
///
/// Words do not make categories of a column that has as many different numbers, nor do units.
/// They are then faults, with their lines.
pub fn infer(values: &[&[u8]]) -> Role {
    let present = || values.iter().copied().filter(|value| !cell::is_missing(value));
    if present().all(|value| finite(value).is_some()) {
        return if present().next().is_some() { Role::Number } else { Role::Empty };
    }
    let distinct = distinct(present());
    let numbers = distinct.iter().filter(|value| cell::is_number(value)).count();
    let quantities = distinct.iter().filter(|value| cell::is_quantity(value)).count();
    let is_varied = distinct.len() > TELLING || 2 * distinct.len() > present().count().max(4);
    let has_units = is_varied && 10 * quantities >= 9 * distinct.len();
    if 2 * numbers >= distinct.len() || has_units { Role::Number } else { Role::Category }
}

pub fn distinct<'a>(values: impl Iterator<Item = &'a [u8]>) -> HashSet<&'a [u8], RandomState> {
    values.collect()
}

/// The mark that the numbers show, if they show only one.
pub fn decimal<'a>(numbers: impl Iterator<Item = &'a [u8]>) -> Decimal {
    let (mut point, mut comma) = (false, false);
    // Once a point has been seen, a plain number has nothing more to show.
    for number in numbers {
        if finite(number).is_none() || (!point && number.contains(&b'.')) {
            let evident = cell::evident_decimal(number);
            point |= evident == Some(Decimal::Point);
            comma |= evident == Some(Decimal::Comma);
        }
    }
    match (point, comma) {
        (true, false) => Decimal::Point,
        (false, true) => Decimal::Comma,
        _ => Decimal::Unknown,
    }
}

/// Why a column may not be meant as a feature.
pub fn doubt(name: &str, role: Role, values: &[&[u8]]) -> Option<&'static str> {
    const ID: &str = "is different in every row looked at, like an id or a time";
    let all_differ = || distinct(values.iter().copied()).len() == values.len();
    let is_whole = |value: &&[u8]| !value.is_empty() && value.iter().all(u8::is_ascii_digit);
    let is_date = |value: &&[u8]| cell::is_missing(value) || date::read(value).is_some();
    match role {
        Role::Category if values.iter().all(is_date) => Some("holds dates, each now a category"),
        Role::Category if values.len() >= TELLING / 4 && all_differ() => Some(ID),
        Role::Number if values.len() >= TELLING && values.iter().all(is_whole) => {
            let is_named_so = name.to_lowercase().ends_with("id");
            let rises = values.is_sorted_by_key(|value| (value.len(), *value));
            ((is_named_so || rises) && all_differ()).then_some(ID)
        }
        _ => None,
    }
}
