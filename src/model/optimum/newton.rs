//! Newton's method with preconditioned conjugate gradients.
//!
//! It certifies with the rows' own slopes, which gives ‖∇R‖²/2μ. That grows with the features'
//! units, so where it falls short, the slopes after one more step take their place.

use super::certificate::{self, Certificate};
use super::preconditioner::Preconditioner;
use super::prefixes::spread_last_lane;
use super::prefixes::{Evaluation, Prefixes};
use crate::data::RowsView;
use crate::model::Linear;
use crate::model::kernel::{self, Lanes, combine, inner, vectorized};
use crate::model::loss::LossSum;

const MAX_STEPS: usize = 300;
const MAX_HALVINGS: usize = 40;

/// The most conjugate gradient steps for one direction, and for one solution.
const MAX_CONJUGATE_STEPS: [usize; 2] = [500, 10_000];

/// This many conjugate gradient steps show that a preconditioner does not fit.
const SLOW: usize = 25;

/// After this many steps that lower neither risk nor gap, rounding has had the last word.
const MAX_IDLE_STEPS: usize = 4;

pub struct Newton<'a, V> {
    prefixes: Prefixes<'a, V>,
    tolerance: f64,
    preconditioner: Preconditioner<'a>,
    /// Empty until the first solution.
    pub weights: Vec<V>,
    /// These two belong to the point that was evaluated last. Curvatures include the rows' weights.
    gradient: Vec<V>,
    curvatures: Vec<V>,
    conjugate_steps_left: usize,
}

impl<'a, V: Lanes> Newton<'a, V> {
    pub fn new(model: Linear, rows: RowsView<'a>, tolerance: f64) -> Self {
        let (weights, gradient, curvatures, conjugate_steps_left) = Default::default();
        let prefixes = Prefixes::new(model, rows);
        let preconditioner = Preconditioner::new(rows, model.l2);
        Self {
            prefixes,
            tolerance,
            preconditioner,
            weights,
            gradient,
            curvatures,
            conjugate_steps_left,
        }
    }

    /// Starts each lane from the best of the last solution, `offered`, and zero.
    pub fn solve(&mut self, lengths: V, offered: Option<Vec<V>>) -> Certificate<V> {
        if self.weights.is_empty() {
            self.start_cold(lengths.lane(0) as usize, lengths.last() as usize);
        }
        spread_last_lane(&mut self.weights);
        self.prefixes.grow(lengths);
        let mut at = self.evaluate();
        if let Some(offered) = offered {
            let own = std::mem::replace(&mut self.weights, offered);
            let risk = self.evaluate().risk;
            for (weight, own) in self.weights.iter_mut().zip(own) {
                *weight = risk.if_below(at.risk, *weight, own);
            }
            at = self.evaluate();
        }
        let at_zero = self.prefixes.risk_at_zero;
        if !at.risk.all_within(at_zero + at.rounding.zip(at_zero * 1e-12, f64::min)) {
            for weight in &mut self.weights {
                *weight = at.risk.if_below(at_zero, *weight, V::splat(0.0));
            }
            at = self.evaluate();
        }
        self.descend(at, self.tolerance)
    }

    /// Spends the first, inaccurate steps on a small share of the rows.
    fn start_cold(&mut self, shortest: usize, longest: usize) {
        let features = self.prefixes.rows.features();
        self.weights = vec![V::splat(0.0); features];
        self.gradient = self.weights.clone();
        let sample = shortest.min(longest / 8);
        if sample > 16 * features {
            self.start_cold(sample, sample);
            self.prefixes.grow(V::splat(sample as f64));
            let at = self.evaluate();
            self.descend(at, self.tolerance.max(1e-4));
        }
    }

    fn descend(&mut self, at: Evaluation<V>, tolerance: f64) -> Certificate<V> {
        let zero = V::splat(0.0);
        let mut proof = Certificate::new(&self.prefixes, at);
        let (mut idle_steps, mut settled) = (0, false);
        let mut before = (V::splat(f64::INFINITY), V::splat(f64::INFINITY));
        self.conjugate_steps_left = MAX_CONJUGATE_STEPS[1];
        for step in 0.. {
            let roundoff = self.prefixes.sum_roundoff();
            proof.tighten(&self.prefixes, zero, &self.gradient, roundoff);
            let Some(lane) = proof.unfinished(tolerance) else { break };
            let (Evaluation { risk, rounding, .. }, gap) = (proof.at, proof.gap());
            let idle = (before.0 - rounding).all_within(risk) && before.1.all_within(gap * 1.1);
            (idle_steps, before) = (if idle { idle_steps + 1 } else { 0 }, (risk, gap));
            if idle_steps == MAX_IDLE_STEPS || step == MAX_STEPS || self.conjugate_steps_left == 0 {
                break;
            }
            let curvatures = &self.curvatures[..self.prefixes.lengths.lane(lane) as usize];
            self.preconditioner.update(curvatures, lane, self.prefixes.totals.lane(lane));
            if settled {
                certificate::after_step(&self.prefixes, &self.weights, None, &mut self.gradient);
            }
            let Some(direction) = self.direction(&proof, tolerance, settled) else { break };
            if settled {
                let (prefixes, mut residual) = (&self.prefixes, vec![zero; direction.len()]);
                let height = certificate::after_step(
                    prefixes,
                    &self.weights,
                    Some(&direction),
                    &mut residual,
                );
                proof.tighten(prefixes, height, &residual, roundoff * roundoff * 4.0);
                if proof.unfinished(tolerance).is_none() {
                    break;
                }
            }
            let at = self.line_search(proof.at, &direction);
            settled = (risk - at.risk).all_within(proof.goal(tolerance));
            proof = proof.moved(&self.prefixes, at);
        }
        proof
    }

