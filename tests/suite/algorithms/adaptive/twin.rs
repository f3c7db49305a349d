//! The method of docs/training.md written plainly: one filter at a time, each with a whole
//! covariance matrix, in double precision and with the standard library's functions.

use std::f64::consts::{E, PI};

use ndarray::{Array1, Array2, Axis};
use proptest::prelude::*;
use strsaga::data::Row;
use strsaga::model::Loss;

use super::{chance, distance, for_each_shape, learn, start, weights};
use crate::samples::{dense_row, reweighted};

const MOST_LINKED: usize = 24;

/// Each filter's prior variance, walk, intercept's walk and first share.
const LOGISTIC: [[f64; 4]; 8] = [
    [0.005, 0.0, 0.0, 0.02],
    [0.05, 0.0, 0.0, 0.08],
    [0.5, 0.0, 0.0, 0.5],
    [10.0, 0.0, 0.0, 0.03],
    [0.2, 1e-5, 3e-5, 0.28],
    [0.1, 1e-4, 3e-4, 0.03],
    [1.0, 2e-3, 3e-3, 0.03],
    [1.0, 2e-2, 1.0, 0.03],
];
const SQUARED: [[f64; 4]; 8] = [
    [0.005, 0.0, 0.0, 0.2],
    [0.2, 0.0, 0.0, 0.3],
    [1.0, 0.0, 0.0, 0.1],
    [100.0, 0.0, 0.0, 0.1],
    [0.03, 5e-6, 3e-5, 0.15],
    [0.1, 2e-4, 3e-4, 0.05],
    [0.3, 5e-3, 3e-3, 0.05],
    [0.3, 5e-2, 1.0, 0.05],
];

struct Filter {
    priors: [f64; 4],
    mean: Array1<f64>,
    covariance: Array2<f64>,
    share: f64,
    damping: f64,
    gain: f64,
    curvature: f64,
}

impl Filter {
    fn step(&mut self, z: &Array1<f64>, pull: f64, firmness: f64) {
        let reach = self.covariance.dot(z);
        self.mean.scaled_add(pull, &reach);
        let column = reach.insert_axis(Axis(1));
        self.covariance.scaled_add(-firmness, &(&column * &column.t()));
    }

    /// Kalman's step for the observation that a weight is 0.
    fn observe_zero(&mut self, column: usize, precision: f64) {
        let z = Array1::from_shape_fn(self.mean.len(), |it| f64::from(it == column));
        let firmness = 1.0 / (self.covariance[[column, column]] + 1.0 / precision);
        self.step(&z, -self.mean[column] * firmness, firmness);
    }

    /// Learns a class, and returns the chance that it gave to it.
    fn classify(&mut self, z: &Array1<f64>, y: f64, weight: f64, rows: f64) -> f64 {
        let (margin, doubt) = (self.mean.dot(z), self.covariance.dot(z).dot(z));
        let damping = (1.0 + PI * doubt / 8.0).powf(-0.5);
        let miss = chance(-y * margin * damping);
        let stiffness = (miss * (1.0 - miss)).max(miss / 4.0) * damping.powi(2);
        let copies = weight / (1.0 + stiffness * doubt * (weight - 1.0));
        self.step(z, y * miss * damping * copies, miss * (1.0 - miss) * damping.powi(2) * copies);

        let (agreement, rate) = (y * margin * self.damping, 3.0 / (rows + 2.0));
        let hit = chance(agreement * self.gain);
        self.damping += rate * (damping - self.damping);
        self.curvature *= 1.0 - rate;
        self.curvature += weight * hit * (1.0 - hit) * agreement.powi(2);
        let step = weight * (1.0 - hit) * agreement / (self.curvature + 20.0);
        self.gain = (self.gain + step.clamp(-0.1, 0.1)).clamp(0.6, 3.0);
        hit
    }
}

#[derive(Clone, Default)]
struct Column {
    unit: Option<f64>,
    squares: f64,
    count: f64,
    centre: f64,
    lag: f64,
    recent: f64,
    present: f64,
}

impl Column {
    fn in_units(&self, length: f64) -> f64 {
        self.unit.map_or(0.0, |unit| length / unit)
    }
}

