//! Tells a header from a row.

use std::collections::HashSet;

use super::cell::{is_missing, is_number};
use super::splitter::SampleRow;
use super::wishes::Verdict;
use super::{Purpose, Wishes, ratings};
use crate::data::ColumnName;
use crate::data::libsvm::finite;

/// How many of the rows below are compared with it.
const COMPARED: usize = 100;

pub fn judge(row: &SampleRow, below: &[SampleRow], wishes: Wishes) -> Verdict {
    let cells = &row.cells[..row.filled()];
    let numbers: Vec<&[u8]> = cells.iter().map(Vec::as_slice).filter(|it| is_number(it)).collect();
    if wishes.purpose == Purpose::Ratings {
        return if numbers.is_empty() { ratings::judge(&names(row), wishes) } else { Verdict::Row };
    }
    // Files that were joined end to end repeat their header.
    let below: Vec<_> = below.iter().filter(|it| it.cells != row.cells).take(COMPARED).collect();
    let recurs = |field: usize| below.iter().any(|other| other.get(field) == row.get(field));
    let expected = expected_names(wishes);
    let is_expected =
        |(field, name): (usize, &String)| expected.contains(&name.to_lowercase()) && !recurs(field);
    let matches = names(row).iter().enumerate().filter(|&it| is_expected(it)).count();
    if 2 * matches > cells.len() || (matches > 0 && (numbers.is_empty() || wishes.known.is_none()))
    {
        return Verdict::Certain;
    }
    let is_numeric = |&field: &usize| {
        let present = below.iter().map(|row| row.get(field)).filter(|cell| !is_missing(cell));
        let lead: i32 = present.map(|cell| if is_number(cell) { 2 } else { -1 }).sum();
        lead > 0
    };
    let numeric: Vec<usize> = (0..cells.len()).filter(is_numeric).collect();
    let names_numbers = numeric.iter().any(|&it| !is_missing(&cells[it]) && !is_number(&cells[it]));
    let is_header = if !numbers.is_empty() {
        // Years name columns, and pandas names them 0, 1, 2, …
        let first = finite(numbers[0]).unwrap_or(f64::NAN);
        let counts = (0..).zip(&numbers).all(|(step, cell)| {
            cell.iter().all(u8::is_ascii_digit) && finite(cell) == Some(first + f64::from(step))
        });
        let has_fractions = || below.iter().any(|row| row.get(1).contains(&b'.'));
        let is_evident = numbers.len() >= 5 || (numbers.len() >= 3 && has_fractions());
        counts
            && numbers.len() >= 2
            && (names_numbers || first >= 1900.0 && is_evident || first == 0.0 && is_evident)
    } else if !numeric.is_empty() {
        names_numbers
    } else {
        let all_differ = cells.iter().collect::<HashSet<_>>().len() == cells.len();
        all_differ
            && 2 * (0..cells.len()).filter(|&field| recurs(field)).count() <= cells.len()
            && wishes.known.is_none_or(|encoding| encoding.named)
    };
    if is_header { Verdict::Likely } else { Verdict::Row }
}

pub fn names(row: &SampleRow) -> Vec<String> {
    row.cells.iter().map(|cell| String::from_utf8_lossy(cell).into()).collect()
}

/// In lower case.
fn expected_names(wishes: Wishes) -> HashSet<String> {
    let chosen = wishes.columns.mentioned().filter_map(|column| match column {
        ColumnName::Name(name) if !is_number(name.as_bytes()) => Some(name.as_str()),
        _ => None,
    });
    let known = wishes.known.filter(|encoding| encoding.named).into_iter();
    let known = known.flat_map(|encoding| encoding.columns().map(|(name, _)| name));
    chosen.chain(known).filter(|name| !name.is_empty()).map(str::to_lowercase).collect()
}
