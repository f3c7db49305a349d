//! The objective of a linear model on one prefix in each lane: its size, and how exactly `f64`
//! can evaluate it.

use super::exact::{ROUNDOFF, Wide};
use crate::data::{Row, RowsView};
use crate::model::kernel::{Lanes, Pair, inner};
use crate::model::loss::{Expansion, SUM_BLOCK};
use crate::model::{Linear, Loss};

/// Targets that barely vary are taken to vary by this share of their mean.
const LEAST_SPREAD: f64 = 1e-3;

pub struct Prefixes<'a, V> {
    pub model: Linear,
    pub rows: RowsView<'a>,
    /// The number of rows in each prefix.
    pub lengths: V,
    /// The sum of their weights.
    pub totals: V,
    /// The risk of w = 0.
    pub risk_at_zero: V,
    /// The targets' variance.
    spread: V,
    /// The relative error of `totals` when it is summed plainly.
    total_error: V,
    sums: Sums,
}

/// Weighted sums over the longest prefix.
#[derive(Default)]
struct Sums {
    rows: usize,
    weight: Wide<f64>,
    labels: f64,
    squared_labels: f64,
    /// For each column Σx², and Σx² with each row's [`error_growth`].
    columns: Vec<Pair>,
}

/// The risk of some weights, as computed.
#[derive(Clone, Copy)]
pub struct Evaluation<V> {
    pub risk: V,
    /// Bounds the error of this and any other evaluation near these weights.
    pub rounding: V,
    /// Bounds the root mean square of the losses' slopes.
    pub slope: V,
}

impl<'a, V: Lanes> Prefixes<'a, V> {
    /// Empty prefixes.
    pub fn new(model: Linear, rows: RowsView<'a>) -> Self {
        let [lengths, totals, risk_at_zero, spread, total_error] = [V::splat(0.0); 5];
        let sums = Sums::default();
        Self { model, rows, lengths, totals, risk_at_zero, spread, total_error, sums }
    }

    /// Lengths rise from lane to lane and from call to call.
    pub fn grow(&mut self, lengths: V) {
        self.sums.columns.resize(self.rows.features(), Pair([0.0; 2]));
        let mut lanes = Vec::new();
        for lane in 0..V::COUNT {
            self.sums.extend(self.rows, lengths.lane(lane) as usize);
            let Sums { weight, labels, squared_labels, .. } = self.sums;
            let total = weight.value();
            lanes.push([total, weight.high, labels / total, squared_labels / total]);
        }
        let [totals, plain, mean, square] = [0, 1, 2, 3].map(|k| V::from_fn(|lane| lanes[lane][k]));
        (self.lengths, self.totals) = (lengths, totals);
        self.total_error = (plain - totals).map(f64::abs) / totals;
        self.spread = square - mean * mean * (1.0 - LEAST_SPREAD.powi(2));
        self.risk_at_zero = match self.model.loss {
            Loss::Logistic => V::splat(std::f64::consts::LN_2),
            Loss::Squared => square * 0.5,
        };
    }

    /// The number of rows in the longest prefix.
    #[inline(always)]
    pub fn longest(&self) -> usize {
        self.lengths.last() as usize
    }

    /// What a tolerance is a share of.
    pub fn scale(&self, risk: V) -> V {
        match self.model.loss {
            Loss::Logistic => V::splat(1.0),
            Loss::Squared => risk.zip(self.spread, f64::max),
        }
    }

    /// Row number `index`'s weight in the lanes that have it, and zero in the rest.
    #[inline(always)]
    pub fn weight(&self, index: usize, row: Row) -> V {
        V::splat(index as f64).if_below(self.lengths, V::splat(row.weight()), V::splat(0.0))
    }

    /// Row number `index`'s loss and slope, times [`Prefixes::weight`].
    #[inline(always)]
    pub fn weigh(&self, index: usize, row: Row, loss: Expansion<V>) -> Expansion<V> {
        loss.weighted(row.weight()).within(index, self.lengths)
    }

    /// Completes the risk from the weighted sum of losses, and bounds its rounding.
    #[inline(always)]
    pub fn evaluation(&self, losses: V, weights: &[V]) -> Evaluation<V> {
        let (zero, one) = (V::splat(0.0), V::splat(1.0));
        let (mut terms, mut used) = (zero, 0.0);
        for (&weight, column) in weights.iter().zip(&self.sums.columns) {
            terms = terms + weight * weight * column.0[1];
            used += f64::from(column.0[0] > 0.0);
        }
        let loss = losses / self.totals;
        let penalty = inner(weights, weights) * (self.model.l2 / 2.0);
        // The logistic loss is ln(1 + small), whose error does not shrink with it.
        let floor = if self.model.loss == Loss::Logistic { 16.0 * ROUNDOFF } else { 0.0 };
        let slope = ((loss + floor) * 2.0).map(f64::sqrt);
        let prediction_error = (terms / self.totals).map(f64::sqrt) * ROUNDOFF;
        let block = f64::from(SUM_BLOCK);
        let additions = self.lengths.map(|rows| rows.min(block) + rows / block + 10.0);
        let rounding = prediction_error * (slope + prediction_error * 2.0)
            + loss * (additions * ROUNDOFF + self.total_error)
            + penalty * (one * used + 10.0) * ROUNDOFF
            + floor;
        Evaluation { risk: loss + penalty, rounding, slope }
    }

    /// Bounds the norm of the error in a mean of slope·x, for slopes of this root mean square,
    /// if its sum has the relative error `roundoff`.
    pub fn gradient_error(&self, slope: V, roundoff: V) -> V {
        let squares: f64 = self.sums.columns.iter().map(|column| column.0[0]).sum();
        roundoff * slope * (V::splat(squares) / self.totals).map(f64::sqrt)
    }

    /// The relative error of a plain sum over the rows.
    pub fn sum_roundoff(&self) -> V {
        (self.lengths + 4.0) * ROUNDOFF
    }
}

impl Sums {
    fn extend(&mut self, rows: RowsView, length: usize) {
        for (_, row) in rows.walk(self.rows..length) {
            let (weight, label) = (row.weight(), row.label());
            self.weight = self.weight.plus(Wide::new(weight));
            self.labels += weight * label;
            self.squared_labels += weight * label * label;
            let shares = Pair([weight, weight * error_growth(row)]);
            for (column, value) in row.entries() {
                self.columns[column] = self.columns[column] + shares * (value * value);
            }
        }
        self.rows = length;
    }
}

/// The squared error of `kernel::dot` is at most this times Σ(x·w·[`ROUNDOFF`])²: the square of
/// its longest chain of roundings, and the number of terms by Cauchy–Schwarz.
fn error_growth(row: Row) -> f64 {
    let terms = row.columns().len();
    (terms.min(terms / 4 + 6) as f64).powi(2) * terms as f64
}

/// Makes the longest prefix's solution the start of all lanes.
pub fn spread_last_lane<V: Lanes>(values: &mut [V]) {
    for value in values {
        *value = V::splat(value.last());
    }
}
