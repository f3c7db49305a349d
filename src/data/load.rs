//! From a request to a data set.

use super::SYNTHETIC_CENSUS;
use super::catalogue::{self, OnDownload, Store};
use super::classes::Classes;
use super::reader::{Part, Reader};
use super::text::Input;
use super::{DataError, DataFault, Dataset, Description, Request, Rows, RowsView, Source};
use crate::Objective;

/// The valid values of [`Source::Named`].
pub fn names() -> Vec<&'static str> {
    let listed = catalogue::entries().iter().map(|entry| entry.name.as_str());
    [SYNTHETIC_CENSUS].into_iter().chain(listed).collect()
}

/// Reads, checks and prepares the rows, on the threads of the current rayon pool.
///
/// While a named data set is downloaded, `on_download` gets the bytes so far and their total.
pub fn load(request: &Request, on_download: OnDownload) -> Result<Dataset, DataError> {
    if request.source == Source::Stdin && request.test == Some(Source::Stdin) {
        return Err(DataFault::StdinTwice.in_file(&Input::stdin().name));
    }
    let ratings = request.objective == Objective::Factorization;
    let mut reader = Reader::new(ratings);
    let training = read(&mut reader, &request.source, on_download)?;
    let test =
        request.test.as_ref().map(|test| read(&mut reader, test, on_download)).transpose()?;
    let has_id_zero = reader.has_id_zero();
    let mut rows = reader.finish();

    let all = rows.view();
    let (training_rows, test_rows) =
        (all.slice(0..training.rows), all.slice(training.rows..all.len()));
    if let Some(test) = test.as_ref().filter(|_| has_id_zero) {
        if is_shifted(training_rows, test_rows) {
            return Err(DataFault::ShiftedIds(test.file.clone()).in_file(&training.file));
        }
        if is_shifted(test_rows, training_rows) {
            return Err(DataFault::ShiftedIds(training.file).in_file(&test.file));
        }
    }
    let mut description = Description {
        name: match &request.source {
            Source::File(path) => path.file_name().unwrap_or_default().display().to_string(),
            Source::Stdin => training.file.clone(),
            Source::Named(name) => name.clone(),
        },
        hash: rows.digest(),
        rows: training.rows,
        test_rows: test_rows.len(),
        features: all.features(),
        nonzeros: training_rows.nonzeros(),
        label_mapping: None,
    };
    if request.objective == Objective::Logistic {
        let classes = Classes::new(training_rows, request.positive.as_deref())
            .map_err(|fault| fault.in_file(&training.file))?;
        if let Some(test) = test {
            classes.check_test(test_rows).map_err(|fault| fault.in_file(&test.file))?;
        }
        description.label_mapping = classes.mapping();
        rows.map_labels(|label| classes.class_of(label));
    }
    if !ratings {
        prepare(&mut rows, request).map_err(|fault| fault.in_file(&training.file))?;
    }
    Ok(Dataset { rows, description })
}

/// Whether the lowest id is too common in `lower` to be missing from `higher` by chance, and the
/// highest id is in `higher` alone.
fn is_shifted(lower: RowsView, higher: RowsView) -> bool {
    let having =
        |rows: RowsView, column| rows.iter().filter(|row| row.columns().contains(&column)).count();
    let expected = having(lower, 0) as f64 / lower.len() as f64 * higher.len() as f64;
    expected >= 10.0 && having(higher, 0) == 0 && having(lower, lower.features() as u32 - 1) == 0
}

fn prepare(rows: &mut Rows, request: &Request) -> Result<(), DataFault> {
    if request.unit_rows {
        rows.scale_to_unit_length();
    }
    if request.intercept {
        rows.try_append_intercept()?;
    }
    Ok(())
}

fn read(reader: &mut Reader, source: &Source, on_download: OnDownload) -> Result<Part, DataError> {
    match source {
        Source::File(path) => reader.read(Input::open(path)?),
        Source::Stdin => reader.read(Input::stdin()),
        Source::Named(name) if name == SYNTHETIC_CENSUS => reader.read_census(),
        Source::Named(name) => {
            let entry = catalogue::entry(name)?;
            reader.check_format(name, entry.ratings)?;
            let path = Store::from_environment().fetch(entry, on_download)?;
            let part = reader.read(Input::open(&path)?)?;
            entry.check_rows(part.rows).map_err(|fault| fault.in_file(&part.file))?;
            Ok(part)
        }
    }
}
