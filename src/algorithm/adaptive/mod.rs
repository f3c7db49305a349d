//! Adaptive: eight Gaussian filters over the weights, blended by their recent skill.
//!
//! Each filter is one lane of a `Batch`, with its own prior and its own rate of forgetting.
//! `docs/training.md` gives the method.

mod blend;
mod calibration;
mod common;
mod evidence;
mod filters;
mod lanewise;
mod priors;
mod scale;
mod sparse;

use self::blend::Blend;
use self::calibration::Calibration;
use self::evidence::Evidence;
use self::filters::Filters;
use self::lanewise::sum;
use self::priors::Priors;
use super::{Ability, Algorithm, Kind, Setup, State};
use crate::data::{Row, RowsView};
use crate::model::kernel::{Batch, vectorized};
use crate::model::{Linear, Loss};

pub fn kind() -> Kind {
    Kind::new("adaptive", Adaptive::new)
        .titled("Adaptive")
        .about("One pass that finds its own scale, prior strength and rate of forgetting.")
        .without_step_size()
        .able_to(&[Ability::KeepWindow, Ability::Train, Ability::LearnOnce])
}

/// Visits each row once, in order, and keeps none. It ignores μ.
#[derive(Clone, Debug)]
pub struct Adaptive {
    loss: Loss,
    filters: Filters,
    calibration: Calibration,
    blend: Blend,
    /// The rows that it has visited, and those of them that have retired.
    visited: u64,
    retired: u64,
    total_weight: f64,
    /// Σ weight² / Σ weight, in which unit the weights add up to the effective number of rows.
    weight_unit: f64,
}

impl Adaptive {
    fn new(Setup { model: Linear { loss, .. }, .. }: Setup<Linear>) -> Self {
        let priors = Priors::of(loss);
        let (filters, blend) = (Filters::new(priors), Blend::new(priors));
        Self {
            loss,
            filters,
            calibration: Calibration::NONE,
            blend,
            visited: 0,
            retired: 0,
            total_weight: 0.0,
            weight_unit: 0.0,
        }
    }

    /// The model is the sum of the filters' models, each times its factor here.
    #[inline(always)]
    fn mix(&self) -> Batch {
        self.blend.shares() * self.calibration.factor()
    }

    /// Learns from the rows, and tells `report` each one's xᵀw from before it was learnt.
    #[inline(always)]
    fn learn_all(&mut self, rows: RowsView, mut report: impl FnMut(f64)) {
        self.filters.grow(rows.features());
        vectorized!(|| {
            for index in 0..rows.len() {
                if index + 1 < rows.len() {
                    self.filters.expect(rows.row(index + 1));
                }
                report(self.learn(rows.row(index)));
            }
        },);
    }

    #[inline(always)]
    fn learn(&mut self, row: Row) -> f64 {
        let is_first = self.visited == 0;
        if is_first {
            self.filters.begin(row, if self.loss == Loss::Squared { row.label() } else { 0.0 });
        }
        self.visited += 1;
        let (rows, label) = (self.visited as f64, row.label());
        let weight = self.weigh(row.weight());
        let (margins, forecast) = self.filters.forecast(row);
        let prediction = if is_first { 0.0 } else { sum(margins * self.mix()) };
        if forecast.is_usable() {
            match self.loss {
                Loss::Logistic => {
                    let damping = forecast.damping();
                    // Both wait on a long chain of divisions, and side by side they wait together.
                    let evidence = Evidence::of_class(forecast, damping, label, weight);
                    let chance =
                        self.calibration.learn(forecast.margin, damping, label, weight, rows);
                    self.filters.absorb(evidence);
                    self.blend.reward(chance, weight, rows);
                }
                Loss::Squared => {
                    let trust = self.blend.reward_errors(forecast.margin, label, weight, rows);
                    self.filters.absorb(Evidence::of_number(forecast, label, weight * trust));
                }
            }
        }
        self.filters.measure(self.visited);
        prediction
    }

    /// How many observations a row counts as. As in a mean, only the ratios of the weights matter.
    #[inline(always)]
    fn weigh(&mut self, weight: f64) -> f64 {
        self.total_weight += weight;
        if weight == self.weight_unit {
            return 1.0;
        }
        self.weight_unit += (weight - self.weight_unit) * (weight / self.total_weight);
        weight / self.weight_unit
    }
}

impl Algorithm for Adaptive {
    fn advance(&mut self, arrived: RowsView, budget: u64) {
        let (first, budget) = (self.sample_size(), budget.try_into().unwrap_or(usize::MAX));
        let end = arrived.len().min(first.saturating_add(budget));
        self.learn_all(arrived.slice(first..end), drop);
    }

    fn learn_once(&mut self, rows: RowsView, margins: &mut Vec<f64>) {
        self.learn_all(rows, |margin| margins.push(margin));
        self.retire(rows);
    }

    fn write_weights(&self, weights: &mut [f64]) {
        for (column, weight) in weights.iter_mut().enumerate() {
            *weight = sum(self.filters.weight(column) * self.mix());
        }
    }

    fn sample_size(&self) -> usize {
        (self.visited - self.retired) as usize
    }

    fn gradients(&self) -> u64 {
        self.visited
    }

    fn retire(&mut self, oldest: RowsView) {
        self.retired += oldest.len() as u64;
    }

    fn forget(&mut self, column: usize) {
        self.filters.forget(column);
    }

    fn predict(&self, row: Row) -> f64 {
        vectorized!(|| sum(self.filters.margin(row) * self.mix()),)
    }

    fn save(&self, state: &mut State) {
        state.put("rows", [self.visited as f64, self.retired as f64]);
        state.put("weights", [self.total_weight, self.weight_unit]);
        self.calibration.save(state);
        self.blend.save(state);
        self.filters.save(state);
    }

    fn restore(&mut self, state: &State) -> Option<()> {
        let [visited, retired] = state.numbers("rows")?;
        (self.visited, self.retired) = (visited as u64, retired as u64);
        [self.total_weight, self.weight_unit] = state.numbers("weights")?;
        (self.retired <= self.visited).then_some(())?;
        self.calibration = Calibration::restore(state)?;
        self.blend.restore(state)?;
        self.filters.restore(state)
    }
}
