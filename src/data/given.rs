//! Tables and matrices that a program gives in place of a file.

use std::fmt;
use std::io::{Cursor, Write};
use std::sync::Arc;

use super::prepare::Raw;
use super::scale::NumericFeature;
use super::text::Input;
use super::{DataError, DataFault, Dataset, Description, Label, Request, Rows, Source, TableFault};
use crate::Objective;

/// The content of a [`Source::Memory`]. Only its clones are equal to it.
#[derive(Clone)]
pub struct Given {
    name: Arc<str>,
    content: Arc<Content>,
}

enum Content {
    /// As ARFF, which states each column's name and type, so that a file's rules apply to it.
    Table {
        text: Arc<[u8]>,
        lines_above: u64,
    },
    Matrix(Matrix),
}

/// One column of a table in memory.
#[derive(Clone, Copy, Debug)]
pub struct GivenColumn<'a> {
    /// Its name.
    pub name: &'a str,
    /// One for each row. NaN is a missing one.
    pub values: &'a [f64],
    /// If it holds text, each value is a place among these.
    pub texts: Option<&'a [String]>,
}

/// Rows whose columns keep their numbers.
#[derive(Clone, Debug)]
pub struct Matrix {
    /// The rows.
    pub rows: Rows,
    /// How many columns they have, with any empty ones at the end.
    pub columns: usize,
    /// Whether every column counts as numeric when it is scaled.
    pub dense: bool,
    /// If the labels are text, each is a place among these.
    pub label_names: Vec<String>,
}

impl Given {
    /// A table, which is read as a file with these columns would be. It is as long as the first.
    pub fn table(name: &str, columns: &[GivenColumn]) -> Self {
        let quoted = |text: &str| {
            let line = text.replace(['\n', '\r', '\0'], " ");
            format!("'{}'", line.replace('\\', "\\\\").replace('\'', "\\'"))
        };
        // Rows without quotes are read faster.
        let cell = |text: &String| match text.bytes().all(|it| it.is_ascii_alphanumeric()) {
            true if !text.is_empty() && columns.len() > 1 => text.clone(),
            _ => quoted(text),
        };
        let (mut text, mut texts) = (b"@relation table\n".to_vec(), Vec::new());
        for column in columns {
            let kind = if column.texts.is_some() { "string" } else { "numeric" };
            text.extend(format!("@attribute {} {kind}\n", quoted(column.name)).bytes());
            texts.push(column.texts.map(|it| Vec::from_iter(it.iter().map(cell))));
        }
        text.extend(b"@data\n");
        for row in 0..columns.first().map_or(0, |column| column.values.len()) {
            for (column, texts) in columns.iter().zip(&texts) {
                match (column.values.get(row).filter(|value| !value.is_nan()), texts) {
                    (None, _) => text.push(b'?'),
                    (Some(&at), Some(texts)) => {
                        text.extend(texts.get(at as usize).map_or("?", |it| it).as_bytes())
                    }
                    (Some(&number), None) => write_number(number, &mut text),
                }
                text.push(b',');
            }
            text.pop();
            text.push(b'\n');
        }
        let (text, lines_above) = (text.into(), columns.len() as u64 + 2);
        Self { name: name.into(), content: Content::Table { text, lines_above }.into() }
    }

    /// A matrix with its labels. Any test rows must be a matrix too.
    pub fn matrix(name: &str, matrix: Matrix) -> Self {
        Self { name: name.into(), content: Content::Matrix(matrix).into() }
    }

    /// What titles and errors call it.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Has a table read. An error names a row, since the user has seen no lines.
    pub(super) fn read<T>(
        &self,
        read: impl FnOnce(Input) -> Result<T, DataError>,
    ) -> Result<T, DataError> {
        let Content::Table { text, lines_above } = &*self.content else {
            return Err(DataFault::NotLikeMatrix.in_file(&self.name));
        };
        read(Input::stream(&self.name, Cursor::new(text.clone()))).map_err(|mut error| {
            if let Some(row) = error.line.take().and_then(|it| it.checked_sub(lines_above + 1)) {
                error.file += &format!(", row {row} (counted from 0)");
            }
            error
        })
    }
}

