//! A dense, textbook Newton's method in numbers of about 32 digits.

use std::ops::{Add, Div, Mul, Sub};

use ndarray::Array1;
use strsaga::data::RowsView;
use strsaga::model::{Linear, Loss};

/// The sum of a number and a correction under its last digit.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub struct Extended(f64, f64);

const ZERO: Extended = Extended(0.0, 0.0);
const ONE: Extended = Extended(1.0, 0.0);
const LN_2: Extended = Extended(std::f64::consts::LN_2, 2.319_046_813_846_299_6e-17);

impl From<f64> for Extended {
    fn from(value: f64) -> Self {
        Self(value, 0.0)
    }
}

impl Extended {
    pub fn rounded(self) -> f64 {
        self.0
    }

    fn sum(a: f64, b: f64) -> Self {
        let taken = (a + b) - a;
        Self(a + b, (a - ((a + b) - taken)) + (b - taken))
    }

    /// For a number that is not much above zero.
    fn exp(self) -> Self {
        if self.0 < -600.0 {
            return ZERO;
        }
        let twos = (self.0 / LN_2.0).round();
        let rest = self - LN_2 * twos.into();
        let series = (1..26).rev().fold(ONE, |sum, k| ONE + sum * rest / f64::from(k).into());
        series * twos.exp2().into()
    }

    fn ln_1p(self) -> Self {
        if self.0 < 1e-11 {
            return self * (ONE - self * (Self::from(0.5) - self / 3.0.into()));
        }
        let guess = Self::from(self.0.ln_1p());
        guess + ((ONE + self) * (ZERO - guess).exp() - ONE)
    }
}

impl Add for Extended {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        let (high, low) = (Self::sum(self.0, other.0), Self::sum(self.1, other.1));
        let partial = Self::sum(high.0, high.1 + low.0);
        Self::sum(partial.0, partial.1 + low.1)
    }
}

impl Sub for Extended {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        self + Self(-other.0, -other.1)
    }
}

impl Mul for Extended {
    type Output = Self;

    fn mul(self, other: Self) -> Self {
        let high = self.0 * other.0;
        Self::sum(high, self.0.mul_add(other.0, -high) + (self.0 * other.1 + self.1 * other.0))
    }
}

impl Div for Extended {
    type Output = Self;

    fn div(self, other: Self) -> Self {
        let first = Self::from(self.0 / other.0);
        first + ((self - other * first).0 / other.0).into()
    }
}

fn dot(a: &[Extended], b: &[Extended]) -> Extended {
    a.iter().zip(b).fold(ZERO, |sum, (&a, &b)| sum + a * b)
}

/// The loss of the prediction z, and its first two derivatives.
fn derivatives(loss: Loss, z: Extended, label: f64) -> [Extended; 3] {
    let y = Extended::from(label);
    if loss == Loss::Squared {
        return [(z - y) * (z - y) * 0.5.into(), z - y, ONE];
    }
    let (margin, wrong) = (y * z, y * z < ZERO);
    let small = if wrong { margin } else { ZERO - margin }.exp();
    let value = small.ln_1p() - if wrong { margin } else { ZERO };
    let chance = if wrong { ONE } else { small } / (ONE + small);
    [value, ZERO - y * chance, small / ((ONE + small) * (ONE + small))]
}

/// Gaussian elimination of a positive definite matrix whose last column is the right-hand side.
fn solve(mut system: Vec<Vec<Extended>>) -> Vec<Extended> {
    for k in 0..system.len() {
        let pivot: Vec<Extended> = system[k].iter().map(|&it| it / system[k][k]).collect();
        for line in &mut system {
            let factor = line[k];
            line.iter_mut().zip(&pivot).for_each(|(entry, &it)| *entry = *entry - factor * it);
        }
        system[k] = pivot;
    }
    system.iter().map(|line| line[line.len() - 1]).collect()
}

/// The minimiser, rounded, and the minimum. `start` affects only the time that this takes.
pub fn minimize(model: Linear, rows: RowsView, start: &Array1<f64>) -> (Vec<f64>, Extended) {
    let mut used: Vec<usize> = rows.iter().flat_map(|row| row.entries().map(|it| it.0)).collect();
    used.sort_unstable();
    used.dedup();
    let (size, l2) = (used.len(), Extended::from(model.l2));
    let total = rows.iter().fold(ZERO, |sum, row| sum + row.weight().into());
    // The risk, and the Hessian with the gradient as its last column.
    let expand = |w: &[Extended]| {
        let mut risk = l2 * dot(w, w) * 0.5.into();
        let mut system = vec![vec![ZERO; size + 1]; size];
        (0..size).for_each(|k| (system[k][k], system[k][size]) = (l2, l2 * w[k]));
        for row in rows.iter() {
            let mut x = vec![ZERO; size];
            row.entries().for_each(|(k, it)| x[used.binary_search(&k).unwrap()] = it.into());
            let [value, slope, curvature] = derivatives(model.loss, dot(&x, w), row.label())
                .map(|it| it * row.weight().into() / total);
            risk = risk + value;
            for (line, &own) in system.iter_mut().zip(&x).filter(|it| *it.1 != ZERO) {
                (0..size).for_each(|k| line[k] = line[k] + curvature * own * x[k]);
                line[size] = line[size] + slope * own;
            }
        }
        (risk, system)
    };
    let mut w: Vec<Extended> = used.iter().map(|&k| start[k].into()).collect();
    let labels = rows.iter().map(|row| row.label().powi(2)).fold(0.0, f64::max);
    for _ in 0..500 {
        let (risk, system) = expand(&w);
        let gradient: Vec<Extended> = system.iter().map(|line| line[size]).collect();
        let direction = solve(system);
        if dot(&gradient, &direction).0.abs() <= (1e-20 * risk.0).max(1e-36 * labels) {
            let mut weights = vec![0.0; rows.features()];
            used.iter().zip(w).for_each(|(&k, it)| weights[k] = it.0);
            return (weights, risk);
        }
        let step = |halvings: i32| -> Vec<Extended> {
            w.iter()
                .zip(&direction)
                .map(|(&w, &it)| w - it * 0.5_f64.powi(halvings).into())
                .collect()
        };
        w = (0..200).map(step).find(|it| expand(it).0 < risk).expect("some step lowers the risk");
    }
    panic!("Newton's method did not converge");
}
