//! A row as a caller gives it, and the checks that a reader would have made.

use std::borrow::Cow;

use super::BadRow;
use crate::data::{Label, LabelMap, MAX_MAGNITUDE, MAX_WEIGHT, tidy_up};

/// A row whose label may be text, and which may count more or less than once.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Example<'a, Entry = (u64, f64)> {
    /// A class, or the value to predict.
    pub label: Label<&'a str>,
    /// How many times the row counts, beside the others. With 0 it is only predicted.
    pub weight: f64,
    /// The pairs (id, value), or (name, field), in any order.
    pub entries: &'a [Entry],
}

impl<'a, Entry> Example<'a, Entry> {
    /// A row that counts once, and whose label is a number.
    pub fn new(label: f64, entries: &'a [Entry]) -> Self {
        Self { label: Label::Number(label), weight: 1.0, entries }
    }

    /// Checks the weight and the label, which `labels` then knows.
    pub(super) fn check(&self, labels: &mut LabelMap) -> Result<(), BadRow> {
        self.check_weight()?;
        if self.weight > 0.0 {
            labels.target(self.label)?;
        }
        Ok(())
    }

    pub(super) fn check_weight(&self) -> Result<(), BadRow> {
        let is_valid = (0.0..=MAX_WEIGHT).contains(&self.weight);
        if is_valid { Ok(()) } else { Err(BadRow::Weight(self.weight)) }
    }
}

/// The entries in the order of their ids, without zeros.
pub(super) fn tidy(entries: &[(u64, f64)]) -> Result<Cow<'_, [(u64, f64)]>, BadRow> {
    // One comparison of bits finds both a zero and a value that is out of range.
    let is_usual = |value: f64| value.abs().to_bits().wrapping_sub(1) < MAX_MAGNITUDE.to_bits();
    let mut least_id = 0;
    let is_tidy = |&(id, value): &(u64, f64)| {
        id >= std::mem::replace(&mut least_id, id.wrapping_add(1))
            && least_id > 0
            && is_usual(value)
    };
    if entries.iter().all(is_tidy) {
        return Ok(entries.into());
    }
    entries.iter().try_for_each(|&(_, value)| within_range(value).map(drop))?;
    let mut sorted = entries.to_vec();
    tidy_up(&mut sorted, 0).map_err(BadRow::RepeatedId)?;
    Ok(sorted.into())
}

#[inline(always)]
pub(super) fn within_range(number: f64) -> Result<f64, BadRow> {
    if number.abs() <= MAX_MAGNITUDE { Ok(number) } else { Err(BadRow::Number(number)) }
}
