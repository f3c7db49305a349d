//! STRSAGA+'s step, which touches only the row's own features.

use std::collections::HashSet;

use super::feature::Feature;
use crate::algorithm::{Sample, State};
use crate::data::{Row, RowsView};
use crate::model::{Linear, Loss};

/// A first visit takes this share of a revisit's step, as its gradient is noisier.
const FIRST_STEP: f64 = 0.5;
/// A first visit follows this share of the stored gradients, which are mostly stale by then.
const FIRST_PULL: f64 = 0.25;
/// The average looks back over about |T| divided by this many steps.
const FORGETTING: f64 = 6.0;
/// Sets the unit of the step size, so that 1 suits most data.
const STEP_UNIT: f64 = 6.0;

/// All that a revisit needs of one feature.
#[derive(Clone, Copy, Debug, Default)]
struct Cell {
    /// w.
    weight: f64,
    /// w less its average, times the iterate's `inflation`.
    lead: f64,
    /// G = Σαx over T, with each term times its row's weight.
    stored_sum: f64,
    /// η, as it was last computed.
    step: f64,
    /// One over the number of rows that had the feature then.
    share: f64,
}

impl Cell {
    #[inline(always)]
    fn renew(&mut self, feature: &Feature, sample: Summary) {
        self.step =
            1.0 / (sample.penalty + sample.firmness * feature.stiffness(sample.padded_weight));
        self.share = 1.0 / f64::from(feature.count);
    }
}

/// What the steps take from T as a whole.
#[derive(Clone, Copy)]
struct Summary {
    /// The weight of T and of one more row.
    padded_weight: f64,
    /// μ times the weight of T.
    penalty: f64,
    /// The factor of each feature's stiffness.
    firmness: f64,
}

/// The weights, their average and their steps.
#[derive(Clone, Debug)]
pub(super) struct Iterate {
    model: Linear,
    step_size: f64,
    cells: Vec<Cell>,
    features: Vec<Feature>,
    sample: Sample,
    /// The nonzeros in T.
    nonzeros: usize,
    /// Raising it moves the average towards w in all features at once.
    inflation: f64,
}

impl Iterate {
    pub fn new(model: Linear, step_size: f64) -> Self {
        let (cells, features) = (Vec::new(), Vec::new());
        Self {
            model,
            step_size,
            cells,
            features,
            sample: Sample::default(),
            nonzeros: 0,
            inflation: 1.0,
        }
    }

    /// Makes room for new features.
    pub fn grow(&mut self, features: usize) {
        let features = features.max(self.cells.len());
        self.cells.resize_with(features, Cell::default);
        self.features.resize_with(features, Feature::default);
    }

    /// What a step reads and writes, for prefetching.
    pub fn cells(&self) -> &[impl Sized] {
        &self.cells
    }

    /// The averaged weight of a column, which is 0 for an unknown one.
    pub fn average(&self, column: usize) -> f64 {
        self.cells.get(column).map_or(0.0, |cell| cell.weight - cell.lead / self.inflation)
    }

    /// Adds the row to T and steps on it. Returns its stored slope α.
    #[inline(always)]
    pub fn admit(&mut self, row: Row) -> f64 {
        self.sample.admit(row.weight());
        self.nonzeros += row.columns().len();
        self.step::<true>(row, 0.0)
    }

    /// Steps on a row of T. Returns its new stored slope.
    #[inline(always)]
    pub fn revisit(&mut self, row: Row, stored: f64) -> f64 {
        self.step::<false>(row, stored)
    }

    /// Takes a row and its stored slope out of T.
    pub fn retire(&mut self, row: Row, stored: f64) {
        self.sample.retire(row);
        self.nonzeros -= row.columns().len();
        let sample = self.summary();
        for (column, value) in row.entries() {
            let (cell, feature) = (&mut self.cells[column], &mut self.features[column]);
            if feature.count == 1 {
                // No step will touch this weight again, and the penalty alone puts it at zero.
                (*cell, *feature) = Default::default();
                continue;
            }
            cell.stored_sum -= stored * row.weight() * value;
            feature.retire();
            if feature.turn_over() {
                cell.renew(feature, sample);
            }
        }
    }

    /// Adds up the sums over T afresh, which rids them of all traces of retired points: an outlier
    /// leaves both its share of the statistics and a rounding error in G.
    pub fn recount(&mut self, sample: RowsView, stored: &[f64]) {
        for (column, _) in sample.iter().flat_map(Row::entries) {
            self.cells[column].stored_sum = 0.0;
            self.features[column] = Feature::default();
        }
        for (row, &stored) in sample.iter().zip(stored) {
            let row_curvature = row.weight() * curvature_between(self.model.loss, stored, stored);
            for (column, value) in row.entries() {
                self.cells[column].stored_sum += stored * row.weight() * value;
                self.features[column].admit(value, row.weight());
                self.features[column].curvature += row_curvature * value * value;
            }
        }
    }

