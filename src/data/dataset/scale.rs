//! Scales features, and fills in missing numbers, by the statistics of chosen rows.

use serde::{Deserialize, Serialize};

use crate::data::{MAX_MAGNITUDE, Row, Rows};

/// How features are scaled. The intercept never is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Scale {
    /// As they are.
    None,
    /// Each row is divided by its length.
    UnitRows,
    /// Each feature is divided by its largest magnitude.
    MaxAbs,
    /// Numeric columns get mean 0 and variance 1, categories stay, and a real target gets mean 0.
    Standard,
}

#[derive(Clone, Copy, Debug)]
pub struct NumericFeature {
    pub column: u32,
    /// The column that is 1 where this one's number is missing.
    pub missing: Option<u32>,
}

/// What is known of a data set's columns.
#[derive(Clone, Debug)]
pub(super) struct Features {
    /// A table's numeric columns, in order. Sparse rows do not say which of theirs are.
    pub numeric: Option<Vec<NumericFeature>>,
    pub intercept: Option<u32>,
}

impl Features {
    pub fn has_missing(&self) -> bool {
        self.numeric.iter().flatten().any(|feature| feature.missing.is_some())
    }
}

/// A column's stored values in the fitted rows.
#[derive(Clone, Copy, Default)]
struct Tally {
    rows: usize,
    weight: f64,
    sum: f64,
    largest: f64,
    first: f64,
    varies: bool,
}

/// A column that every row gets a value in, since zeros are centred or missing numbers filled in.
struct Filled {
    feature: NumericFeature,
    mean: f64,
    centre: f64,
}

pub(super) fn most_nonzeros(rows: &Rows, features: &Features, scale: Scale) -> usize {
    let view = rows.view();
    let (Some(numeric), Scale::Standard) = (&features.numeric, scale) else {
        let missing = features.numeric.iter().flatten().filter(|it| it.missing.is_some()).count();
        // A sparse column is centred only if it is stored in most of the fitted rows.
        let centred = if scale == Scale::Standard { rows.nonzeros() } else { 0 };
        return rows.nonzeros() + centred + missing.saturating_mul(view.len());
    };
    let mut is_numeric = vec![false; view.features()];
    numeric.iter().for_each(|feature| is_numeric[feature.column as usize] = true);
    let others = view.iter().flat_map(Row::columns).filter(|&&it| !is_numeric[it as usize]).count();
    numeric.len().saturating_mul(view.len()).saturating_add(others)
}

pub(super) fn apply(
    rows: &Rows,
    features: &Features,
    scale: Scale,
    centres_labels: bool,
    fitted_on: &[usize],
) -> Rows {
    // In the order of storage, the sums are quick and do not depend on a shuffle.
    let mut fitted_on = fitted_on.to_vec();
    fitted_on.sort_unstable();
    let view = rows.view();
    let fitted = fitted_on.iter().map(|&index| view.row(index));
    let (filled, divisors) = fit(fitted.clone(), view.features(), features, scale);
    let mut is_filled = vec![false; view.features()];
    filled.iter().for_each(|it| is_filled[it.feature.column as usize] = true);
    let (mut values, mut others) = (vec![0.0; view.features()], Vec::new());

    let scaled = rows.try_rebuild(0..view.len(), |_, entries| {
        if !filled.is_empty() {
            entries.iter().for_each(|&(column, value)| values[column as usize] = value);
            std::mem::swap(entries, &mut others);
            entries.clear();
            entries.extend(filled.iter().map(|&Filled { feature, mean, centre }| {
                let is_missing = feature.missing.is_some_and(|it| values[it as usize] != 0.0);
                let value = if is_missing { mean } else { values[feature.column as usize] };
                (feature.column, value - centre)
            }));
            entries.retain(|&(_, value)| value != 0.0);
            entries.extend(others.iter().filter(|&&(column, _)| !is_filled[column as usize]));
            others.iter().for_each(|&(column, _)| values[column as usize] = 0.0);
            entries.sort_unstable_by_key(|&(column, _)| column);
        }
        if scale == Scale::UnitRows {
            let count = entries.len() - usize::from(features.intercept.is_some());
            return to_unit_length(&mut entries[..count]);
        }
        for (column, value) in entries {
            // A row that was not fitted on may be far outside the range of those that were.
            *value = (*value / divisors[*column as usize]).clamp(-MAX_MAGNITUDE, MAX_MAGNITUDE);
        }
    });
    let mut scaled = scaled.expect("the scaled rows fit");
    if centres_labels && !fitted_on.is_empty() {
        let sum: f64 = fitted.clone().map(|row| row.weight() * row.label()).sum();
        let mean = sum / fitted.map(Row::weight).sum::<f64>();
        scaled.map_labels(|label| (label - mean).clamp(-MAX_MAGNITUDE, MAX_MAGNITUDE));
    }
    scaled
}

