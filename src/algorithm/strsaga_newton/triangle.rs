//! A symmetric matrix that is a sum of terms c·xxᵀ, kept as its lower triangle.

use nalgebra::{DMatrix, DMatrixView, DVector};

use crate::data::Row;

/// A row is dense if it has this many nonzeros, and more than a third of the features.
const DENSE_NONZEROS: usize = 8;
/// Dense rows are added this many at a time, by products of matrices.
const BLOCK_ROWS: usize = 128;
/// Each product covers this many columns, which leaves out most of the upper triangle.
const PANEL_COLUMNS: usize = 128;

#[derive(Debug)]
pub(super) struct Triangle {
    size: usize,
    /// Has room to grow. What stands above the diagonal means nothing.
    matrix: DMatrix<f64>,
    /// The dense rows that wait for [`Triangle::flush`], one after another, and their factors.
    block: Vec<f64>,
    factors: Vec<f64>,
    sorted: Sorted,
}

/// Scratch space for putting a row's entries in order.
#[derive(Debug, Default)]
struct Sorted {
    entries: Vec<(u32, f64)>,
    lists: (Vec<u32>, Vec<f64>),
}

impl Sorted {
    fn of(&mut self, row: Row) -> (&[u32], &[f64]) {
        self.entries.extend(row.entries().map(|(column, value)| (column as u32, value)));
        self.entries.sort_unstable_by_key(|&(column, _)| column);
        self.lists.0.clear();
        self.lists.1.clear();
        self.lists.extend(self.entries.drain(..));
        (&self.lists.0, &self.lists.1)
    }
}

impl Default for Triangle {
    fn default() -> Self {
        Self::from_lower(DMatrix::zeros(0, 0))
    }
}

impl Triangle {
    pub fn from_lower(matrix: DMatrix<f64>) -> Self {
        let (block, factors, sorted) = Default::default();
        Self { size: matrix.nrows(), matrix, block, factors, sorted }
    }

    /// Only its lower triangle counts, and only after a flush.
    pub fn lower(&self) -> DMatrixView<'_, f64> {
        self.matrix.view((0, 0), (self.size, self.size))
    }

    pub fn grow(&mut self, size: usize) {
        self.size = self.size.max(size);
        if size > self.matrix.nrows() {
            let room = size.max(self.matrix.nrows() * 9 / 8);
            self.matrix.resize_mut(room, room, 0.0);
        }
    }

    /// Adds `factor`·xxᵀ, by the next flush at the latest.
    #[inline(always)]
    pub fn add(&mut self, row: Row, factor: f64) {
        let nonzeros = row.columns().len();
        if nonzeros >= DENSE_NONZEROS && 3 * nonzeros > self.size {
            self.add_dense(row, factor);
        } else {
            self.add_sparse(row, factor);
        }
    }

    #[inline(always)]
    fn add_sparse(&mut self, row: Row, factor: f64) {
        let room = self.matrix.nrows();
        let matrix = self.matrix.as_mut_slice();
        let (mut columns, mut values) = (row.columns(), row.values());
        if !columns.is_sorted() {
            (columns, values) = self.sorted.of(row);
        }
        for (place, (&column, value)) in columns.iter().zip(values).enumerate() {
            let (line, scaled) = (&mut matrix[column as usize * room..][..room], factor * value);
            for (&other, value) in columns[place..].iter().zip(&values[place..]) {
                line[other as usize] += scaled * value;
            }
        }
    }

    #[inline(always)]
    fn add_dense(&mut self, row: Row, factor: f64) {
        let start = self.block.len();
        self.block.resize(start + self.size, 0.0);
        let dense = &mut self.block[start..];
        row.entries().for_each(|(column, value)| dense[column] = value);
        self.factors.push(factor);
        if self.factors.len() == BLOCK_ROWS {
            self.flush();
        }
    }

    pub fn flush(&mut self) {
        if self.factors.is_empty() {
            return;
        }
        let (size, count) = (self.size, self.factors.len());
        let rows = DMatrixView::from_slice(&self.block, size, count);
        for first in (0..size).step_by(PANEL_COLUMNS) {
            let (height, width) = (size - first, PANEL_COLUMNS.min(size - first));
            let mut scaled = rows.rows(first, width).transpose();
            for line in scaled.as_mut_slice().chunks_exact_mut(count) {
                line.iter_mut().zip(&self.factors).for_each(|(value, factor)| *value *= factor);
            }
            let mut panel = self.matrix.view_mut((first, first), (height, width));
            panel.gemm(1.0, &rows.rows(first, height), &scaled, 1.0);
        }
        self.block.clear();
        self.factors.clear();
    }

    /// Sets one feature's row and column to zero.
    pub fn clear(&mut self, column: usize) {
        self.flush();
        self.matrix.row_mut(column).fill(0.0);
        self.matrix.column_mut(column).fill(0.0);
    }

    pub fn clear_all(&mut self) {
        self.matrix.fill(0.0);
    }

    pub fn diagonal(&self, column: usize) -> f64 {
        self.matrix[(column, column)]
    }

    pub fn times(&self, vector: &DVector<f64>) -> DVector<f64> {
        let mut product = DVector::zeros(self.size);
        product.sygemv(1.0, &self.lower(), vector, 0.0);
        product
    }
}

/// The lower triangle, column by column.
pub(super) fn pack(matrix: DMatrixView<f64>) -> impl Iterator<Item = f64> {
    places(matrix.nrows()).map(move |place| matrix[place])
}

/// The reverse of [`pack`], if there are as many numbers as that size takes.
pub(super) fn unpack(size: usize, numbers: &[f64]) -> Option<DMatrix<f64>> {
    (numbers.len() == size.checked_mul(size + 1)? / 2).then(|| {
        let mut matrix = DMatrix::zeros(size, size);
        places(size).zip(numbers).for_each(|(place, &number)| matrix[place] = number);
        matrix
    })
}

fn places(size: usize) -> impl Iterator<Item = (usize, usize)> {
    (0..size).flat_map(move |column| (column..size).map(move |row| (row, column)))
}