struct Twin {
    loss: Loss,
    filters: Vec<Filter>,
    columns: Vec<Column>,
    /// The common columns in order. The first is the intercept, while `centred`.
    common: Vec<usize>,
    centred: bool,
    wide: bool,
    rows: usize,
    /// Σ weight and Σ weight².
    sums: [f64; 2],
    noise: f64,
}

impl Twin {
    fn new(loss: Loss, features: usize) -> Self {
        let filter = |priors: [f64; 4]| Filter {
            priors,
            mean: Array1::zeros(features),
            covariance: Array2::zeros((features, features)),
            share: priors[3],
            damping: 1.0,
            gain: 1.0,
            curvature: 0.0,
        };
        Self {
            loss,
            filters: if loss == Loss::Logistic { LOGISTIC } else { SQUARED }.map(filter).into(),
            columns: vec![Column::default(); features],
            common: Vec::new(),
            centred: true,
            wide: false,
            rows: 0,
            sums: [0.0; 2],
            noise: 0.0,
        }
    }

    fn weights(&self) -> Array1<f64> {
        let mut mean = Array1::zeros(self.columns.len());
        for filter in &self.filters {
            mean.scaled_add(filter.share * filter.damping * filter.gain, &filter.mean);
        }
        if let Some(&anchor) = self.common.first() {
            let centres = Array1::from_iter(self.columns.iter().map(|it| it.in_units(it.centre)));
            mean[anchor] -= mean.dot(&centres);
        }
        self.columns.iter().zip(mean).map(|(column, mean)| column.in_units(mean)).collect()
    }

    fn learn(&mut self, row: Row) {
        let x = dense_row(row, self.columns.len());
        self.rows += 1;
        self.sums = [self.sums[0] + row.weight(), self.sums[1] + row.weight().powi(2)];
        self.meet_columns(row, &x);
        let z: Array1<f64> =
            self.columns.iter().zip(&x).map(|(it, x)| it.in_units(x - it.centre)).collect();
        for column in (0..x.len()).filter(|it| x[*it] != 0.0 || self.common.contains(it)) {
            let is_intercept = self.centred && column == self.common[0];
            for filter in &mut self.filters {
                filter.covariance[[column, column]] += filter.priors[1 + usize::from(is_intercept)];
            }
        }
        self.update(&z, row.label(), row.weight() * self.sums[0] / self.sums[1]);
        self.drop_links();
        (0..x.len()).for_each(|column| self.measure(column, x[column], z[column]));
        let sparse = (0..x.len()).filter(|it| !self.common.contains(it));
        let order = Vec::from_iter(self.common.iter().copied().chain(sparse));
        order.into_iter().for_each(|column| self.renew(column));
        if self.wide && self.rows.is_power_of_two() {
            self.regroup();
        }
    }

    fn meet_columns(&mut self, row: Row, x: &Array1<f64>) {
        let new =
            Vec::from_iter(row.entries().map(|it| it.0).filter(|it| !self.common.contains(it)));
        self.wide |= self.common.len() + new.len() > MOST_LINKED;
        if self.rows == 1 {
            // In the samples the intercept comes last.
            self.common = new;
            self.common.rotate_right(1);
            for &column in &self.common {
                (self.columns[column].centre, self.columns[column].recent) = (x[column], x[column]);
            }
            let anchor = self.common[0];
            (self.columns[anchor].unit, self.columns[anchor].centre) = (Some(x[anchor]), 0.0);
            for filter in &mut self.filters {
                (filter.mean[anchor], filter.covariance[[anchor, anchor]]) =
                    if self.loss == Loss::Logistic { (0.0, 4.0) } else { (row.label(), 1e3) };
            }
        } else if !self.wide {
            self.common.extend(new);
        }
        let anchor = self.common[0];
        if self.centred && x[anchor] != self.columns[anchor].recent {
            self.replace_anchor(x);
        }
        for column in 0..x.len() {
            let change = (x[column] - self.columns[column].centre).abs();
            if self.columns[column].unit.is_none() && change > 0.0 {
                match self.common.contains(&column) {
                    true => self.start(column, 2.0 * change, 1.0),
                    false => self.start(column, change, 0.0),
                }
            }
        }
    }

