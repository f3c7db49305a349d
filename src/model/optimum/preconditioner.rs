//! An approximate inverse Hessian, which is rebuilt only when that pays.

use ndarray::Array2;

use super::cholesky;
use crate::data::RowsView;
use crate::model::kernel::{self, Lanes, vectorized};

/// Beyond this many features only the Hessian's diagonal is used.
const MAX_DENSE_FEATURES: usize = 2048;

/// A sample with this many rows for each feature gives the Hessian to within a few percent.
const ROWS_PER_FEATURE: usize = 1024;

/// One matrix for all lanes, made from one of them.
#[derive(Default)]
pub struct Preconditioner {
    /// Used until a dense factor has been worth its cost.
    diagonal: Vec<f64>,
    factor: Option<Array2<f64>>,
    /// Multiplications that an exact inverse would have saved since the last factorization.
    wasted_work: f64,
    /// The mean of a row's nonzeros, and of their square.
    row_size: Option<(f64, f64)>,
}

impl Preconditioner {
    /// Notes an iteration over `rows` rows that an exact inverse would have saved.
    pub fn charge(&mut self, rows: usize) {
        let (mean, _) = self.row_size.unwrap_or_default();
        let dense_work = self.factor.as_ref().map_or(8 * self.diagonal.len(), Array2::len);
        self.wasted_work += rows as f64 * 2.0 * mean + dense_work as f64;
    }

    /// Factors the Hessian afresh once staleness has cost as much as that does, which keeps the
    /// total within twice that of the best schedule.
    pub fn update<V: Lanes>(&mut self, rows: RowsView, curvatures: &[V], lane: usize, l2: f64) {
        let features = rows.features();
        let stride = curvatures.len().div_ceil(ROWS_PER_FEATURE * features.max(1));
        let (_, mean_square) = *self.row_size.get_or_insert_with(|| row_size(rows));
        let cost = (curvatures.len() / stride) as f64 * mean_square / 2.0
            + (features as f64).powi(3) / 6.0;
        if features <= MAX_DENSE_FEATURES && self.wasted_work > cost {
            self.factor = Some(factored_hessian(rows, curvatures, lane, stride, l2));
            self.wasted_work = 0.0;
        } else if self.factor.is_none() {
            self.diagonal = vec![l2; features];
            for (index, row) in rows.visit(0..curvatures.len()) {
                let share = curvatures[index].lane(lane) / curvatures.len() as f64;
                for (column, value) in row.entries() {
                    self.diagonal[column] += share * value * value;
                }
            }
        }
    }

    /// Sets `result` to the approximate inverse times `vector`.
    #[inline(always)]
    pub fn apply<V: Lanes>(&self, vector: &[V], result: &mut [V]) {
        if let Some(factor) = &self.factor {
            result.copy_from_slice(vector);
            cholesky::solve::<f64, V>(factor.as_slice().expect("row-major"), result);
        } else {
            for ((result, &entry), diagonal) in result.iter_mut().zip(vector).zip(&self.diagonal) {
                *result = entry * diagonal.recip();
            }
        }
    }
}

fn row_size(rows: RowsView) -> (f64, f64) {
    let sizes = rows.iter().map(|row| row.columns().len() as f64);
    let (sum, squares) = sizes.fold((0.0, 0.0), |(a, b), size| (a + size, b + size * size));
    (sum / rows.len() as f64, squares / rows.len() as f64)
}

fn factored_hessian<V: Lanes>(
    rows: RowsView,
    curvatures: &[V],
    lane: usize,
    stride: usize,
    l2: f64,
) -> Array2<f64> {
    let features = rows.features();
    let mut hessian = Array2::from_diag_elem(features, l2);
    let entries = hessian.as_slice_mut().expect("row-major");
    let sample = (0..curvatures.len()).step_by(stride);
    let share = (sample.len() as f64).recip();
    vectorized(
        #[inline(always)]
        || {
            for (index, row) in rows.visit(sample) {
                let weight = curvatures[index].lane(lane) * share;
                // Columns rise along a row, so this fills the lower triangle.
                for (position, (column, value)) in row.entries().enumerate() {
                    let line = &mut entries[column * features..][..features];
                    kernel::add(row.first(position + 1), weight * value, line);
                }
            }
            cholesky::factor(entries, features);
        },
    );
    hessian
}
