//! An approximate inverse Hessian, which is rebuilt only when that pays.
//!
//! The Hessian is μI + XᵀCX, where C holds each row's share of the curvature.

use ndarray::Array2;

use super::cholesky;
use crate::data::RowsView;
use crate::model::kernel::{self, Batch, Lanes, vectorized};

/// With more features and more rows than this, only the Hessian's diagonal is used.
const MAX_DENSE_SIZE: usize = 2048;

/// A sample with this many rows for each feature gives the Hessian to within a few percent.
const ROWS_PER_FEATURE: usize = 1024;

/// The diagonal is raised by this share of itself, so that rounding cannot make the matrix
/// singular where the features dwarf μ.
const NUDGE: f64 = 1e-12;

/// The same for [`Inverse::ByRows`], which loses more digits.
const NUDGE_BY_ROWS: f64 = 1e-10;

enum Inverse {
    /// The diagonal's reciprocals, used until a dense factor has been worth its cost.
    Diagonal(Vec<f64>),
    /// The Hessian's Cholesky factor.
    ByFeatures(Array2<f64>),
    /// For fewer rows than features, Woodbury's P − PBᵀ(I + BPBᵀ)⁻¹BP. The diagonal P is `prior`,
    /// 1/μ but for the nudge. B is X with each row times its entry of `roots`, which is √C.
    ByRows { prior: Vec<f64>, roots: Vec<f64>, factor: Array2<f64> },
}

/// One matrix for all lanes, made from one of them.
pub struct Preconditioner<'a> {
    rows: RowsView<'a>,
    l2: f64,
    inverse: Inverse,
    fresh: bool,
    /// Multiplications that an exact inverse would have saved since the last factorization.
    wasted_work: f64,
    /// Multiplications that a factorization takes.
    cost: f64,
    /// The mean of a row's nonzeros, and of their square.
    row_size: Option<(f64, f64)>,
}

impl<'a> Preconditioner<'a> {
    pub fn new(rows: RowsView<'a>, l2: f64) -> Self {
        let inverse = Inverse::Diagonal(Vec::new());
        Self { rows, l2, inverse, fresh: false, wasted_work: 0.0, cost: 0.0, row_size: None }
    }

    /// Notes an iteration over `rows` rows that an exact inverse would have saved.
    pub fn charge(&mut self, rows: usize) {
        let (mean, _) = self.row_size.unwrap_or_default();
        let pass = rows as f64 * 2.0 * mean;
        let own_work = match &self.inverse {
            Inverse::Diagonal(diagonal) => 8.0 * diagonal.len() as f64,
            Inverse::ByFeatures(factor) => factor.len() as f64,
            Inverse::ByRows { factor, .. } => factor.len() as f64 + pass,
        };
        self.wasted_work += pass + own_work;
    }

    /// Whether the last update factored the Hessian.
    pub fn is_fresh(&self) -> bool {
        self.fresh
    }

    /// Whether staleness has cost as much as a factorization does. Waiting for that keeps the
    /// total within twice that of the best schedule.
    pub fn is_due(&self) -> bool {
        self.wasted_work > self.cost
    }

    /// Follows one lane's curvatures, whose rows have the weight `total`.
    pub fn update<V: Lanes>(&mut self, curvatures: &[V], lane: usize, total: f64) {
        let (rows, l2) = (self.rows.slice(0..curvatures.len()), self.l2);
        let share = |index: usize| curvatures[index].lane(lane) / total;
        let stride = rows.len().div_ceil(ROWS_PER_FEATURE * rows.features().max(1));
        let (mean, mean_square) = *self.row_size.get_or_insert_with(|| row_size(self.rows));
        let (size, wide) = (rows.len().min(rows.features()), rows.len() < rows.features());
        let products = if wide { rows.len() as f64 * mean / 4.0 } else { mean_square };
        self.cost = match size {
            ..=MAX_DENSE_SIZE => {
                (rows.len() / stride) as f64 * products / 2.0 + (size as f64).powi(3) / 12.0
            }
            _ => f64::INFINITY,
        };
        self.fresh = self.is_due();
        if self.fresh {
            self.wasted_work = 0.0;
            self.inverse =
                if wide { by_rows(rows, share, l2) } else { by_features(rows, share, stride, l2) };
        } else if matches!(self.inverse, Inverse::Diagonal(_)) || self.cost == f64::INFINITY {
            self.inverse = Inverse::Diagonal(inverse_diagonal(rows, share, l2));
        }
    }

