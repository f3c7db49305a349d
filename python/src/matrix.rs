//! NumPy's and SciPy's matrices, read in place.

use std::iter::zip;
use std::ops::Range;

use numpy::ndarray::{ArrayView2, ArrayViewMut1};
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

    /// Visits the index and the value at each of these places.
    #[inline(always)]
    fn pair(self, values: &[f64], places: Range<usize>, mut visit: impl FnMut(usize, f64)) {
        let values = &values[places.clone()];
        match self {
            Self::Narrow(all) => {
                zip(&all[places], values).for_each(|(&i, &x)| visit(i as usize, x))
            }
            Self::Wide(all) => zip(&all[places], values).for_each(|(&i, &x)| visit(i as usize, x)),
        }
    }

    /// Whether the first `count` are all below `bound`.
    fn are_below(self, count: usize, bound: usize) -> bool {
        match self {
            Self::Narrow(indices) => {
                let bound = bound.min(1 << 31) as u32;
                first_where(&indices[..count], |it| it as u32 >= bound).is_none()
            }
            Self::Wide(indices) => {
                first_where(&indices[..count], |it| it as usize >= bound).is_none()
            }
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
        let all_fit = |values: &[f64]| first_where(values, |it| !fits(it)).is_none();
        let is_sound = match *self {
            Self::Dense(matrix) => (matrix.as_slice_memory_order())
                .map_or_else(|| matrix.iter().all(|it| fits(*it)), all_fit),
            Self::Sparse { values, columns, ends, width } => {
                let stored = ends.iter().last().unwrap_or(0);
                if !ends.iter().is_sorted()
                    || stored > values.len().min(columns.len())
                    || !columns.are_below(stored, width)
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

    /// The product with a vector. Whatever the layout, a row is summed in the order of its columns.
    pub fn times(&self, vector: &[f64]) -> Vec<f64> {
        let mut sums = vec![0.0; self.rows()];
        match *self {
            Self::Dense(matrix) if let Some(values) = matrix.as_slice() => {
                // Four rows at a time, since each addition waits for the last of its row.
                for (sums, rows) in sums.chunks_mut(4).zip(values.chunks(4 * vector.len().max(1))) {
                    let width = vector.len();
                    let row = |row: usize| &rows[row.min(sums.len() - 1) * width..][..width];
                    let (rows, mut four) = ([row(0), row(1), row(2), row(3)], [0.0; 4]);
                    for (column, factor) in vector.iter().enumerate() {
                        (0..4).for_each(|row| four[row] += rows[row][column] * factor);
                    }
                    sums.iter_mut().zip(four).for_each(|(sum, found)| *sum = found);
                }
            }
            Self::Dense(matrix) => {
                for (column, &factor) in matrix.columns().into_iter().zip(vector) {
                    ArrayViewMut1::from(&mut sums).scaled_add(factor, &column);
                }
            }
            Self::Sparse { values, columns, ends, .. } => {
                let mut entries = Vec::new();
                for (row, sum) in sums.iter_mut().enumerate() {
                    let (mut total, mut least, mut in_order) = (0.0, 0, true);
                    columns.pair(values, ends.at(row)..ends.at(row + 1), |column, value| {
                        in_order &= column >= std::mem::replace(&mut least, column + 1);
                        total += value * vector[column];
                    });
                    *sum = total;
                    if !in_order {
                        self.append_row(row, 0, &mut entries);
                        let add = |sum, (at, value): (u64, f64)| sum + value * vector[at as usize];
                        *sum = entries.drain(..).fold(0.0, add);
                    }
                }
            }
        }
        sums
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
                let (places, mut least, mut in_order) = (ends.at(row)..ends.at(row + 1), 0, true);
                entries.resize(start + places.len(), (0, 0.0));
                let mut room = entries[start..].iter_mut();
                columns.pair(values, places, |column, value| {
                    in_order &= column >= std::mem::replace(&mut least, column + 1);
                    is_tidy &= value != 0.0;
                    *room.next().expect("it has been made") = (first_id + column as u64, value);
                });
                if !in_order {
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

/// The place of the first fault. Counting them first is faster, as it takes vector instructions.
pub fn first_where<T: Copy>(items: &[T], is_fault: impl Fn(T) -> bool) -> Option<usize> {
    let faults = items.iter().filter(|&&item| is_fault(item)).count();
    (faults > 0).then(|| items.iter().position(|&item| is_fault(item)))?
}