    fn replace_anchor(&mut self, x: &Array1<f64>) {
        let is_constant = |&it: &usize| {
            self.columns[it].unit.is_none() && x[it] == self.columns[it].centre && x[it] != 0.0
        };
        let (anchor, heir) =
            (self.common[0], self.common.iter().copied().filter(is_constant).max());
        let Some(heir) = heir else {
            self.common.clone().into_iter().skip(1).for_each(|column| self.uncentre(column));
            self.filters.iter_mut().for_each(|it| it.observe_zero(anchor, 1.0 / it.priors[0]));
            self.centred = false;
            return;
        };
        let swap = |it| {
            if it == anchor {
                heir
            } else if it == heir {
                anchor
            } else {
                it
            }
        };
        let order = Vec::from_iter((0..x.len()).map(swap));
        for filter in &mut self.filters {
            filter.mean = filter.mean.select(Axis(0), &order);
            filter.covariance = filter.covariance.select(Axis(0), &order).select(Axis(1), &order);
        }
        self.common = self.common.iter().copied().map(swap).collect();
        (self.columns[heir].unit, self.columns[heir].centre) = (Some(x[heir]), 0.0);
        (self.columns[anchor].unit, self.columns[anchor].centre) =
            (None, self.columns[anchor].recent);
    }

    fn update(&mut self, z: &Array1<f64>, y: f64, mut weight: f64) {
        let rows = self.rows as f64;
        let likelihoods: Vec<f64> = if self.loss == Loss::Logistic {
            self.filters.iter_mut().map(|filter| filter.classify(z, y, weight, rows)).collect()
        } else {
            let errors = Vec::from_iter(self.filters.iter().map(|it| y - it.mean.dot(z)));
            let blended: f64 = self.filters.iter().zip(&errors).map(|(it, e)| it.share * e).sum();
            let (mut square, limit) = (blended.powi(2), self.noise * (rows + 100.0));
            if 0.0 < limit && limit < square {
                (weight, square) = (weight * (limit / square).powi(2), limit);
            }
            self.noise += (square - self.noise) * 4.0 / (rows + 3.0);
            for (filter, error) in self.filters.iter_mut().zip(&errors) {
                let firmness = 1.0 / (filter.covariance.dot(z).dot(z) * 1.000_001 + 1.0 / weight);
                filter.step(z, error * firmness, firmness);
            }
            let least = errors.iter().map(|it| it * it).fold(f64::INFINITY, f64::min);
            let variance = self.noise + least + f64::MIN_POSITIVE;
            errors.iter().map(|error| ((least - error * error) / (2.0 * variance)).exp()).collect()
        };
        for (filter, likelihood) in self.filters.iter_mut().zip(likelihoods) {
            filter.share *= likelihood.max((-300.0_f64).exp()).powf(weight) + 1e-100;
        }
        let total: f64 = self.filters.iter().map(|filter| filter.share).sum();
        let returned = 0.25 / (rows + 20.0);
        for filter in &mut self.filters {
            filter.share = (1.0 - returned) * filter.share / total + returned * filter.priors[3];
        }
    }

    fn measure(&mut self, column: usize, x: f64, z: f64) {
        let (place, it) =
            (self.common.iter().position(|&it| it == column), &mut self.columns[column]);
        let (change, square) = match place {
            Some(_) => (x - it.recent, (z * z).max(it.in_units(x - it.recent).powi(2) / 2.0)),
            None => (x, z * z),
        };
        if change != 0.0 {
            (it.squares, it.count) = (it.squares + square.min(100.0), it.count + 1.0);
        }
        if let Some(place) = place {
            it.present += f64::from(x != 0.0);
            if self.centred && place > 0 {
                it.lag += (z.clamp(-10.0, 10.0) - it.lag) * 3.0 / (self.rows as f64 + 2.0);
            }
            if place % 16 == self.rows % 16 {
                it.recent = x;
            }
        }
    }

