//! Adaptive: eight Gaussian filters over the weights, blended by their recent skill.
//!
//! Each filter is one lane of a `Batch`, with its own prior and its own rate of forgetting.
//! `docs/adaptive.md` gives the method.

mod blend;
mod calibration;
mod column;
mod covariance;
mod evidence;
mod filters;
mod priors;
mod scale;

use self::blend::Blend;
use self::calibration::Calibration;
use self::evidence::Evidence;
use self::filters::Filters;
use self::priors::Priors;
use super::{Ability, Algorithm, Kind, Setup, State};
use crate::data::{Row, RowsView};
use crate::model::kernel::{Batch, Lanes, vectorized};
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
        }
    }

    /// The model is the sum of the filters' models, each times its factor here.
    #[inline(always)]
    fn mix(&self) -> Batch {
        self.blend.shares() * self.calibration.factor()
    }

    #[inline(always)]
    fn learn(&mut self, row: Row) {
        if self.visited == 0 {
            self.filters.begin(row, if self.loss == Loss::Squared { row.label() } else { 0.0 });
        }
        self.visited += 1;
        self.total_weight += row.weight();
        let (rows, label) = (self.visited as f64, row.label());
        // As in a mean, only the ratios of the rows' weights matter.
        let weight = row.weight() * rows / self.total_weight;
        let forecast = self.filters.forecast(row);
        if forecast.is_usable() {
            let evidence = match self.loss {
                Loss::Logistic => {
                    let damping = forecast.damping();
                    let chance =
                        self.calibration.learn(forecast.margin, damping, label, weight, rows);
                    self.blend.reward(chance, weight, rows);
                    Evidence::of_class(forecast, damping, label, weight)
                }
                Loss::Squared => {
                    let trust = self.blend.reward_errors(forecast.margin, label, weight, rows);
                    Evidence::of_number(forecast, label, weight * trust)
                }
            };
            self.filters.absorb(evidence);
        }
        self.filters.measure(rows);
        if self.visited.is_power_of_two() {
            self.filters.regroup(rows);
        }
    }
}

impl Algorithm for Adaptive {
    fn advance(&mut self, arrived: RowsView, budget: u64) {
        self.filters.grow(arrived.features());
        let waiting = self.sample_size()..arrived.len();
        vectorized(
            #[inline(always)]
            || {
                for index in waiting.take(budget.try_into().unwrap_or(usize::MAX)) {
                    self.learn(arrived.row(index));
                }
            },
        );
    }

    fn write_weights(&self, weights: &mut [f64]) {
        for (column, weight) in weights.iter_mut().enumerate() {
            *weight = (self.filters.weight(column) * self.mix()).total();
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
        vectorized(
            #[inline(always)]
            || (self.filters.margin(row) * self.mix()).total(),
        )
    }

    fn save(&self, state: &mut State) {
        state.put("rows", [self.visited as f64, self.retired as f64, self.total_weight]);
        self.calibration.save(state);
        self.blend.save(state);
        self.filters.save(state);
    }

    fn restore(&mut self, state: &State) -> Option<()> {
        let [visited, retired, total_weight] = state.numbers("rows")?;
        (self.visited, self.retired) = (visited as u64, retired as u64);
        self.total_weight = total_weight;
        (self.retired <= self.visited).then_some(())?;
        self.calibration = Calibration::restore(state)?;
        self.blend.restore(state)?;
        self.filters.restore(state)
    }
}
