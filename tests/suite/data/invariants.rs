//! What holds for any bytes at all. The fuzz targets use this file too.

use std::path::Path;

use strsaga::Objective;
use strsaga::data::{self, Columns, Dataset, Request, RowReader, Rows, Scale, Source, Ticks};

/// Reads the file whole and row by row, in every way, and returns whether it is a valid data set.
pub fn check_rows(path: &Path) -> bool {
    let time = Columns { time: Some("1".into()), ..Columns::default() };
    if let Some(timed) = load(path, Objective::Logistic, time) {
        let rows = timed.description().rows;
        for ticks in [Ticks::Count(3), Ticks::Seconds(1e6), Ticks::Length(1e9)] {
            let counts = timed.tick_counts(rows, ticks);
            assert!(counts.ok().is_none_or(|counts| counts.iter().sum::<usize>() == rows));
        }
    }
    let whole = load(path, Objective::Squared, Columns::default());
    let Ok(mut reader) = RowReader::open(path).map(RowReader::with_numeric_labels) else {
        assert!(whole.is_none());
        return false;
    };
    let (streamed, faults) = drain(&mut reader);
    let again = RowReader::open(path).unwrap().encoded_as(reader.encoding().cloned());
    drain(&mut again.unlabelled());

    let Some(whole) = whole else { return false };
    assert_eq!((streamed.len(), faults), (whole.description().rows, 0));
    let columns = whole.description().table.iter().flat_map(|table| &table.columns);
    // A stream fills in missing numbers at once.
    let is_complete = columns.map(|column| column.missing).sum::<usize>() == 0;
    for (row, (label, weight, values)) in whole.rows().view().iter().zip(streamed) {
        assert_eq!((Some(row.label()), row.weight()), (label, weight));
        assert!(!is_complete || sorted(row.values().iter().copied()) == values);
    }
    true
}

/// Every rating has a user and an item, and no column is both.
pub fn check_ratings(path: &Path) -> bool {
    let Some(dataset) = load(path, Objective::Factorization, Columns::default()) else {
        return false;
    };
    let rows = dataset.rows().view().iter();
    assert!(rows.clone().all(|row| row.values() == [1.0, 1.0]));
    let last_user = rows.clone().map(|row| row.columns()[0]).max();
    assert!(last_user < rows.map(|row| row.columns()[1]).min());
    true
}

fn load(path: &Path, objective: Objective, columns: Columns) -> Option<Dataset> {
    let intercept = objective == Objective::Logistic;
    let request =
        Request { columns, intercept, ..Request::new(Source::File(path.into()), objective) };
    let dataset = data::load(&request, &|_, _| {}).ok()?;
    dataset.description().reading();
    check_storage(dataset.rows());
    check_storage(&dataset.scaled(Scale::Standard, &[0, dataset.description().rows / 2]));
    Some(dataset)
}

/// What the numeric kernels rely on.
fn check_storage(rows: &Rows) {
    for row in rows.view().iter() {
        assert!(row.label().is_finite() && row.squared_norm().is_finite() && row.weight() > 0.0);
        assert!(row.columns().is_sorted_by(|left, right| left < right));
        assert!(row.entries().all(|(column, _)| column < row.features()));
    }
}

/// A label, a weight and values.
type Streamed = (Option<f64>, f64, Vec<f64>);

/// The good rows, and the number of faults.
fn drain(reader: &mut RowReader) -> (Vec<Streamed>, usize) {
    let (mut rows, mut faults) = (Vec::new(), 0);
    loop {
        match reader.next_row() {
            Ok(Some(row)) if row.weight == 0.0 => {}
            Ok(Some(row)) => {
                assert!(row.entries.is_sorted_by(|left, right| left.0 < right.0));
                let values = sorted(row.entries.iter().map(|&(_, value)| value));
                rows.push((row.label.and_then(|label| label.number()), row.weight, values));
            }
            Ok(None) => return (rows, faults),
            Err(error) if error.line.is_some() => faults += 1,
            Err(_) => return (rows, faults + 1),
        }
    }
}

fn sorted(values: impl Iterator<Item = f64>) -> Vec<f64> {
    let mut values = Vec::from_iter(values);
    values.sort_by(f64::total_cmp);
    values
}
