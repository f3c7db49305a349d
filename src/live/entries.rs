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
    let mut in_order = entries.is_sorted_by(|one, next| one.0 < next.0);
    for &(_, value) in entries {
        in_order &= within_range(value)? != 0.0;
    }
    if in_order {
        return Ok(entries.into());
    }
    let mut sorted = entries.to_vec();
    tidy_up(&mut sorted, 0).map_err(BadRow::RepeatedId)?;
    Ok(sorted.into())
}

#[inline(always)]
pub(super) fn within_range(number: f64) -> Result<f64, BadRow> {
    if number.abs() <= MAX_MAGNITUDE { Ok(number) } else { Err(BadRow::Number(number)) }
}
