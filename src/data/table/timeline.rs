//! The times of a file's rows, until it is known whether the day or the month comes first.

use super::TableFault;
use super::date::Readings;
use crate::data::error::Located;
use crate::data::{DataFault, Excerpt};

#[derive(Default)]
pub struct Timeline {
    readings: Vec<Readings>,
    /// The first date, and its line, that cannot have the day first; that cannot have the month
    /// first; and that can have either.
    examples: [Option<(u64, Excerpt)>; 3],
}

impl Timeline {
    pub fn push(&mut self, readings: Readings, text: &[u8], line: u64) {
        let [day_first, month_first] = readings;
        let shows = [day_first.is_nan(), month_first.is_nan(), day_first != month_first];
        if let Some(kind) = shows.iter().position(|&it| it) {
            self.examples[kind].get_or_insert_with(|| (line, Excerpt::of(text)));
        }
        self.readings.push(readings);
    }

    pub fn clear(&mut self) {
        self.readings.clear();
        self.examples = Default::default();
    }

    /// Adds later times, whose lines are counted from `lines_above`. Returns the bytes that they take.
    pub fn append(&mut self, later: &Self, lines_above: u64) -> Result<usize, DataFault> {
        self.readings.try_reserve(later.readings.len())?;
        self.readings.extend_from_slice(&later.readings);
        for (example, later) in self.examples.iter_mut().zip(&later.examples) {
            if let (None, Some((line, text))) = (&example, later) {
                *example = Some((lines_above + line, text.clone()));
            }
        }
        Ok(2 * size_of_val(&later.readings[..]))
    }

    /// One time for each row. What the dates have shown also holds for a later file.
    pub fn resolve(&mut self) -> Result<Vec<f64>, Located> {
        let reading = match self.examples.clone() {
            [Some(one), Some(other), _] => {
                let (line, text) = if one.0 > other.0 { one } else { other };
                return Err(Located::at(line, TableFault::MixedDates(text)));
            }
            [None, None, Some((line, text))] => {
                return Err(Located::at(line, TableFault::AmbiguousDate(text)));
            }
            [not_day_first, ..] => usize::from(not_day_first.is_some()),
        };
        Ok(std::mem::take(&mut self.readings).into_iter().map(|it| it[reading]).collect())
    }
}
