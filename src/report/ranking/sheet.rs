//! A ranking as a reader sees it: rounded, and arranged in rows and columns.

use super::entry::{Entry, Finding, Row};
use crate::report::words::phrase;
use crate::results::{Estimate, Paired, Standing};

/// However narrow the intervals, no number gets more significant digits than this.
const MOST_DIGITS: i32 = 6;

pub(super) struct Sheet {
    /// Of the columns of text on the left.
    pub headings: Vec<String>,
    /// The headings of the other columns.
    pub columns: Vec<String>,
    pub rows: Vec<(Vec<String>, Vec<Cell>)>,
    pub notes: Vec<String>,
}

#[derive(Clone, Default)]
pub(super) struct Cell {
    pub score: Option<Amount>,
    pub ratio: Option<Amount>,
    pub bold: bool,
}

#[derive(Clone)]
pub(super) enum Amount {
    Words(String),
    Number(Number),
}

/// Such as ≤1.5e-10, 14.96% [14.90, 15.02], or 2.31e-3 [2.10, 2.55]e-3.
#[derive(Clone, Default)]
pub(super) struct Number {
    /// "≤", "≥" or nothing.
    pub relation: &'static str,
    pub digits: String,
    /// In the same unit as the digits.
    pub interval: Option<[String; 2]>,
    pub exponent: Option<i32>,
    pub is_percentage: bool,
}

impl Sheet {
    pub fn transposed(self) -> Self {
        let title = |(stub, _): &(Vec<String>, _)| {
            let named = self.headings.iter().zip(stub).filter(|(_, value)| !value.is_empty());
            Vec::from_iter(named.map(|(heading, value)| phrase(heading, value))).join(", ")
        };
        let row = |(column, name): (usize, &String)| {
            (vec![name.clone()], self.rows.iter().map(|row| row.1[column].clone()).collect())
        };
        Self {
            columns: self.rows.iter().map(title).collect(),
            rows: self.columns.iter().enumerate().map(row).collect(),
            headings: vec!["algorithm".into()],
            notes: self.notes,
        }
    }
}

/// All numbers of a row get enough digits to show the narrowest of its intervals.
pub(super) fn cells(row: &Row) -> Vec<Cell> {
    let needed = |entry: &Entry| match entry.finding {
        Finding::Mean(mean) => Some(digits_for(mean)),
        _ => None,
    };
    let least = if row.measure.is_suboptimality() { 3 } else { 4 };
    let digits = row.entries.iter().flatten().filter_map(needed).fold(least, i32::max);
    let cell = |entry: &Entry| {
        let score = match entry.finding {
            Finding::Mean(mean) if row.is_percentage => {
                let [value, low, high] = [mean.value, mean.low, mean.high].map(|it| 100.0 * it);
                let number = number(Estimate { value, low, high }, digits, false);
                Amount::Number(Number { is_percentage: true, ..number })
            }
            Finding::Mean(mean) => {
                Amount::Number(number(mean, digits, row.measure.is_suboptimality()))
            }
            Finding::AtMost(high) => Amount::Number(bound("≤", high)),
            Finding::Unresolved => Amount::Words("unresolved".into()),
            Finding::Diverged => {
                Amount::Words(format!("diverged ({}/{})", entry.diverged, row.repeats))
            }
        };
        Cell { score: Some(score), ratio: entry.ratio.and_then(ratio), bold: entry.best }
    };
    row.entries.iter().map(|entry| entry.as_ref().map(cell).unwrap_or_default()).collect()
}

fn ratio(paired: Paired) -> Option<Amount> {
    let [low, high] = paired.interval;
    Some(match (paired.ratio, paired.standing) {
        (Some(value), _) if value.is_finite() => {
            let estimate = Estimate { value, low, high };
            Amount::Number(number(estimate, digits_for(estimate).max(3), false))
        }
        (None, Standing::Lower) => Amount::Number(bound("≤", high)),
        (None, Standing::Higher) => Amount::Number(bound("≥", low)),
        _ => return None,
    })
}

fn bound(relation: &'static str, value: f64) -> Number {
    Number { relation, ..number(Estimate { value, low: 0.0, high: f64::INFINITY }, 2, false) }
}

/// The significant digits at which the ends of the interval differ from the value.
fn digits_for(Estimate { value, low, high }: Estimate) -> i32 {
    match (high - low) / 2.0 {
        reach if reach.is_normal() => (exponent(value) - exponent(reach) + 1).min(MOST_DIGITS),
        _ => 0,
    }
}

fn exponent(value: f64) -> i32 {
    if value == 0.0 { 0 } else { value.abs().log10().floor() as i32 }
}

fn number(Estimate { value, low, high }: Estimate, digits: i32, scientific: bool) -> Number {
    // 9.996 has two digits before its point once it is rounded.
    let rounded = format!("{value:.*e}", digits as usize - 1).parse().unwrap_or(value);
    let power = exponent(rounded);
    let exponent = (scientific || !(-3..5).contains(&power)).then_some(power);
    let unit = 10_f64.powi(exponent.unwrap_or(0));
    let decimals = (digits - 1 - power + exponent.unwrap_or(0)).max(0) as usize;
    let text = |number: f64| format!("{:.decimals$}", number.max(0.0) / unit);
    // Two repeats can give an interval of many powers of ten.
    let end = |number: f64| match number / unit {
        far if far >= 1e6 || (far > 0.0 && far < 10_f64.powi(-(decimals as i32))) => {
            format!("{far:.0e}")
        }
        _ => text(number),
    };
    let interval = high.is_finite().then(|| [low, high].map(end));
    Number { digits: text(value), interval, exponent, ..Number::default() }
}
