//! Many rows at once, for the live learner: a matrix by its columns, or a DataFrame by its names.

use pyo3::prelude::*;
use strsaga::data::{Field, GivenColumn, Label};
use strsaga::live::{Example, Learner, LiveError, Prediction};
use xxhash_rust::xxh3::xxh3_64;

use crate::error::{self, invalid};
use crate::fitting::Visit;
use crate::frame::{self, Column, Targets, field};
use crate::matrix::{LARGEST, Matrix, View};

/// Rows are handed over in runs of about this many entries, which stay in the cache.
const RUN_ENTRIES: usize = 4096;

/// What Python gives: a list is a DataFrame's columns.
pub enum Rows<'py> {
    Matrix(Matrix<'py>),
    Frame(Vec<Column<'py>>),
}

impl<'py> FromPyObject<'_, 'py> for Rows<'py> {
    type Error = PyErr;

    fn extract(object: Borrowed<'_, 'py, PyAny>) -> PyResult<Self> {
        match object.is_instance_of::<pyo3::types::PyList>() {
            true => object.extract().map(Self::Frame),
            false => object.extract().map(Self::Matrix),
        }
    }
}

/// Rows that have been checked.
pub enum Batch<'a> {
    /// With the id of its first column.
    Matrix(View<'a>, u64),
    Frame(Vec<GivenColumn<'a>>),
}

impl Rows<'_> {
    pub fn checked(&self, py: Python, first_id: u64) -> PyResult<Batch<'_>> {
        let batch = match self {
            Self::Matrix(matrix) => Batch::Matrix(matrix.view()?, first_id),
            Self::Frame(columns) => Batch::Frame(frame::views(columns)?),
        };
        py.detach(|| batch.check()).map(|()| batch)
    }
}

impl<'a> Batch<'a> {
    pub fn len(&self) -> usize {
        match self {
            Self::Matrix(matrix, _) => matrix.rows(),
            Self::Frame(columns) => columns.first().map_or(0, |column| column.values.len()),
        }
    }

    /// The stored values.
    pub fn size(&self) -> usize {
        match self {
            Self::Matrix(matrix, _) => matrix.size(),
            Self::Frame(columns) => columns.len() * self.len(),
        }
    }

    fn check(&self) -> PyResult<()> {
        let check_column = |GivenColumn { name, values, .. }: &GivenColumn| {
            values.iter().position(|value| value.abs() > LARGEST).map_or(Ok(()), |row| {
                let value = values[row];
                Err(invalid(format!("row {row} of {name} is {value:e}, beyond ±{LARGEST:e}")))
            })
        };
        match self {
            Self::Matrix(matrix, _) => matrix.check(),
            Self::Frame(columns) => columns.iter().try_for_each(check_column),
        }
    }

    fn fields(columns: &[GivenColumn<'a>], row: usize, fields: &mut Vec<(&'a str, Field<'a>)>) {
        fields.clear();
        fields.extend(columns.iter().map(|column| (column.name, field(column, row))));
    }

    /// Each row's digest, with its label, and its weight.
    pub fn digests(&self, targets: Targets) -> impl Iterator<Item = (u64, f64)> {
        let (mut entries, mut bytes) = (Vec::new(), Vec::new());
        let of_text = |text: &str| xxh3_64(text.as_bytes());
        (0..self.len()).map(move |row| {
            let mut add = |word: u64| bytes.extend(word.to_le_bytes());
            match self {
                Self::Matrix(matrix, _) => {
                    matrix.append_row(row, 0, &mut entries);
                    entries.drain(..).flat_map(|(id, it)| [id, it.to_bits()]).for_each(&mut add);
                }
                Self::Frame(columns) => columns.iter().for_each(|it| match field(it, row) {
                    Field::Number(number) => add((number + 0.0).to_bits()),
                    Field::Text(text) => add(of_text(text)),
                    Field::Missing => add(u64::MAX),
                }),
            }
            add(match targets.label(row) {
                Label::Number(number) => number.to_bits(),
                Label::Text(text) => of_text(text),
            });
            let digest = xxh3_64(&bytes);
            bytes.clear();
            (digest, targets.weight(row))
        })
    }

    pub fn teach(&self, learner: &mut Learner, targets: Targets, visits: &[Visit]) -> PyResult<()> {
        let mut visits = visits.iter().filter(|visit| visit.weight > 0.0).peekable();
        let (mut entries, mut run, mut fields) = (Vec::new(), Vec::new(), Vec::new());
        while let Some(&Visit { row, weight }) = visits.next() {
            let label = targets.label(row);
            match self {
                Self::Frame(columns) => {
                    Self::fields(columns, row, &mut fields);
                    let learnt = learner.learn_named(Example { label, weight, entries: &fields });
                    learnt.map_err(|error| in_row(row, error))?;
                }
                Self::Matrix(matrix, first_id) => {
                    let start = entries.len();
                    matrix.append_row(row, *first_id, &mut entries);
                    run.push((label, weight, start..entries.len()));
                    if entries.len() + run.len() >= RUN_ENTRIES || visits.peek().is_none() {
                        let examples = run.drain(..).map(|(label, weight, range)| Example {
                            label,
                            weight,
                            entries: &entries[range],
                        });
                        learner.learn_batch(&Vec::from_iter(examples)).map_err(error::of_live)?;
                        entries.clear();
                    }
                }
            }
        }
        Ok(())
    }

    /// xᵀw for each row.
    pub fn scores(
        &self,
        by_id: impl Fn(&[(u64, f64)]) -> Prediction,
        by_name: impl Fn(&[(&str, Field)]) -> Result<Prediction, LiveError>,
    ) -> PyResult<Vec<f64>> {
        let (mut entries, mut fields) = (Vec::new(), Vec::new());
        let score = |row| match self {
            Self::Matrix(matrix, first_id) => {
                entries.clear();
                matrix.append_row(row, *first_id, &mut entries);
                Ok(by_id(&entries).score)
            }
            Self::Frame(columns) => {
                Self::fields(columns, row, &mut fields);
                by_name(&fields).map(|it| it.score).map_err(|error| in_row(row, error))
            }
        };
        (0..self.len()).map(score).collect()
    }
}

fn in_row(row: usize, error: LiveError) -> PyErr {
    error::of_live(match error {
        LiveError::Row(problem) => LiveError::InBatch { row, problem },
        other => other,
    })
}