    pub fn save(&self, state: &mut State) {
        let numbers = |it: &Cell| [it.weight, it.lead, it.stored_sum, it.step, it.share];
        state.put("cells", self.cells.iter().flat_map(numbers));
        state.put("features", self.features.iter().flat_map(Feature::numbers));
        self.sample.save(state);
        state.put("sample", [self.sample.size() as f64, self.nonzeros as f64, self.inflation]);
    }

    pub fn restore(&mut self, state: &State) -> Option<()> {
        let cell = |&[weight, lead, stored_sum, step, share]: &[f64; 5]| Cell {
            weight,
            lead,
            stored_sum,
            step,
            share,
        };
        self.cells = state.groups("cells")?.iter().map(cell).collect();
        self.features = state.groups("features")?.iter().map(Feature::from_numbers).collect();
        let [size, nonzeros, inflation] = state.numbers("sample")?;
        self.sample = Sample::restore(size as usize, state);
        (self.nonzeros, self.inflation) = (nonzeros as usize, inflation);
        (self.cells.len() == self.features.len()).then_some(())
    }

    /// Keeps the inflation finite, given the rows of T. It acts once in dozens of passes.
    #[inline(always)]
    pub fn deflate_if_due(&mut self, sample: RowsView) {
        if self.inflation > 1e100 {
            self.deflate(sample);
        }
    }

    #[cold]
    fn deflate(&mut self, sample: RowsView) {
        let columns: HashSet<_> = sample.iter().flat_map(Row::columns).collect();
        for &column in columns {
            self.cells[column as usize].lead /= self.inflation;
        }
        self.inflation = 1.0;
    }

    #[inline(always)]
    fn summary(&self) -> Summary {
        let (size, weight) = (self.sample.size() as f64, self.sample.total_weight());
        let row_width = (self.nonzeros as f64 / size).sqrt();
        let firmness = self.model.loss.max_curvature() * row_width / (STEP_UNIT * self.step_size);
        let padded_weight = weight + self.sample.mean_weight();
        Summary { padded_weight, penalty: self.model.l2 * weight, firmness }
    }

    #[inline(always)]
    fn step<const FIRST: bool>(&mut self, row: Row, stored: f64) -> f64 {
        let (loss, inflation, sample) = (self.model.loss, self.inflation, self.summary());
        let (step_share, pull_share) = if FIRST { (FIRST_STEP, FIRST_PULL) } else { (1.0, 1.0) };
        // A rare feature's step may date from a much smaller sample.
        let longest = 1.0 / sample.penalty;
        let step = |cell: &Cell| if cell.step < longest { cell.step } else { longest };
        let cells = self.cells.as_mut_slice();
        let features = &mut self.features[..cells.len()];

        // xᵀw, and how far a unit of slope would move it.
        let (mut prediction, mut reach) = (0.0, 0.0);
        for (column, value) in row.entries() {
            let (cell, feature) = (&mut cells[column], &mut features[column]);
            if FIRST {
                feature.admit(value, row.weight());
                if feature.turn_over() {
                    cell.renew(feature, sample);
                }
            }
            prediction += cell.weight * value;
            reach += step(cell) * (value * value);
        }

        // An implicit step: α moves only as far as the slope that the step will leave behind.
        let slope = loss.slope(prediction, row.label());
        let curvature = loss.max_curvature() * curvature_between(loss, stored, slope);
        let damping = 1.0 + curvature * (step_share * row.weight() * reach);
        let (change, weighted) =
            ((slope - stored) / damping, (slope - stored) * row.weight() / damping);

        let row_curvature = row.weight() * curvature_between(loss, change, change);
        for (column, value) in row.entries() {
            let cell = &mut cells[column];
            // The terms that all rows share are split among those that have the feature.
            let shared = pull_share * cell.stored_sum + sample.penalty * cell.weight;
            let gradient = weighted * value + cell.share * shared;
            let descent = step_share * step(cell) * gradient;
            cell.weight -= descent;
            cell.lead -= descent * inflation;
            cell.stored_sum += weighted * value;
            if FIRST {
                features[column].curvature += row_curvature * value * value;
            }
        }
        self.inflation *= 1.0 + FORGETTING / (self.sample.size() as f64 + 1.0);
        stored + change
    }
}

/// The loss's largest curvature where its slope lies between these two, as a share of its
/// largest anywhere.
#[inline(always)]
fn curvature_between(loss: Loss, one: f64, other: f64) -> f64 {
    match loss {
        Loss::Logistic => {
            let (one, other) = (one.abs(), other.abs());
            let nearest_half = one.min(other).max(0.5).min(one.max(other));
            4.0 * nearest_half * (1.0 - nearest_half)
        }
        Loss::Squared => 1.0,
    }
}
