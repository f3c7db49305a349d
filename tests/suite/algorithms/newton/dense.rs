//! STRSAGA-Newton as docs/variants.md states it. Every solve adds up its dense system afresh.

use std::ops::Range;

use ndarray::{Array1, Array2, Axis, s};
use strsaga::data::RowsView;
use strsaga::model::{Linear, Loss};

use crate::samples::dense_row;

/// An earlier system's inverse, over the features that have been in the sample ever since.
struct Old {
    inverse: Array2<f64>,
    penalty: f64,
    changes: usize,
    extra_iterations: usize,
}

pub struct Newton<'a> {
    model: Linear,
    rows: RowsView<'a>,
    sample: Range<usize>,
    /// The curvature c and the offset o of each row.
    quadratics: Vec<(f64, f64)>,
    pub w: Array1<f64>,
    /// H's diagonal and the penalty at the last solve.
    diagonal: Array1<f64>,
    penalty: f64,
    old: Option<Old>,
    changes: usize,
    next_revisit: usize,
    batch: usize,
    unsolved: usize,
    /// The solves that needed no new inverse.
    pub iterated: usize,
}

impl<'a> Newton<'a> {
    pub fn new(model: Linear, rows: RowsView<'a>) -> Self {
        Self {
            model,
            rows,
            sample: 0..0,
            quadratics: vec![(0.0, 0.0); rows.len()],
            w: Array1::zeros(rows.features()),
            diagonal: Array1::zeros(rows.features()),
            penalty: model.l2 * rows.row(0).weight(),
            old: None,
            changes: 0,
            next_revisit: 0,
            batch: 1,
            unsolved: 0,
            iterated: 0,
        }
    }

    /// One tick, whose budget is enough for it to end with a solve.
    pub fn tick(&mut self, arrived: usize, budget: u64, window: usize) {
        for _ in 0..if arrived == 0 { 0 } else { budget } {
            if self.model.loss == Loss::Logistic && self.unsolved >= self.batch {
                self.solve();
            }
            if self.sample.end < arrived {
                self.sample.end += 1;
                self.visit(self.sample.end - 1, 300.0);
            } else if self.model.loss == Loss::Logistic {
                if !self.sample.contains(&self.next_revisit) {
                    self.next_revisit = self.sample.start;
                }
                self.next_revisit += 1;
                self.visit(self.next_revisit - 1, 1e6);
            }
        }
        self.solve();
        while self.sample.len() > window {
            self.sample.start += 1;
            (self.changes, self.unsolved) = (self.changes + 1, self.unsolved + 1);
        }
        for column in (0..self.w.len()).filter(|&it| !self.has(it)).collect::<Vec<_>>() {
            self.w[column] = 0.0;
            if let Some(old) = &mut self.old {
                old.inverse.row_mut(column).fill(0.0);
                old.inverse.column_mut(column).fill(0.0);
            }
        }
        self.solve();
    }

    fn has(&self, column: usize) -> bool {
        self.rows
            .slice(self.sample.clone())
            .iter()
            .any(|it| it.columns().contains(&(column as u32)))
    }

    fn visit(&mut self, point: usize, most_leverage: f64) {
        let (row, (old_c, old_o)) = (self.rows.row(point), self.quadratics[point]);
        let (x, y) = (dense_row(row, self.w.len()), row.label());
        let slope = |z: f64| -y / (1.0 + (y * z).exp());
        let near = |z: f64| if y * z < -30.0 { -30.0 * y } else { z };
        let z = near(x.dot(&self.w));
        let old_slope = old_c * z - old_o;
        let leverage = row.weight() * (&x * &x / (&self.diagonal + self.penalty)).sum();
        let leverage = if leverage > 1.0 { leverage.min(most_leverage) } else { 0.0 };
        let t = near(root(|t| t - z + leverage * (slope(t) - old_slope)));

        let mut c = slope(t).abs() * (1.0 - slope(t).abs());
        if y * t < 0.0 {
            c = c.max(((t / 2.0).tanh() / (2.0 * t)).min((slope(z) - old_slope).abs()));
        }
        c = if (c - old_c).abs() <= 0.1 * old_c { old_c } else { c.max(old_c / 4.0) };
        self.quadratics[point] = match self.model.loss {
            Loss::Logistic => (c, c * t - slope(t)),
            Loss::Squared => (1.0, y),
        };
        self.changes += usize::from(self.quadratics[point].0 != old_c);
        self.unsolved += 1;
    }

