//! Figures that describe rows, for `strsaga data info`.

use crate::data::{Row, RowsView};

/// With more distinct labels than this, only their spread is given.
const MAX_LISTED_LABELS: usize = 20;

/// The least, mean and greatest of some numbers.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Spread {
    /// The least.
    pub least: f64,
    /// The arithmetic mean.
    pub mean: f64,
    /// The greatest.
    pub greatest: f64,
}

/// What some rows look like.
#[derive(Clone, Debug, PartialEq)]
pub struct Summary {
    /// Each label and its number of rows, in ascending order, if there are few.
    pub label_counts: Option<Vec<(f64, usize)>>,
    /// The labels.
    pub labels: Spread,
    /// The rows' numbers of nonzeros.
    pub nonzeros: Spread,
    /// The rows' Euclidean lengths.
    pub norms: Spread,
}

impl Summary {
    /// Describes at least one row.
    pub fn of(rows: RowsView) -> Self {
        Self {
            label_counts: count_labels(rows),
            labels: spread(rows, Row::label),
            nonzeros: spread(rows, |row| row.columns().len() as f64),
            norms: spread(rows, |row| row.squared_norm().abs().sqrt()),
        }
    }
}

fn spread<'a>(rows: RowsView<'a>, measure: impl Fn(Row<'a>) -> f64) -> Spread {
    let (mut least, mut sum, mut greatest) = (f64::INFINITY, 0.0, f64::NEG_INFINITY);
    for number in rows.iter().map(measure) {
        (least, sum, greatest) = (least.min(number), sum + number, greatest.max(number));
    }
    Spread { least, mean: sum / rows.len() as f64, greatest }
}

fn count_labels(rows: RowsView) -> Option<Vec<(f64, usize)>> {
    let mut counts: Vec<(f64, usize)> = Vec::new();
    for label in rows.iter().map(Row::label) {
        match counts.binary_search_by(|(known, _)| known.total_cmp(&label)) {
            Ok(index) => counts[index].1 += 1,
            Err(_) if counts.len() == MAX_LISTED_LABELS => return None,
            Err(index) => counts.insert(index, (label, 1)),
        }
    }
    Some(counts)
}