/// JSON's writer gives the same shortest digits as Rust's own, several times as fast.
fn write_number(number: f64, text: &mut Vec<u8>) {
    let written = match number.abs() < 1e15 {
        true if number as i64 as f64 == number => {
            serde_json::to_writer(text, &(number as i64)).is_ok()
        }
        true => serde_json::to_writer(text, &number).is_ok(),
        false => write!(text, "{number}").is_ok(),
    };
    assert!(written, "memory takes any number");
}

impl PartialEq for Given {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.content, &other.content)
    }
}

impl fmt::Debug for Given {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.name)
    }
}

pub(super) fn matrix_of(source: &Source) -> Option<(&str, &Matrix)> {
    let Source::Memory(given) = source else { return None };
    if let Content::Matrix(matrix) = &*given.content { Some((&given.name, matrix)) } else { None }
}

impl Matrix {
    /// Its rows and those of the request's test matrix. Without `maps`, labels stay as they are.
    pub(super) fn load(
        &self,
        name: &str,
        request: &Request,
        maps: bool,
    ) -> Result<Dataset, DataError> {
        let refuse = |fault: DataFault| fault.in_file(name);
        let is_like = |(_, test): &(_, &Self)| {
            (test.columns, test.label_names.is_empty())
                == (self.columns, self.label_names.is_empty())
        };
        let test = request.test.as_ref().map(|test| matrix_of(test).filter(is_like));
        let test = test.map(|it| it.ok_or_else(|| refuse(DataFault::NotLikeMatrix))).transpose()?;
        if let Some(column) = request.columns.mentioned().next() {
            return Err(refuse(TableFault::NoColumns(column.clone()).into()));
        } else if self.rows.view().is_empty() {
            return Err(refuse(DataFault::Empty));
        } else if request.objective == Objective::Factorization {
            return Err(refuse(DataFault::HoldsNoRatings));
        } else if request.objective == Objective::Squared && !self.label_names.is_empty() {
            return Err(refuse(DataFault::TextTargets));
        }

        let test_names = test.iter().flat_map(|(_, test)| &test.label_names);
        let mut label_names = Vec::from_iter(self.label_names.iter().chain(test_names).cloned());
        let order = |one: &String, other: &String| Label::Text(one).order(&Label::Text(other));
        label_names.sort_by(order);
        label_names.dedup();
        let relabel = |matrix: &Self, label: f64| {
            let name = matrix.label_names.get(label as usize);
            let place =
                name.and_then(|name| label_names.binary_search_by(|it| order(it, name)).ok());
            // Adding zero makes −0 and 0 the same label.
            place.map_or(label + 0.0, |place| place as f64)
        };
        let mut rows = self.rows.clone();
        rows.map_labels(|label| relabel(self, label));
        if let Some((name, test)) = test {
            for (index, row) in test.rows.view().iter().enumerate() {
                let entries = row.entries().map(|(column, value)| (column as u32, value));
                rows.try_push(relabel(test, row.label()), row.weight(), entries)
                    .map_err(|cause| DataFault::Row { index, cause }.in_file(name))?;
            }
        }
        rows.widen(self.columns);
        let numeric =
            (0..self.columns as u32).map(|column| NumericFeature { column, missing: None });
        let raw = Raw {
            rows,
            description: Description {
                name: name.into(),
                rows: self.rows.view().len(),
                ..Description::default()
            },
            files: [name, test.map_or("", |(name, _)| name)].map(Into::into),
            numeric: self.dense.then(|| numeric.collect()),
            label_names,
            ..Raw::default()
        };
        let classes = maps.then_some(request.columns.positive.as_deref());
        raw.prepare(request.objective, classes, request.intercept)
    }
}
