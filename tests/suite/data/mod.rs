//! Reading, fetching and generating data.

mod archives;
mod classes;
mod command;
mod download;
mod in_memory;
mod invariants;
mod libsvm;
mod live;
mod mutation;
mod properties;
mod ratings;
mod real_data;
mod rows;
mod scale;
mod synthetic;
mod tables;
mod weights;

use std::io::Write;

use strsaga::Objective;
use strsaga::data::{self, DataError, Dataset, Request, Source};
use tempfile::NamedTempFile;

use crate::setup::on_threads;

const CLASSES: Objective = Objective::Logistic;
const VALUES: Objective = Objective::Squared;
const RATINGS: Objective = Objective::Factorization;

/// Each row's label and (column, value) pairs.
type Plain = Vec<(f64, Vec<(usize, f64)>)>;

fn plain(dataset: &Dataset) -> Plain {
    plain_rows(dataset.rows())
}

fn plain_rows(rows: &data::Rows) -> Plain {
    rows.view().iter().map(|row| (row.label(), row.entries().collect())).collect()
}

fn file(bytes: impl AsRef<[u8]>) -> NamedTempFile {
    let mut file = NamedTempFile::new().unwrap();
    file.write_all(bytes.as_ref()).unwrap();
    file
}

fn source(file: &NamedTempFile) -> Source {
    Source::File(file.path().into())
}

fn load(request: &Request) -> Result<Dataset, DataError> {
    data::load(request, &|_, _| panic!("nothing is to be downloaded"))
}

fn read(bytes: impl AsRef<[u8]>, objective: Objective) -> Result<Dataset, DataError> {
    load(&Request::new(source(&file(bytes)), objective))
}

fn read_with_test(training: &str, test: &str, objective: Objective) -> Result<Dataset, DataError> {
    let (training, test) = (file(training), file(test));
    load(&Request { test: Some(source(&test)), ..Request::new(source(&training), objective) })
}

#[track_caller]
fn assert_refused(result: Result<Dataset, DataError>, line: Option<u64>, mentions: &[&str]) {
    let error =
        result.map(|dataset| dataset.description().clone()).expect_err("it should be refused");
    let message = error.to_string();
    assert_eq!(error.line, line, "{message}");
    assert!(message.starts_with(&error.file), "{message}");
    for mention in mentions {
        assert!(message.contains(mention), "{mention:?} is not in: {message}");
    }
}
