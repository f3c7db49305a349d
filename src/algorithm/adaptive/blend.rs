//! The filters' shares in the model, which follow their recent skill.

use std::hint::black_box;

use super::lanewise::sum;
use super::priors::Priors;
use crate::algorithm::State;
use crate::model::kernel::{Batch, Lanes};

#[derive(Clone, Debug)]
pub struct Blend {
    priors: &'static Priors,
    shares: Batch,
    /// For the squared loss: the blend's mean squared error, in which later rows count more.
    noise: f64,
}

impl Blend {
    pub fn new(priors: &'static Priors) -> Self {
        Self { priors, shares: priors.shares, noise: 0.0 }
    }

    /// They are positive, and sum to 1.
    #[inline(always)]
    pub fn shares(&self) -> Batch {
        self.shares
    }

    /// Rewards the filters by their errors on row number `rows`, and returns how far to trust
    /// that row: fully, unless its squared error outweighs those of all earlier rows.
    #[inline(always)]
    pub fn reward_errors(&mut self, margin: Batch, label: f64, weight: f64, rows: f64) -> f64 {
        let errors = margin + -label;
        let square = sum(errors * self.shares).powi(2);
        let limit = self.noise * (rows + 100.0);
        let credible = if limit > 0.0 { square.min(limit) } else { square };
        self.noise += (credible - self.noise) * (4.0 / (rows + 3.0));
        let squares = errors * errors;
        let least =
            black_box(squares).0.into_iter().fold(f64::INFINITY, |a, b| if a < b { a } else { b });
        let variance = self.noise + least + f64::MIN_POSITIVE;
        let trust = if credible < square { (credible / square).powi(2) } else { 1.0 };
        self.reward(
            ((squares + -least) * (0.5 / variance)).exp_negative_abs(),
            weight * trust,
            rows,
        );
        trust
    }

    /// Bayes' rule, after which a little goes back to all, so that a filter can return.
    #[inline(always)]
    pub fn reward(&mut self, likelihood: Batch, weight: f64, rows: f64) {
        let likelihood = if weight == 1.0 { likelihood } else { power(likelihood, weight) };
        let earned = self.shares * (likelihood + 1e-100);
        let returned = 0.25 / (rows + 20.0);
        self.shares = earned * ((1.0 - returned) / sum(earned)) + self.priors.shares * returned;
    }

    pub fn save(&self, state: &mut State) {
        state.put("shares", self.shares.0);
        state.put("noise", [self.noise]);
    }

    pub fn restore(&mut self, state: &State) -> Option<()> {
        self.shares = Batch(state.numbers("shares")?);
        [self.noise] = state.numbers("noise")?;
        Some(())
    }
}

/// Out of line, so that its lane-by-lane calls do not make the compiler split the caller's vectors.
#[inline(never)]
fn power(bases: Batch, exponent: f64) -> Batch {
    bases.map(|base| base.powf(exponent))
}
