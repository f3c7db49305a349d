//! The adaptive learner: against a dense twin, under changes of units, and on hard streams.

mod invariance;
mod quality;
mod storage;
mod twin;

use rand::RngExt;
use rand_chacha::ChaCha8Rng;
use rand_distr::StandardNormal;
use strsaga::algorithm::{Algorithm, Method};
use strsaga::data::{Rows, RowsView};
use strsaga::model::{AnyModel, Linear, Loss};
use strsaga::random::Seed;

const LOSSES: [Loss; 2] = [Loss::Logistic, Loss::Squared];

/// The entry that `train` adds to every row.
const INTERCEPT: (u32, f64) = (0, 1.0);

fn start(loss: Loss) -> Box<dyn Algorithm> {
    let model = AnyModel::Linear(Linear { loss, l2: 0.0 });
    Method::from(crate::setup::kind("adaptive")).start(model, Seed::new(0, 0)).unwrap()
}

/// Each row's xᵀw from before it was learnt.
fn learn(algorithm: &mut dyn Algorithm, rows: RowsView) -> Vec<f64> {
    let mut margins = Vec::new();
    algorithm.learn_once(rows, &mut margins);
    margins
}

fn margins(loss: Loss, rows: &Rows) -> Vec<f64> {
    learn(&mut *start(loss), rows.view())
}

fn weights(algorithm: &dyn Algorithm, features: usize) -> Vec<f64> {
    let mut weights = vec![f64::NAN; features];
    algorithm.write_weights(&mut weights);
    weights
}

/// The largest difference, relative to the largest expected magnitude or to 1.
fn distance(actual: &[f64], expected: &[f64]) -> f64 {
    crate::samples::distance(&actual.to_vec().into(), &expected.to_vec().into())
}

fn chance(margin: f64) -> f64 {
    1.0 / (1.0 + (-margin).exp())
}

struct Dice(ChaCha8Rng);

impl Dice {
    fn new(seed: u64) -> Self {
        Self(Seed::new(seed, 0).generator("adaptive"))
    }

    fn normal(&mut self) -> f64 {
        self.0.sample(StandardNormal)
    }

    fn normals(&mut self, count: usize) -> Vec<f64> {
        (0..count).map(|_| self.normal()).collect()
    }

    fn hits(&mut self, chance: f64) -> bool {
        self.0.random_bool(chance)
    }

    /// One of `count` ids, of which the lower ones are much more frequent.
    fn id(&mut self, count: u32) -> u32 {
        f64::from(count + 1).powf(self.0.random()) as u32 - 1
    }

    fn label(&mut self, loss: Loss, margin: f64) -> f64 {
        match loss {
            Loss::Logistic => f64::from(self.hits(chance(margin))) * 2.0 - 1.0,
            Loss::Squared => margin + self.normal(),
        }
    }
}

/// Columns 1 to `full` are in every row. The `partial` ones after them are in a share of the rows
/// that falls from nearly all to a few, and every other one of those is 0 or 1.
#[derive(Clone, Copy, Debug)]
struct Shape {
    full: u32,
    partial: u32,
    intercept: bool,
}

/// All columns linked, some linked, few common and none common.
const SHAPES: [Shape; 6] = [
    Shape { full: 3, partial: 6, intercept: true },
    Shape { full: 30, partial: 4, intercept: true },
    Shape { full: 2, partial: 40, intercept: true },
    Shape { full: 0, partial: 45, intercept: true },
    Shape { full: 4, partial: 3, intercept: false },
    Shape { full: 2, partial: 40, intercept: false },
];

impl Shape {
    /// Rows with skewed values in assorted units, whose truth turns round halfway.
    fn rows(self, seed: u64, count: usize, loss: Loss) -> Rows {
        let (mut dice, mut rows) = (Dice::new(seed), Rows::default());
        let truth = dice.normals((self.full + self.partial + 1) as usize);
        for index in 0..count {
            let (mut entries, mut margin) = (Vec::new(), 0.0);
            for column in 1..=self.full + self.partial {
                let rank = column.saturating_sub(self.full);
                if rank == 0 || dice.hits(0.95_f64.min(3.0 / f64::from(rank))) {
                    let is_binary = rank > 0 && rank % 2 == 0;
                    let z = if is_binary { 1.0 } else { dice.normal().exp() - 1.5 };
                    margin += 0.5 * truth[column as usize] * z;
                    entries.push((column, z * 10_f64.powi(column as i32 % 3)));
                }
            }
            entries.extend(self.intercept.then_some(INTERCEPT));
            rows.push(dice.label(loss, if 2 * index < count { margin } else { -margin }), entries);
        }
        rows
    }
}

/// Calls `check` with rows of every shape, for both losses.
fn for_each_shape(seed: u64, count: usize, mut check: impl FnMut(Shape, Loss, Rows)) {
    for shape in SHAPES {
        LOSSES.into_iter().for_each(|loss| check(shape, loss, shape.rows(seed, count, loss)));
    }
}

/// The rows with each label and each (column, value) changed.
fn changed(
    rows: &Rows,
    label: impl Fn(f64) -> f64,
    entry: impl Fn(u32, f64) -> (u32, f64),
) -> Rows {
    let mut copy = Rows::default();
    for row in rows.view().iter() {
        copy.push(label(row.label()), row.entries().map(|(column, x)| entry(column as u32, x)));
    }
    copy
}