    /// Sets `result` to the approximate inverse times `vector`.
    pub fn apply<V: Lanes>(&self, vector: &[V], result: &mut [V]) {
        vectorized!(|| {
            result.copy_from_slice(vector);
            match &self.inverse {
                Inverse::Diagonal(diagonal) => multiply(result, diagonal),
                Inverse::ByFeatures(factor) => {
                    cholesky::solve::<f64, V>(factor.as_slice().expect("row-major"), result);
                }
                Inverse::ByRows { prior, roots, factor } => {
                    multiply(result, prior);
                    let mut pulls = Vec::with_capacity(roots.len());
                    for (row, &root) in self.rows.iter().zip(roots) {
                        pulls.push(kernel::dot(row, result) * root);
                    }
                    cholesky::solve::<f64, V>(factor.as_slice().expect("row-major"), &mut pulls);
                    result.copy_from_slice(vector);
                    for ((row, &root), pull) in self.rows.iter().zip(roots).zip(pulls) {
                        kernel::add(row, pull * -root, result);
                    }
                    multiply(result, prior);
                }
            }
        });
    }
}

#[inline(always)]
fn multiply<V: Lanes>(vector: &mut [V], diagonal: &[f64]) {
    for (entry, &factor) in vector.iter_mut().zip(diagonal) {
        *entry = *entry * factor;
    }
}

fn row_size(rows: RowsView) -> (f64, f64) {
    let sizes = rows.iter().map(|row| row.columns().len() as f64);
    let (sum, squares) = sizes.fold((0.0, 0.0), |(a, b), size| (a + size, b + size * size));
    (sum / rows.len() as f64, squares / rows.len() as f64)
}

fn inverse_diagonal(rows: RowsView, share: impl Fn(usize) -> f64, l2: f64) -> Vec<f64> {
    let mut diagonal = vec![l2; rows.features()];
    for (index, row) in rows.walk(0..rows.len()) {
        let share = share(index);
        for (column, value) in row.entries() {
            diagonal[column] += share * value * value;
        }
    }
    diagonal.into_iter().map(f64::recip).collect()
}

fn by_features(rows: RowsView, share: impl Fn(usize) -> f64, stride: usize, l2: f64) -> Inverse {
    let features = rows.features();
    let mut hessian = Array2::from_diag_elem(features, l2);
    let entries = hessian.as_slice_mut().expect("row-major");
    vectorized!(|| {
        for (index, row) in rows.visit((0..rows.len()).step_by(stride)) {
            let weight = share(index) * stride as f64;
            for (position, (column, value)) in row.entries().enumerate() {
                let line = &mut entries[column * features..][..features];
                kernel::add(row.first(position + 1), weight * value, line);
            }
        }
        // Where a row's columns do not rise, its terms have gone above the diagonal.
        for (line, column) in (0..features).flat_map(|line| (0..line).map(move |it| (line, it))) {
            entries[line * features + column] += entries[column * features + line];
        }
        entries.iter_mut().step_by(features + 1).for_each(|entry| *entry *= 1.0 + NUDGE);
        cholesky::factor(entries, features);
    });
    Inverse::ByFeatures(hessian)
}

fn by_rows(rows: RowsView, share: impl Fn(usize) -> f64, l2: f64) -> Inverse {
    let size = rows.len();
    let prior = inverse_diagonal(rows, |index| share(index) * NUDGE_BY_ROWS, l2);
    let roots: Vec<f64> = (0..size).map(|index| share(index).sqrt()).collect();
    let mut factor = Array2::zeros((size, size));
    let entries = factor.as_slice_mut().expect("row-major");
    // Eight rows of BP at a time, one in each lane.
    let mut dense = vec![Batch::splat(0.0); rows.features()];
    vectorized!(|| {
        for first in (0..size).step_by(Batch::COUNT) {
            let block = rows.slice(first..size.min(first + Batch::COUNT));
            for (lane, row) in block.iter().enumerate() {
                for (column, value) in row.entries() {
                    dense[column].0[lane] = value * roots[first + lane] * prior[column];
                }
            }
            for index in first..size {
                let products = kernel::dot(rows.row(index), &dense) * roots[index];
                entries[index * size + first..][..block.len()]
                    .copy_from_slice(&products.0[..block.len()]);
            }
            for (column, _) in block.iter().flat_map(|row| row.entries()) {
                dense[column] = Batch::splat(0.0);
            }
        }
        for entry in entries.iter_mut().step_by(size + 1) {
            *entry = *entry * (1.0 + 1e-14) + 1.0;
        }
        cholesky::factor(entries, size);
    });
    Inverse::ByRows { prior, roots, factor }
}