    fn solve(&mut self) {
        if std::mem::take(&mut self.unsolved) == 0 {
            return;
        }
        let (n, rows) = (self.sample.len(), self.rows.slice(self.sample.clone()));
        let (hessian, b) = system(rows, &self.quadratics[self.sample.clone()]);
        let features = (0..b.len()).filter(|&it| self.has(it)).count();
        self.batch = (n / 4).max(n.min(features)).max(1);
        (self.diagonal, self.penalty) =
            (hessian.diag().to_owned(), self.model.l2 * rows.total_weight());
        let a = hessian + self.penalty * Array2::eye(b.len());

        let lifetime = (n / 2).max(features.pow(3) / 20_000);
        let recent = self.old.take().filter(|old| self.changes - old.changes < lifetime);
        if let Some(mut old) = recent
            && let Some(w) = self.conjugate_gradients(&a, &b, &mut old, features / 12)
        {
            (self.w, self.old, self.iterated) = (w, Some(old), self.iterated + 1);
            return;
        }
        let mut inverse = inverse(a);
        self.w = inverse.dot(&b);
        (0..b.len()).filter(|&it| !self.has(it)).for_each(|it| inverse[(it, it)] = 0.0);
        let old =
            Old { inverse, penalty: self.penalty, changes: self.changes, extra_iterations: 0 };
        self.old = (features > 32).then_some(old);
    }

    fn conjugate_gradients(
        &self,
        a: &Array2<f64>,
        b: &Array1<f64>,
        old: &mut Old,
        most: usize,
    ) -> Option<Array1<f64>> {
        let mut m = &old.inverse * (old.penalty / self.penalty);
        m.diag_mut().zip_mut_with(&a.diag(), |m, a| *m = if *m == 0.0 { 1.0 / a } else { *m });
        let tolerance = if self.model.loss == Loss::Squared { 1e-24 } else { 1e-2 };
        let size = |r: &Array1<f64>| r.dot(&m.dot(r));
        let (mut w, mut r) = (self.w.clone(), b - a.dot(&self.w));
        let (mut p, first) = (m.dot(&r), size(&r));
        while old.extra_iterations <= most {
            let (before, length) = (size(&r), size(&r) / p.dot(&a.dot(&p)));
            (w, r) = (w + length * &p, r - length * a.dot(&p));
            if size(&r) <= tolerance * first {
                return Some(w);
            }
            p = m.dot(&r) + size(&r) / before * p;
            old.extra_iterations += 1;
        }
        None
    }
}

/// The optimum for the squared loss, from the normal equations.
pub fn ridge(rows: RowsView, l2: f64) -> Array1<f64> {
    let (hessian, b) = system(rows, &Vec::from_iter(rows.iter().map(|row| (1.0, row.label()))));
    inverse(hessian + l2 * rows.total_weight() * Array2::eye(b.len())).dot(&b)
}

/// H and b.
fn system(rows: RowsView, quadratics: &[(f64, f64)]) -> (Array2<f64>, Array1<f64>) {
    let mut x = Array2::zeros((rows.len(), rows.features()));
    let (mut c, mut o) = (Array1::zeros(rows.len()), Array1::zeros(rows.len()));
    for (point, (row, quadratic)) in rows.iter().zip(quadratics).enumerate() {
        x.row_mut(point).assign(&dense_row(row, rows.features()));
        (c[point], o[point]) = (row.weight() * quadratic.0, row.weight() * quadratic.1);
    }
    (x.t().dot(&(&x * &c.insert_axis(Axis(1)))), x.t().dot(&o))
}

/// By Gauss and Jordan, for a positive definite matrix.
fn inverse(matrix: Array2<f64>) -> Array2<f64> {
    let size = matrix.nrows();
    let mut both =
        ndarray::concatenate![Axis(1), matrix, Array2::eye(size)].as_standard_layout().into_owned();
    for k in 0..size {
        let pivot = &both.row(k) / both[(k, k)];
        for mut row in both.rows_mut() {
            let factor = -row[k];
            row.scaled_add(factor, &pivot);
        }
        both.row_mut(k).assign(&pivot);
    }
    both.slice(s![.., size..]).to_owned()
}

/// Of a rising function, by bisection.
fn root(function: impl Fn(f64) -> f64) -> f64 {
    let halve = |(low, high): (f64, f64), _| match (low + high) / 2.0 {
        middle if function(middle) < 0.0 => (middle, high),
        middle => (low, middle),
    };
    (0..90).fold((-1e9, 1e9), halve).1
}
