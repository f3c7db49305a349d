//! The columns of a DataFrame, and labels, which are one such column.

use numpy::PyReadonlyArray1;
use pyo3::prelude::*;
use strsaga::data::{Field, GivenColumn, Label};

use crate::error::invalid;
use crate::matrix::{LARGEST, first_where, fits};

/// `strsaga._data.Column`: a name, numbers, and any texts that the numbers are places among.
#[derive(FromPyObject)]
pub struct Column<'py>(String, PyReadonlyArray1<'py, f64>, Option<Vec<String>>);

impl Column<'_> {
    pub fn view(&self) -> PyResult<GivenColumn<'_>> {
        Ok(GivenColumn { name: &self.0, values: self.1.as_slice()?, texts: self.2.as_deref() })
    }
}

pub fn views<'a>(columns: &'a [Column]) -> PyResult<Vec<GivenColumn<'a>>> {
    columns.iter().map(Column::view).collect()
}

#[inline]
pub fn field<'a>(column: &GivenColumn<'a>, row: usize) -> Field<'a> {
    match (column.values[row], column.texts) {
        (value, _) if value.is_nan() => Field::Missing,
        (place, Some(texts)) => Field::Text(&texts[place as usize]),
        (number, None) => Field::Number(number),
    }
}

/// The labels and weights of some rows.
#[derive(Clone, Copy)]
pub struct Targets<'a> {
    pub labels: GivenColumn<'a>,
    weights: Option<&'a [f64]>,
}

impl<'a> Targets<'a> {
    /// The library's limit on a weight.
    const HEAVIEST: f64 = 1e15;

    pub fn new(
        labels: &'a Column,
        weights: Option<&'a PyReadonlyArray1<f64>>,
        rows: usize,
    ) -> PyResult<Self> {
        let (labels, weights) = (labels.view()?, weights.map(|it| it.as_slice()).transpose()?);
        for (name, values) in [("labels", Some(labels.values)), ("weights", weights)] {
            if let Some(count) = values.map(<[_]>::len).filter(|&count| count != rows) {
                return Err(invalid(format!(
                    "there are {rows} rows and {count} {name}; give one for each row"
                )));
            }
        }
        if let Some(row) = first_where(labels.values, |label| !fits(label)) {
            return Err(invalid(format!(
                "the label of row {row} is {:e}, and must be text or a number within ±{LARGEST:e}",
                labels.values[row]
            )));
        }
        let is_bad = |(_, weight): &(usize, &f64)| !(0.0..=Self::HEAVIEST).contains(*weight);
        if let Some((row, weight)) = weights.unwrap_or_default().iter().enumerate().find(is_bad) {
            return Err(invalid(format!(
                "the weight of row {row} is {weight}, and must be from 0 to {:e}",
                Self::HEAVIEST
            )));
        }
        Ok(Self { labels, weights })
    }

    #[inline]
    pub fn label(&self, row: usize) -> Label<&'a str> {
        let value = self.labels.values[row];
        // Adding zero makes −0 and 0 the same label.
        (self.labels.texts)
            .map_or(Label::Number(value + 0.0), |it| Label::Text(&it[value as usize]))
    }

    #[inline]
    pub fn weight(&self, row: usize) -> f64 {
        self.weights.map_or(1.0, |weights| weights[row])
    }
}
