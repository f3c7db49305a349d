//! NumPy's and SciPy's matrices, read in place.

use numpy::ndarray::ArrayView2;
use numpy::{PyReadonlyArray1, PyReadonlyArray2};
use pyo3::prelude::*;

use crate::error::invalid;

type Vector<'py, T> = PyReadonlyArray1<'py, T>;

/// `strsaga._data.Matrix`: an array, or CSR's values, columns, row ends and width.
pub enum Matrix<'py> {
    Dense(PyReadonlyArray2<'py, f64>),
    Sparse(Vector<'py, f64>, Indices<'py>, Indices<'py>, usize),
}

impl<'py> FromPyObject<'_, 'py> for Matrix<'py> {
    type Error = PyErr;

    fn extract(object: Borrowed<'_, 'py, PyAny>) -> PyResult<Self> {
        if !object.is_instance_of::<pyo3::types::PyTuple>() {
            return Ok(Self::Dense(object.extract()?));
        }
        let (values, columns, ends, width) = object.extract()?;
        Ok(Self::Sparse(values, columns, ends, width))
    }
}

#[derive(FromPyObject)]
pub enum Indices<'py> {
    Narrow(Vector<'py, i32>),
    Wide(Vector<'py, i64>),
}

#[derive(Clone, Copy)]
pub enum IndexView<'a> {
    Narrow(&'a [i32]),
    Wide(&'a [i64]),
}

/// A matrix that can be read without the GIL.
#[derive(Clone, Copy)]
pub enum View<'a> {
    Dense(ArrayView2<'a, f64>),
    Sparse { values: &'a [f64], columns: IndexView<'a>, ends: IndexView<'a>, width: usize },
}

impl Indices<'_> {
    fn view(&self) -> PyResult<IndexView<'_>> {
        Ok(match self {
            Self::Narrow(indices) => IndexView::Narrow(indices.as_slice()?),
            Self::Wide(indices) => IndexView::Wide(indices.as_slice()?),
        })
    }
}

impl IndexView<'_> {
    fn len(self) -> usize {
        match self {
            Self::Narrow(indices) => indices.len(),
            Self::Wide(indices) => indices.len(),
        }
    }

    /// A negative index becomes one that is too large.
    #[inline(always)]
    fn at(self, place: usize) -> usize {
        match self {
            Self::Narrow(indices) => indices[place] as usize,
            Self::Wide(indices) => indices[place] as usize,
        }
    }

    fn iter(self) -> impl Iterator<Item = usize> {
        (0..self.len()).map(move |place| self.at(place))
    }
}

impl Matrix<'_> {
    pub fn view(&self) -> PyResult<View<'_>> {
        Ok(match self {
            Self::Dense(matrix) => View::Dense(matrix.as_array()),
            &Self::Sparse(ref values, ref columns, ref ends, width) => {
                let values = values.as_slice()?;
                View::Sparse { values, columns: columns.view()?, ends: ends.view()?, width }
            }
        })
    }
}

impl View<'_> {
    pub fn rows(&self) -> usize {
        match self {
            Self::Dense(matrix) => matrix.nrows(),
            Self::Sparse { ends, .. } => ends.len().saturating_sub(1),
        }
    }

    pub fn width(&self) -> usize {
        match self {
            Self::Dense(matrix) => matrix.ncols(),
            Self::Sparse { width, .. } => *width,
        }
    }

    /// The stored values.
    pub fn size(&self) -> usize {
        match self {
            Self::Dense(matrix) => matrix.len(),
            Self::Sparse { values, .. } => values.len(),
        }
    }

    /// Must pass before any row is read.
    pub fn check(&self) -> PyResult<()> {
        let all_fit = |values: &[f64]| values.iter().fold(true, |all, it| all & fits(*it));
        let is_sound = match *self {
            Self::Dense(matrix) => (matrix.as_slice_memory_order())
                .map_or_else(|| matrix.iter().all(|it| fits(*it)), all_fit),
            Self::Sparse { values, columns, ends, width } => {
                let stored = ends.iter().last().unwrap_or(0);
                if !ends.iter().is_sorted()
                    || stored > values.len().min(columns.len())
                    || columns.iter().take(stored).fold(0, usize::max) >= width.max(1)
                {
                    return Err(invalid("the sparse matrix is damaged: an index is out of range"));
                }
                all_fit(&values[..stored])
            }
        };
        let mut entries = Vec::new();
        for row in (0..self.rows()).filter(|_| !is_sound) {
            self.append_row(row, 0, &mut entries);
            if let Some((column, value)) = entries.drain(..).find(|&(_, value)| !fits(value)) {
                return Err(invalid(format!(
                    "row {row}, column {column} of the matrix is {value:e}, and a value must be a \
                     number within ±{LARGEST:e}. Correct it; only a DataFrame may have missing values"
                )));
            }
        }
        Ok(())
    }

    /// Appends a row's pairs (`first_id` + column, value) in order, without zeros. As in SciPy, the
    /// values of a repeated column add up.
    #[inline]
    pub fn append_row(&self, row: usize, first_id: u64, entries: &mut Vec<(u64, f64)>) {
        let start = entries.len();
        let mut is_tidy = true;
        match *self {
            Self::Dense(matrix) => {
                let row = matrix.row(row);
                let entry = |(column, &value): (usize, &f64)| {
                    is_tidy &= value != 0.0;
                    (first_id + column as u64, value)
                };
                match row.as_slice() {
                    Some(values) => entries.extend(values.iter().enumerate().map(entry)),
                    None => entries.extend(row.iter().enumerate().map(entry)),
                }
            }
            Self::Sparse { values, columns, ends, .. } => {
                entries.extend((ends.at(row)..ends.at(row + 1)).map(|at| {
                    is_tidy &= values[at] != 0.0;
                    (first_id + columns.at(at) as u64, values[at])
                }));
                if !entries[start..].is_sorted_by(|one, next| one.0 < next.0) {
                    entries[start..].sort_by_key(|&(id, _)| id);
                    for at in start + 1..entries.len() {
                        if entries[at].0 == entries[at - 1].0 {
                            entries[at].1 += std::mem::take(&mut entries[at - 1].1);
                        }
                    }
                    is_tidy = false;
                }
            }
        }
        if !is_tidy {
            let mut kept = start;
            for at in start..entries.len() {
                entries[kept] = entries[at];
                kept += usize::from(entries[kept].1 != 0.0);
            }
            entries.truncate(kept);
        }
    }
}

/// The library's limit, which is checked first so that a batch is learnt whole or not at all.
pub const LARGEST: f64 = 1e150;

#[inline(always)]
pub fn fits(value: f64) -> bool {
    value.abs() <= LARGEST
}