    /// The risk at the current weights; also sets the gradient and the rows' curvatures.
    fn evaluate(&mut self) -> Evaluation<V> {
        let prefixes = &self.prefixes;
        let Prefixes { model, rows, totals, .. } = *prefixes;
        self.curvatures.resize(prefixes.longest(), V::splat(0.0));
        let (weights, gradient) = (&self.weights[..], &mut self.gradient[..]);
        let curvatures = &mut self.curvatures[..];
        vectorized!(|| {
            gradient.fill(V::splat(0.0));
            let mut losses = LossSum::new();
            for (index, row, prediction) in rows.walk(0..curvatures.len()).with_products(weights) {
                let loss = model.loss.expand(prediction, row.label());
                curvatures[index] = model.loss.curvature(loss.slope) * prefixes.weight(index, row);
                let loss = prefixes.weigh(index, row, loss);
                losses.add(loss);
                kernel::add(row, loss.slope, gradient);
            }
            combine(V::splat(1.0) / totals, gradient, V::splat(model.l2), weights);
            prefixes.evaluation(losses.total(), weights)
        })
    }

    /// Sets `product` to the Hessian times `vector`.
    fn hessian_times(&self, vector: &[V], product: &mut [V]) {
        let (Prefixes { model, rows, totals, .. }, curvatures) =
            (&self.prefixes, &self.curvatures[..]);
        vectorized!(|| {
            product.fill(V::splat(0.0));
            for (index, row, along) in rows.walk(0..curvatures.len()).with_products(vector) {
                kernel::add(row, along * curvatures[index], product);
            }
            combine(V::splat(1.0) / *totals, product, V::splat(model.l2), vector);
        });
    }

    /// Hessian⁻¹·gradient, as exactly as the quadratic model deserves or, if `exact`, as a
    /// certificate needs; zero in finished lanes. `None` if the lanes need a preconditioner each.
    fn direction(&mut self, proof: &Certificate<V>, tolerance: f64, exact: bool) -> Option<Vec<V>> {
        let (zero, one) = (V::splat(0.0), V::splat(1.0));
        let quotient = |a: V, b: V| zero.if_below(b, a / b, zero);
        let mut residual = self.gradient.clone();
        let [mut solution, mut search, mut scratch] = [(); 3].map(|()| vec![zero; residual.len()]);
        let mut active = proof.goal(tolerance).if_below(proof.gap(), one, zero);
        let negligible = proof.room(tolerance) * (0.5 * self.prefixes.model.l2);
        let (mut energy, mut goal) = (zero, exact.then_some(zero));
        for step in 0..MAX_CONJUGATE_STEPS[0].min(self.conjugate_steps_left) {
            self.preconditioner.apply(&residual, &mut scratch);
            let earlier = std::mem::replace(&mut energy, inner(&residual, &scratch));
            // Far from the minimum a rough direction will do.
            let accuracy = || quotient(energy, proof.at.risk).map(|share| share.clamp(1e-8, 0.02));
            let goal = *goal.get_or_insert_with(|| energy * accuracy());
            active = goal.if_below(energy, active, zero);
            active = negligible.if_below(inner(&residual, &residual), active, zero);
            if active.all_within(zero) {
                break;
            }
            if step >= SLOW && self.preconditioner.is_fresh() && V::COUNT > 1 {
                return None;
            }
            if step >= SLOW && !self.preconditioner.is_fresh() && self.preconditioner.is_due() {
                break;
            }
            combine(quotient(energy, earlier) * active, &mut search, active, &scratch);
            self.hessian_times(&search, &mut scratch);
            self.conjugate_steps_left -= 1;
            if step > 0 {
                self.preconditioner.charge(self.curvatures.len());
            }
            let length = quotient(energy, inner(&search, &scratch));
            combine(one, &mut solution, length, &search);
            combine(one, &mut residual, zero - length, &scratch);
        }
        Some(solution)
    }

    /// Steps against `direction`, halving each lane's step until its risk falls. A lane whose risk
    /// never does stays where it is.
    fn line_search(&mut self, from: Evaluation<V>, direction: &[V]) -> Evaluation<V> {
        let (zero, one) = (V::splat(0.0), V::splat(1.0));
        let promised = inner(&self.gradient, direction).map(f64::abs);
        let start = self.weights.clone();
        let mut go = |step: V| {
            for ((weight, &start), &entry) in self.weights.iter_mut().zip(&start).zip(direction) {
                *weight = zero.if_below(step, start - step * entry, start);
            }
            self.evaluate()
        };
        // A parabola that would fall below zero misses the curvature that lies ahead.
        let mut step = (from.risk * 2.0 / promised).zip(one, f64::min);
        for _ in 0..MAX_HALVINGS {
            let reached = go(step);
            let required = from.risk + from.rounding - step * promised * 1e-4;
            if reached.risk.all_within(required) {
                return reached;
            }
            step = reached.risk.if_below(required, step, step * 0.5);
        }
        let risk = go(step).risk;
        go(risk.if_below(from.risk, step, zero))
    }
}