/// The columns that are filled, and what each column is then divided by.
fn fit<'a>(
    rows: impl ExactSizeIterator<Item = Row<'a>> + Clone,
    columns: usize,
    features: &Features,
    scale: Scale,
) -> (Vec<Filled>, Vec<f64>) {
    let tallies = tally(rows.clone(), columns);
    let (count, weight) = (rows.len(), rows.clone().map(Row::weight).sum::<f64>());
    let is_standard = scale == Scale::Standard;
    let numeric = features.numeric.clone().unwrap_or_else(|| {
        let is_numeric = |it: &Tally| 2 * it.rows > count && (it.varies || it.first != 1.0);
        let columns = (0..).zip(&tallies).filter(|(_, tally)| is_numeric(tally));
        columns.map(|(column, _)| NumericFeature { column, missing: None }).collect()
    });
    let by_largest = matches!(scale, Scale::MaxAbs | Scale::Standard);
    let largest = |it: &Tally| if by_largest && it.largest > 0.0 { it.largest } else { 1.0 };
    let mut divisors: Vec<f64> = tallies.iter().map(largest).collect();

    // For each filled column: the weight of its numbers, and of its zeros among them.
    let (mut filled, mut weights) = (Vec::new(), Vec::new());
    for feature in numeric.into_iter().filter(|it| is_standard || it.missing.is_some()) {
        let stored = tallies[feature.column as usize];
        let missing = feature.missing.map_or(Tally::default(), |it| tallies[it as usize]);
        let has_zeros = stored.rows + missing.rows < count;
        let zeros =
            if has_zeros { (weight - missing.weight - stored.weight).max(0.0) } else { 0.0 };
        let is_constant = stored.rows == 0 || !(stored.varies || has_zeros);
        let mean = if is_constant { stored.first } else { stored.sum / (stored.weight + zeros) };
        filled.push(Filled { feature, mean, centre: if is_standard { mean } else { 0.0 } });
        weights.push((stored.weight + zeros, zeros));
    }
    if is_standard {
        let mut means = vec![0.0; columns];
        filled.iter().for_each(|it| means[it.feature.column as usize] = it.mean);
        // In units of the largest magnitude, no square overflows or vanishes.
        let square =
            |column: usize, value: f64| ((value - means[column]) / divisors[column]).powi(2);
        let mut squares = vec![0.0; columns];
        for row in rows {
            row.entries().for_each(|(it, value)| squares[it] += row.weight() * square(it, value));
        }
        let deviations = filled.iter().zip(weights).map(|(it, (present, zeros))| {
            let column = it.feature.column as usize;
            (column, ((squares[column] + zeros * square(column, 0.0)) / present).sqrt())
        });
        for (column, deviation) in Vec::from_iter(deviations) {
            // A column that is constant so far stays in units of its own size.
            if divisors[column] * deviation > 0.0 {
                divisors[column] *= deviation;
            }
        }
    }
    (filled, divisors)
}

fn tally<'a>(rows: impl Iterator<Item = Row<'a>>, columns: usize) -> Vec<Tally> {
    let mut tallies = vec![Tally::default(); columns];
    for row in rows {
        for (column, value) in row.entries() {
            let tally = &mut tallies[column];
            if tally.rows == 0 {
                tally.first = value;
            }
            tally.rows += 1;
            tally.weight += row.weight();
            tally.sum += row.weight() * value;
            tally.largest = tally.largest.max(value.abs());
            tally.varies |= value != tally.first;
        }
    }
    tallies
}

fn to_unit_length(entries: &mut [(u32, f64)]) {
    let squares = |entries: &[(u32, f64)]| entries.iter().map(|(_, it)| it * it).sum::<f64>();
    let mut sum = squares(entries);
    // The squares of tiny values lose digits, or vanish.
    if sum < 1e-200 {
        entries.iter_mut().for_each(|(_, value)| *value *= 1e200);
        sum = squares(entries);
    }
    if sum > 0.0 {
        let length = sum.sqrt();
        entries.iter_mut().for_each(|(_, value)| *value /= length);
    }
}
