//! The weights that minimise the sums: the solution of (H + penalty·I)w = b.

use nalgebra::DVector;

use super::factor::Factor;
use super::quadratic::Reading;
use super::sums::Sums;
use crate::algorithm::State;
use crate::data::Row;

/// Up to this many features, a new factor costs no more than iterating with an old one.
const FEW_FEATURES: usize = 32;
/// A new factor costs about one iteration for this many features.
const FEATURES_PER_ITERATION: usize = 12;
/// A factor of d features is not renewed for its age before d³ over this many rows have changed.
/// With thousands of features, renewing it would otherwise take nearly all the time.
const FEATURES_CUBED_PER_CHANGE: u64 = 20_000;
/// The share of the excess risk that iterations may leave: for quadratics that are the loss
/// itself, and for those that later visits will correct anyway.
const EXACT_TOLERANCE: f64 = 1e-24;
const ROUGH_TOLERANCE: f64 = 1e-2;

#[derive(Clone, Debug, Default)]
pub(super) struct Solver {
    weights: Vec<f64>,
    /// One over the system's diagonal, and its penalty, as of the last solve.
    compliances: Vec<f64>,
    penalty: f64,
    factor: Option<Factor>,
}

impl Solver {
    pub fn grow(&mut self, features: usize) {
        let features = features.max(self.weights.len());
        self.weights.resize(features, 0.0);
        self.compliances.resize(features, self.compliance_if_absent());
    }

    /// The weight of a column, which is 0 for an unknown one.
    pub fn weight(&self, column: usize) -> f64 {
        self.weights.get(column).copied().unwrap_or(0.0)
    }

    /// The leverage takes only the system's diagonal, so it costs no more than the prediction.
    #[inline(always)]
    pub fn read(&self, row: Row) -> Reading {
        let (weights, compliances) = (&self.weights, &self.compliances[..self.weights.len()]);
        let (mut prediction, mut reach) = (0.0, 0.0);
        for (column, value) in row.entries() {
            prediction += weights[column] * value;
            reach += compliances[column] * (value * value);
        }
        Reading { prediction, leverage: row.weight() * reach }
    }

    /// Reads the system's diagonal.
    pub fn gauge(&mut self, sums: &Sums, penalty: f64) {
        self.penalty = penalty;
        for (column, compliance) in self.compliances.iter_mut().enumerate() {
            *compliance = 1.0 / (sums.hessian().diagonal(column) + penalty);
        }
    }

    /// Iterates with the old factor, unless the sample of `rows` has outgrown it or the iterations
    /// have come to cost as much as a new one.
    pub fn solve(&mut self, sums: &Sums, penalty: f64, rows: usize, is_exact: bool) {
        self.gauge(sums, penalty);
        let features = sums.present().count();
        let lifetime = (rows as u64 / 2).max((features as u64).pow(3) / FEATURES_CUBED_PER_CHANGE);
        let is_recent = |factor: &Factor| sums.changes() < factor.changes + lifetime;
        if let Some(mut factor) = self.factor.take().filter(is_recent) {
            let tolerance = if is_exact { EXACT_TOLERANCE } else { ROUGH_TOLERANCE };
            if self.iterate(sums, &mut factor, tolerance, features / FEATURES_PER_ITERATION) {
                self.factor = Some(factor);
                return;
            }
        }
        let factor = Factor::new(sums, penalty);
        self.weights.fill(if factor.is_some() { 0.0 } else { f64::NAN });
        factor.iter().for_each(|factor| factor.solve(sums.pull(), penalty, &mut self.weights));
        self.factor = factor.filter(|_| features > FEW_FEATURES);
    }

    /// Conjugate gradients from the current weights, preconditioned by the factor, and by the
    /// diagonal in the columns that it lacks. Returns whether they reached the tolerance.
    fn iterate(&mut self, sums: &Sums, factor: &mut Factor, tolerance: f64, most: usize) -> bool {
        let (penalty, ridge, hessian) = (self.penalty, factor.ridge, sums.hessian());
        let times = |vector: &DVector<f64>| {
            let added = |column, _, value| value * (penalty + ridge * hessian.diagonal(column));
            hessian.times(vector) + vector.map_with_location(added)
        };
        let precondition = |factor: &Factor, vector: &DVector<f64>| {
            let mut solution =
                vector.map_with_location(|at, _, value| value * self.compliances[at]);
            factor.solve(vector.as_slice(), penalty, solution.as_mut_slice());
            solution
        };

        let mut weights = DVector::from_column_slice(&self.weights);
        let mut residual = DVector::from_column_slice(sums.pull()) - times(&weights);
        let mut direction = precondition(factor, &residual);
        let mut excess = residual.dot(&direction);
        let goal = tolerance * excess;
        while excess != 0.0 {
            let change = times(&direction);
            let length = excess / direction.dot(&change);
            if !(length > 0.0 && length.is_finite()) {
                return false;
            }
            weights.axpy(length, &direction, 1.0);
            residual.axpy(-length, &change, 1.0);
            let preconditioned = precondition(factor, &residual);
            let before = std::mem::replace(&mut excess, residual.dot(&preconditioned));
            if excess <= goal {
                break;
            }
            factor.extra_iterations += 1;
            if factor.extra_iterations > most {
                return false;
            }
            direction.axpy(1.0, &preconditioned, excess / before);
        }
        self.weights.copy_from_slice(weights.as_slice());
        true
    }

    pub fn discard_factor(&mut self) {
        self.factor = None;
    }

    /// Makes a column as if no row had ever had it.
    pub fn clear(&mut self, column: usize) {
        (self.weights[column], self.compliances[column]) = (0.0, self.compliance_if_absent());
        self.factor.iter_mut().for_each(|factor| factor.clear(column));
    }

    fn compliance_if_absent(&self) -> f64 {
        if self.penalty > 0.0 { 1.0 / self.penalty } else { 0.0 }
    }

    pub fn save(&self, state: &mut State) {
        state.put("weights", self.weights.iter().copied());
        state.put("compliances", self.compliances.iter().copied());
        state.put("penalty", [self.penalty]);
        self.factor.iter().for_each(|factor| factor.save(state));
    }

    pub fn restore(features: usize, state: &State) -> Option<Self> {
        let list = |name| state.list(name).filter(|it| it.len() == features).map(<[f64]>::to_vec);
        let [penalty] = state.numbers("penalty")?;
        let factor = match state.list("factor") {
            Some(_) => Some(Factor::restore(features, state)?),
            None => None,
        };
        Some(Self { weights: list("weights")?, compliances: list("compliances")?, penalty, factor })
    }
}
