//! From a request to a data set.

mod given;
mod matrix;
mod request;

use std::path::Path;

pub use given::{Given, GivenColumn, Matrix};
pub use request::{Request, Source};

use super::catalogue::{self, OnDownload, Store};
use super::dataset::Raw;
use super::reader::{Part, Reader};
use super::table::Purpose;
use super::text::{Input, is_usual_for_ratings};
use super::{BUILT_IN, DataError, DataFault, Dataset, Description, Numbering};
use crate::Objective;

/// Reads, checks and prepares the rows, on the threads of the current rayon pool.
///
/// While a named data set is downloaded, `on_download` gets the bytes so far and their total.
pub fn load(request: &Request, on_download: OnDownload) -> Result<Dataset, DataError> {
    load_as(request, request.objective, on_download)
}

/// [`load`] for a look at the data: labels stay as they are, however many classes they make.
/// See [`Dataset::label_names`] for text labels.
pub fn survey(request: &Request, on_download: OnDownload) -> Result<Dataset, DataError> {
    let is_logistic = request.objective == Objective::Logistic;
    load_as(request, if is_logistic { Objective::Squared } else { request.objective }, on_download)
}

/// Reads the rows as the request says, and prepares them for `objective`.
fn load_as(
    request: &Request,
    objective: Objective,
    on_download: OnDownload,
) -> Result<Dataset, DataError> {
    if request.source == Source::Stdin && request.test == Some(Source::Stdin) {
        return Err(DataFault::StdinTwice.in_file(&Input::stdin().name));
    }
    let prepare =
        |raw: Raw| raw.prepare(objective, request.columns.positive.as_deref(), request.intercept);
    if let Some((name, matrix)) = matrix::of(&request.source) {
        return prepare(matrix::read(name, matrix, request)?);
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
    let mut dataset = prepare(raw)?;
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

/// Refuses two files of which one alone has the id 0, and the other alone the highest id.
fn check_numbering(raw: &Raw) -> Result<(), DataError> {
    let (all, count) = (raw.rows.view(), raw.description.rows);
    let parts = [all.slice(0..count), all.slice(count..all.len())].map(Numbering::of_columns);
    for (lower, higher) in [(0, 1), (1, 0)] {
        if parts[higher].misses_zero_of(&parts[lower])
            && parts[lower].highest_id < parts[higher].highest_id
        {
            return Err(DataFault::ShiftedIds(raw.files[higher].clone()).in_file(&raw.files[lower]));
        }
    }
    Ok(())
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
