//! Many rows at once, for the live learner: a matrix by its columns, or a DataFrame by its names.

use pyo3::prelude::*;
use strsaga::data::{Field, GivenColumn, Label};
use strsaga::live::{Example, Learner, LiveError, Predictor};
use xxhash_rust::xxh3::xxh3_64;

use crate::error::{self, invalid};
use crate::fitting::Visit;
use crate::frame::{self, Column, Targets, field};
use crate::matrix::{LARGEST, Matrix, View, first_where};

/// Rows are handed over in runs of about this many values, which stay in the cache.
const RUN_VALUES: usize = 2048;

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
            first_where(values, |value| value.abs() > LARGEST).map_or(Ok(()), |row| {
                let value = values[row];
                Err(invalid(format!("row {row} of {name} is {value:e}, beyond ±{LARGEST:e}")))
            })
        };
        match self {
            Self::Matrix(matrix, _) => matrix.check(),
            Self::Frame(columns) => columns.iter().try_for_each(check_column),
        }
    }

    fn fields(
        columns: &[GivenColumn<'a>],
        row: usize,
    ) -> impl Iterator<Item = (&'a str, Field<'a>)> {
        columns.iter().map(move |column| (column.name, field(column, row)))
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

    /// Every visit must have a weight above 0.
    pub fn teach(&self, learner: &mut Learner, targets: Targets, visits: &[Visit]) -> PyResult<()> {
        let (mut entries, mut fields, mut ends) = (Vec::new(), Vec::new(), Vec::new());
        for run in visits.chunks(self.rows_with(RUN_VALUES)) {
            entries.clear();
            fields.clear();
            ends.clear();
            for visit in run {
                match self {
                    Self::Matrix(matrix, first) => {
                        matrix.append_row(visit.row, *first, &mut entries)
                    }
                    Self::Frame(columns) => fields.extend(Self::fields(columns, visit.row)),
                }
                ends.push(entries.len() + fields.len());
            }
            let learnt = match self {
                Self::Matrix(..) => learner.learn_batch(&examples(run, targets, &entries, &ends)),
                Self::Frame(_) => {
                    learner.learn_named_batch(&examples(run, targets, &fields, &ends))
                }
            };
            learnt.map_err(|error| match error {
                LiveError::InBatch { row, problem } => in_row(run[row].row, problem.into()),
                error => error::of_live(error),
            })?;
        }
        Ok(())
    }

    /// How many rows have about so many values.
    pub fn rows_with(&self, values: usize) -> usize {
        (values * self.len() / self.size().max(1)).clamp(1, values)
    }

    /// xᵀw for each row.
    pub fn scores(&self, model: &Predictor) -> PyResult<Vec<f64>> {
        match self {
            Self::Matrix(matrix, first_id) if matrix.width() <= matrix.size() => {
                let weights = (0..matrix.width() as u64).map(|it| model.weight(first_id + it));
                let mut scores = matrix.times(&Vec::from_iter(weights));
                scores.iter_mut().for_each(|score| *score += model.intercept().unwrap_or(0.0));
                Ok(scores)
            }
            Self::Matrix(matrix, first_id) => {
                let (mut entries, mut scores, run) =
                    (Vec::new(), Vec::new(), self.rows_with(RUN_VALUES));
                for first in (0..self.len()).step_by(run) {
                    let mut ends = vec![0];
                    entries.clear();
                    for row in (first..self.len()).take(run) {
                        matrix.append_row(row, *first_id, &mut entries);
                        ends.push(entries.len());
                    }
                    scores
                        .extend(model.score_rows(ends.windows(2).map(|it| &entries[it[0]..it[1]])));
                }
                Ok(scores)
            }
            Self::Frame(columns) => {
                let fields = |column| (0..self.len()).map(move |row| field(column, row));
                let columns = columns.iter().map(|column| (column.name, fields(column)));
                model.score_columns(self.len(), columns.collect()).map_err(error::of_live)
            }
        }
    }

    /// [`Batch::scores`] by a learner, one row at a time.
    pub fn row_scores(&self, learner: &Learner) -> PyResult<Vec<f64>> {
        let mut entries = Vec::new();
        let score = |row| match self {
            Self::Matrix(matrix, first_id) => {
                entries.clear();
                matrix.append_row(row, *first_id, &mut entries);
                Ok(learner.predict(&entries).score)
            }
            Self::Frame(columns) => learner
                .predict_named(&Vec::from_iter(Self::fields(columns, row)))
                .map(|it| it.score)
                .map_err(|error| in_row(row, error)),
        };
        (0..self.len()).map(score).collect()
    }
}

/// The rows of a run, whose entries lie one after another up to these `ends`.
fn examples<'a, Entry>(
    run: &[Visit],
    targets: Targets<'a>,
    entries: &'a [Entry],
    ends: &[usize],
) -> Vec<Example<'a, Entry>> {
    let mut start = 0;
    let example = |(&Visit { row, weight }, &end): (&Visit, &usize)| {
        let entries = &entries[std::mem::replace(&mut start, end)..end];
        Example { label: targets.label(row), weight, entries }
    };
    run.iter().zip(ends).map(example).collect()
}

fn in_row(row: usize, error: LiveError) -> PyErr {
    error::of_live(match error {
        LiveError::Row(problem) => LiveError::InBatch { row, problem },
        other => other,
    })
}