    fn renew(&mut self, column: usize) {
        let Column { unit: Some(unit), squares, count, centre, lag, .. } = self.columns[column]
        else {
            return;
        };
        if lag.abs() > 1.0 / PI {
            self.move_centre(column, centre + lag * unit);
        }
        if squares <= (E - 1.0) * count && count <= (E - 1.0) * squares {
            return;
        }
        let (growth, it) = ((squares / count).sqrt(), &mut self.columns[column]);
        it.count = if growth < 1.0 { count / 2.0 } else { count };
        (it.unit, it.squares, it.lag) = (Some(unit * growth), it.count, it.lag / growth);
        for filter in &mut self.filters {
            let (prior, variance) = (filter.priors[0], filter.covariance[[column, column]]);
            if growth > 1.0 {
                filter.observe_zero(column, (growth.powi(2) - 1.0) / prior);
            } else {
                let precision = 1.0 / variance - (1.0 - growth.powi(2)) / prior.max(variance);
                filter.covariance[[column, column]] = 1.0 / precision;
            }
            filter.mean[column] *= growth;
            filter.covariance.row_mut(column).mapv_inplace(|it| it * growth);
            filter.covariance.column_mut(column).mapv_inplace(|it| it * growth);
        }
    }

    fn regroup(&mut self) {
        let (rows, mut kept) = (self.rows as f64, Vec::new());
        for (place, column) in self.common.clone().into_iter().enumerate() {
            let present = self.columns[column].present;
            if (place == 0 && self.centred) || present >= 0.5 * rows {
                kept.push(column);
            } else {
                self.uncentre(column);
                let unit = self.columns[column].unit;
                self.columns[column] =
                    Column { unit, squares: present, count: present, ..Column::default() };
            }
        }
        for (column, it) in self.columns.iter_mut().enumerate() {
            if !kept.contains(&column) && it.count > 0.6 * rows {
                kept.push(column);
                it.present = it.count;
            }
        }
        self.common = kept;
        self.drop_links();
    }

    fn start(&mut self, column: usize, unit: f64, count: f64) {
        let it = &mut self.columns[column];
        (it.unit, it.squares, it.count) = (Some(unit), count, count);
        self.filters.iter_mut().for_each(|it| it.covariance[[column, column]] = it.priors[0]);
    }

    fn uncentre(&mut self, column: usize) {
        let Column { unit, centre, .. } = self.columns[column];
        if unit.is_none() && centre != 0.0 {
            self.start(column, centre.abs(), 0.0);
        }
        self.move_centre(column, 0.0);
    }

    fn move_centre(&mut self, column: usize, centre: f64) {
        let (is_linked, it) = (self.linked().contains(&column), &mut self.columns[column]);
        let shift = it.in_units(centre - it.centre);
        (it.centre, it.lag) = (centre, 0.0);
        let mut change = Array2::eye(self.columns.len());
        change[[self.common[0], column]] += shift;
        for filter in &mut self.filters {
            filter.mean = change.dot(&filter.mean);
            if is_linked {
                filter.covariance = change.dot(&filter.covariance).dot(&change.t());
            }
        }
    }

    fn linked(&self) -> &[usize] {
        &self.common[..self.common.len().min(MOST_LINKED)]
    }

    fn drop_links(&mut self) {
        let linked = Vec::from_iter((0..self.columns.len()).map(|it| self.linked().contains(&it)));
        let keeps = |(i, k): (usize, usize)| f64::from(i == k || (linked[i] && linked[k]));
        let mask = Array2::from_shape_fn((linked.len(), linked.len()), keeps);
        self.filters.iter_mut().for_each(|filter| filter.covariance *= &mask);
    }
}

proptest! {
    #![proptest_config(crate::setup::seeded(3))]

    #[test]
    fn the_weights_and_the_predictions_are_those_of_the_twin(seed in 0..1000_u64) {
        for_each_shape(seed, 150, |shape, loss, rows| {
            let spread = if seed % 2 == 0 { 0.0 } else { 2.0 };
            let rows = reweighted(rows.view(), |index, _| 0.3 + spread * (index % 3) as f64);
            let (rows, features) = (rows.view(), rows.view().features());
            let (mut product, mut twin) = (start(loss), Twin::new(loss, features));
            // Sparse columns are stored in single precision.
            let tolerance = if features <= MOST_LINKED { 1e-9 } else { 1e-5 };
            for (index, row) in rows.iter().enumerate() {
                let expected = dense_row(row, features).dot(&twin.weights());
                let actual = learn(&mut *product, rows.slice(index..index + 1));
                twin.learn(row);
                let off = [
                    distance(&actual, &[expected]) / 100.0,
                    distance(&weights(&*product, features), &twin.weights().to_vec()),
                ];
                assert!(off.iter().all(|&it| it < tolerance), "{shape:?}, {loss:?}, row {index}: {off:?}");
            }
        });
    }
}
