//! Tells numbers from categories, and how numbers are written, from a column's first values.

use std::collections::HashSet;

use foldhash::fast::RandomState;

use super::cell::{self, Decimal};
use crate::data::Role;
use crate::data::libsvm::finite;

/// Fewer values than this may all differ, or rise, by chance.
pub const TELLING: usize = 20;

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

/// A number like `12.345` in a column whose other numbers are whole and below a thousand, which
/// is how whole numbers look where a point groups thousands.
pub fn grouped_by_points<'a>(values: &[&'a [u8]]) -> Option<&'a [u8]> {
    let is_small = |it: &&[u8]| it.len() <= 3 && finite(it).is_some_and(|it| it != 0.0);
    let is_grouped = |it: &&[u8]| it.contains(&b'.') && cell::has_two_readings(it);
    values.iter().copied().find(is_grouped).filter(|_| values.iter().any(is_small))
}
