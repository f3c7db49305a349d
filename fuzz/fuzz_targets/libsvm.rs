//! The whole-file reader and the row reader agree, and neither panics.

#![no_main]

use std::io::Cursor;

use strsaga::data::{DataError, RowReader};
use strsaga::Objective;
use strsaga_fuzz::load;

/// Each row's label and values.
fn row_by_row(bytes: &[u8]) -> Result<Vec<(f64, Vec<f64>)>, DataError> {
    let mut reader = RowReader::new("input", Cursor::new(bytes.to_vec()))?;
    let (mut rows, mut fault) = (Vec::new(), None);
    loop {
        match reader.next_row() {
            Ok(Some(row)) => rows.push((row.label.unwrap().number().unwrap(), row.entries.iter().map(|e| e.1).collect())),
            Ok(None) => return fault.map_or(Ok(rows), Err),
            Err(error) if error.line.is_some() => fault = Some(error),
            Err(error) => return Err(error),
        }
    }
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let whole = load(bytes, Objective::Squared, false).map_or(Vec::new(), |dataset| {
        dataset.rows.view().iter().map(|row| (row.label(), row.values().to_vec())).collect()
    });
    assert_eq!(whole, row_by_row(bytes).unwrap_or_default());
    if !whole.is_empty() {
        let _ = load(bytes, Objective::Logistic, true);
    }
});
