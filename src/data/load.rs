//! From a request to a data set.

use std::path::Path;

use super::catalogue::{self, OnDownload, Store};
use super::given::matrix_of;
use super::prepare::Raw;
use super::reader::{Part, Reader};
use super::table::Purpose;
use super::text::{Input, is_usual_for_ratings};
use super::{BUILT_IN, DataError, DataFault, Dataset, Description, Request, RowsView, Source};
use crate::Objective;

/// Reads, checks and prepares the rows, on the threads of the current rayon pool.
///
/// While a named data set is downloaded, `on_download` gets the bytes so far and their total.
pub fn load(request: &Request, on_download: OnDownload) -> Result<Dataset, DataError> {
    let is_logistic = request.objective == Objective::Logistic;
    load_with(request, is_logistic, on_download)
}

/// [`load`] for a look at the data: labels stay as they are, however many classes they make.
/// See [`Dataset::label_names`] for text labels.
pub fn survey(request: &Request, on_download: OnDownload) -> Result<Dataset, DataError> {
    let mut dataset = load_with(request, false, on_download)?;
    if dataset.objective == Objective::Logistic {
        dataset.objective = Objective::Squared;
    }
    Ok(dataset)
}

fn load_with(request: &Request, maps: bool, on_download: OnDownload) -> Result<Dataset, DataError> {
    if request.source == Source::Stdin && request.test == Some(Source::Stdin) {
        return Err(DataFault::StdinTwice.in_file(&Input::stdin().name));
    }
    if let Some((name, matrix)) = matrix_of(&request.source) {
        return matrix.load(name, request, maps);
    }
    let purpose = match request.objective {
        Objective::Logistic => Purpose::Classes,
        Objective::Squared => Purpose::Values,
        Objective::Factorization => Purpose::Ratings,
    };
    let mut reader = Reader::new(purpose, &request.columns);
    let training = read(&mut reader, &request.source, on_download)?;
    let test =
        request.test.as_ref().map(|test| read(&mut reader, test, on_download)).transpose()?;
    let has_id_zero = reader.has_id_zero();
    let mut raw = reader.finish().map_err(|fault| fault.in_file(&training.file))?;
    raw.description.rows = training.rows;
    raw.files = [training.file, test.map(|test| test.file).unwrap_or_default()];
    if has_id_zero && request.test.is_some() {
        check_numbering(&raw)?;
    }
    let classes = maps.then_some(request.columns.positive.as_deref());
    let mut dataset = raw.prepare(request.objective, classes, request.intercept)?;
    dataset.description.name = match &request.source {
        Source::File(path) => name_of_file(path, &dataset.description),
        Source::Stdin => Input::stdin().name,
        Source::Named(name) => name.clone(),
        Source::Memory(given) => {
            dataset.description.table.iter_mut().for_each(|it| it.format = "in memory".into());
            given.name().into()
        }
    };
    Ok(dataset)
}

/// Ratings files have the same few names, so their folder tells them apart.
fn name_of_file(path: &Path, found: &Description) -> String {
    let name = path.file_name().unwrap_or_default().display().to_string();
    match (catalogue::recognise(&name, found), path.parent().and_then(Path::file_name)) {
        (Some(entry), _) => entry.name.clone(),
        (None, Some(folder)) if is_usual_for_ratings(&name) => {
            format!("{}/{name}", folder.display())
        }
        _ => name,
    }
}

fn check_numbering(raw: &Raw) -> Result<(), DataError> {
    let (all, count) = (raw.rows.view(), raw.description.rows);
    let parts = [all.slice(0..count), all.slice(count..all.len())];
    match [(0, 1), (1, 0)]
        .into_iter()
        .find(|&(lower, higher)| is_shifted(parts[lower], parts[higher]))
    {
        Some((lower, higher)) => {
            Err(DataFault::ShiftedIds(raw.files[higher].clone()).in_file(&raw.files[lower]))
        }
        None => Ok(()),
    }
}

/// Whether the lowest id is too common in `lower` to be missing from `higher` by chance, and the
/// highest id is in `higher` alone.
fn is_shifted(lower: RowsView, higher: RowsView) -> bool {
    let having =
        |rows: RowsView, column| rows.iter().filter(|row| row.columns().contains(&column)).count();
    let expected = having(lower, 0) as f64 / lower.len() as f64 * higher.len() as f64;
    expected >= 10.0 && having(higher, 0) == 0 && having(lower, lower.features() as u32 - 1) == 0
}

fn read(reader: &mut Reader, source: &Source, on_download: OnDownload) -> Result<Part, DataError> {
    let name = match source {
        Source::File(path) => return reader.read(Input::open(path)?),
        Source::Stdin => return reader.read(Input::stdin()),
        Source::Memory(given) => return given.read(|input| reader.read(input)),
        Source::Named(name) => name,
    };
    if let Some(set) = BUILT_IN.iter().find(|set| set.name == name) {
        return reader.generate(set);
    }
    let entry = catalogue::entry(name)?;
    reader.check_format(name, entry.ratings)?;
    let path = Store::from_environment().fetch(entry, on_download)?;
    let part = reader.read(Input::open(&path)?)?;
    entry.check_rows(part.rows).map_err(|fault| fault.in_file(&part.file))?;
    Ok(part)
}
