//! What makes a row valid.

pub(super) const MAX_NONZEROS: usize = u32::MAX as usize;

/// The largest magnitude of a value or a label. Sums of squares overflow not far above it.
pub(crate) const MAX_MAGNITUDE: f64 = 1e150;
/// The largest weight of a row.
pub(crate) const MAX_WEIGHT: f64 = 1e15;

/// Why a row cannot join a [`Rows`](super::Rows).
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[allow(missing_docs, reason = "the messages are the documentation")]
#[non_exhaustive]
pub enum InvalidRow {
    #[error("the label {0:?} is not a number within ±{MAX_MAGNITUDE:e}")]
    Label(f64),
    #[error("the weight {0:?} is not a number above 0 and up to {MAX_WEIGHT:e}")]
    Weight(f64),
    #[error("the value {value:?} in column {column} is not a number within ±{MAX_MAGNITUDE:e}")]
    Value { column: u32, value: f64 },
    #[error("column {0} appears twice in the row")]
    RepeatedColumn(u32),
    #[error("column {} is beyond the last, which is {}", u32::MAX, u32::MAX - 1)]
    Column,
    #[error("the rows would have more than {} nonzeros", MAX_NONZEROS)]
    Full,
}

pub(super) fn check(
    label: f64,
    weight: f64,
    columns: &[u32],
    values: &[f64],
) -> Result<(), InvalidRow> {
    let in_range = |number: f64| number.abs() <= MAX_MAGNITUDE;
    if !in_range(label) {
        return Err(InvalidRow::Label(label));
    }
    if !(weight > 0.0 && weight <= MAX_WEIGHT) {
        return Err(InvalidRow::Weight(weight));
    }
    if let Some(index) = values.iter().position(|&value| !in_range(value)) {
        return Err(InvalidRow::Value { column: columns[index], value: values[index] });
    }
    // The feature count is one more than the largest column, and must fit 32 bits.
    if columns.contains(&u32::MAX) {
        return Err(InvalidRow::Column);
    }
    if !columns.is_sorted_by(|left, right| left < right) {
        let mut sorted = columns.to_vec();
        sorted.sort_unstable();
        if let Some(pair) = sorted.windows(2).find(|pair| pair[0] == pair[1]) {
            return Err(InvalidRow::RepeatedColumn(pair[0]));
        }
    }
    Ok(())
}

/// Sorts the row that starts at `first`, and drops its zeros. An id that repeats is the error.
pub(crate) fn tidy_up(entries: &mut Vec<(u64, f64)>, first: usize) -> Result<(), u64> {
    let row = &mut entries[first..];
    row.sort_unstable_by_key(|&(id, _)| id);
    if let Some(pair) = row.windows(2).find(|pair| pair[0].0 == pair[1].0) {
        return Err(pair[0].0);
    }
    entries.extract_if(first.., |(_, value)| *value == 0.0).for_each(drop);
    Ok(())
}
