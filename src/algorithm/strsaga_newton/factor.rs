//! The Cholesky factor of the system as it once stood, which goes on serving as it changes.

use nalgebra::{Cholesky, DMatrix, DVector, Dyn};

use super::sums::Sums;
use super::triangle::{pack, unpack};
use crate::algorithm::State;

/// Shares of H's diagonal that are added to it, in turn until it factors. With collinear features
/// and a tiny penalty, rounding alone can make H indefinite.
const RIDGES: [f64; 5] = [1e-14, 1e-12, 1e-9, 1e-6, 1e-3];

/// The columns that are factored at a time.
const PANEL: usize = 128;

#[derive(Clone, Debug)]
pub(super) struct Factor {
    cholesky: Cholesky<f64, Dyn>,
    /// The column that each of its rows stands for, unless that has been cleared since.
    columns: Vec<Option<usize>>,
    /// The penalty, and the sums' count of changes, when it was made.
    penalty: f64,
    pub changes: u64,
    pub ridge: f64,
    /// The iterations that solves have needed with it, beyond one each.
    pub extra_iterations: usize,
}

impl Factor {
    /// Factors H + `penalty`·I over the columns that are present. It fails only if H has overflowed.
    pub fn new(sums: &Sums, penalty: f64) -> Option<Self> {
        let (present, hessian) = (Vec::from_iter(sums.present()), sums.hessian().lower());
        RIDGES.into_iter().find_map(|ridge| {
            let mut system = DMatrix::zeros(present.len(), present.len());
            for (place, &column) in present.iter().enumerate() {
                for (row, &other) in present.iter().enumerate().skip(place) {
                    system[(row, place)] = hessian[(other, column)];
                }
                system[(place, place)] += ridge * system[(place, place)] + penalty;
            }
            let (cholesky, columns) = (by_panels(system)?, present.iter().copied().map(Some));
            let (columns, changes) = (columns.collect(), sums.changes());
            Some(Self { cholesky, columns, penalty, changes, ridge, extra_iterations: 0 })
        })
    }

    /// Writes the solution for `vector` into `solution`, in the columns that it covers. The system
    /// is taken to have grown in proportion to its penalty.
    pub fn solve(&self, vector: &[f64], penalty: f64, solution: &mut [f64]) {
        let shrinkage = self.penalty / penalty;
        let own = self.columns.iter().map(|column| column.map_or(0.0, |at| shrinkage * vector[at]));
        let mut own = DVector::from_iterator(self.columns.len(), own);
        self.cholesky.solve_mut(&mut own);
        for (&column, &value) in self.columns.iter().zip(own.as_slice()) {
            column.into_iter().for_each(|at| solution[at] = value);
        }
    }

    /// Stops covering a column, which another feature may get next.
    pub fn clear(&mut self, column: usize) {
        self.columns.iter_mut().filter(|it| **it == Some(column)).for_each(|it| *it = None);
    }

    pub fn save(&self, state: &mut State) {
        let Self { penalty, changes, ridge, extra_iterations, .. } = *self;
        state.put("factor", [penalty, changes as f64, ridge, extra_iterations as f64]);
        state.put("factor.columns", self.columns.iter().map(|it| it.map_or(-1.0, |at| at as f64)));
        state.put("factor.lower", pack(self.cholesky.l_dirty().as_view()));
    }

    pub fn restore(features: usize, state: &State) -> Option<Self> {
        let [penalty, changes, ridge, extra_iterations] = state.numbers("factor")?;
        let column = |&at: &f64| (0.0..features as f64).contains(&at).then_some(at as usize);
        let columns: Vec<_> = state.list("factor.columns")?.iter().map(column).collect();
        let cholesky = Cholesky::pack_dirty(unpack(columns.len(), state.list("factor.lower")?)?);
        let (changes, extra_iterations) = (changes as u64, extra_iterations as usize);
        Some(Self { cholesky, columns, penalty, changes, ridge, extra_iterations })
    }
}

/// Factors a lower triangle. Going by panels leaves most of the work to products of matrices.
fn by_panels(mut matrix: DMatrix<f64>) -> Option<Cholesky<f64, Dyn>> {
    let size = matrix.nrows();
    for start in (0..size).step_by(PANEL) {
        let width = PANEL.min(size - start);
        let done = matrix.view_range(start.., ..start).into_owned();
        let mut panel = matrix.view_range(start.., start..start + width).into_owned();
        panel.gemm(-1.0, &done, &done.rows(0, width).transpose(), 1.0);
        let corner = panel.rows(0, width).into_owned().cholesky()?.unpack();
        let below = corner.solve_lower_triangular(&panel.rows_range(width..).transpose())?;
        matrix.view_mut((start, start), corner.shape()).copy_from(&corner);
        matrix.view_range_mut(start + width.., start..start + width).tr_copy_from(&below);
    }
    Some(Cholesky::pack_dirty(matrix))
}
