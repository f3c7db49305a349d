//! Newton's method with preconditioned conjugate gradients. Its certificate is ‖∇R‖²/2μ.

use super::preconditioner::Preconditioner;
use super::spread_last_lane;
use crate::data::RowsView;
use crate::model::Linear;
use crate::model::kernel::{self, Lanes, combine, inner, vectorized};
use crate::model::loss::LossSum;

const MAX_STEPS: usize = 500;
const MAX_CONJUGATE_STEPS: usize = 500;
const MAX_HALVINGS: usize = 60;

/// After this many steps that lower neither risk nor gap, rounding has had the last word.
const MAX_IDLE_STEPS: usize = 4;

/// The relative change in a risk that rounding can explain.
const ROUNDING: f64 = 1e-13;

pub struct Newton<'a, V> {
    model: Linear,
    rows: RowsView<'a>,
    tolerance: f64,
    preconditioner: Preconditioner,
    /// Empty until the first solution.
    pub weights: Vec<V>,
    /// These two belong to the point that was evaluated last.
    gradient: Vec<V>,
    curvatures: Vec<V>,
}

impl<'a, V: Lanes> Newton<'a, V> {
    pub fn new(model: Linear, rows: RowsView<'a>, tolerance: f64) -> Self {
        let (weights, gradient, curvatures) = Default::default();
        let preconditioner = Preconditioner::default();
        Self { model, rows, tolerance, preconditioner, weights, gradient, curvatures }
    }

    /// The risk and its certificate on each lane's prefix.
    pub fn solve(&mut self, lengths: V) -> (V, V) {
        if self.weights.is_empty() {
            self.start_cold(lengths.last() as usize);
        }
        spread_last_lane(&mut self.weights);
        self.descend(lengths, self.tolerance)
    }

    /// Spends the first, inaccurate steps on a small share of the rows.
    fn start_cold(&mut self, length: usize) {
        let features = self.rows.features();
        self.weights = vec![V::splat(0.0); features];
        self.gradient = self.weights.clone();
        let sample = length / 8;
        if sample > 16 * features {
            self.start_cold(sample);
            self.descend(V::splat(sample as f64), self.tolerance.max(1e-4));
        }
    }

    fn descend(&mut self, lengths: V, tolerance: f64) -> (V, V) {
        let tolerance = V::splat(tolerance);
        let mut risk = self.evaluate(lengths);
        let mut gap = self.gap(&self.gradient);
        let (mut least_gap, mut idle_steps) = (gap, 0);
        for _ in 0..MAX_STEPS {
            let longest_unfinished = (0..V::COUNT).rfind(|&lane| gap.lane(lane) > tolerance.last());
            let Some(lane) = longest_unfinished.filter(|_| idle_steps < MAX_IDLE_STEPS) else {
                break;
            };
            let curvatures = &self.curvatures[..lengths.lane(lane) as usize];
            self.preconditioner.update(self.rows, curvatures, lane, self.model.l2);
            let direction = self.direction(lengths, risk, tolerance);
            let before = risk;
            risk = self.line_search(lengths, risk, &direction);
            gap = self.gap(&self.gradient);
            let idle =
                (before * (1.0 - ROUNDING)).all_within(risk) && least_gap.all_within(gap * 1.1);
            idle_steps = if idle { idle_steps + 1 } else { 0 };
            least_gap = least_gap.zip(gap, f64::min);
        }
        (risk, gap)
    }

    #[inline(always)]
    fn gap(&self, gradient: &[V]) -> V {
        inner(gradient, gradient) * (0.5 / self.model.l2)
    }

    /// The risk at the current weights; also sets the gradient and the rows' curvatures.
    fn evaluate(&mut self, lengths: V) -> V {
        let Self { model, rows, .. } = *self;
        self.curvatures.resize(lengths.last() as usize, V::splat(0.0));
        let (weights, gradient) = (&self.weights[..], &mut self.gradient[..]);
        let curvatures = &mut self.curvatures[..];
        vectorized(
            #[inline(always)]
            || {
                gradient.fill(V::splat(0.0));
                let mut losses = LossSum::new();
                for (index, row) in rows.visit(0..curvatures.len()) {
                    let loss = model.loss.expand(kernel::dot(row, weights), row.label());
                    let loss = loss.within(index, lengths);
                    losses.add(loss);
                    let (zero, curvature) = (V::splat(0.0), model.loss.curvature(loss.slope));
                    curvatures[index] = V::splat(index as f64).if_below(lengths, curvature, zero);
                    kernel::add(row, loss.slope, gradient);
                }
                combine(V::splat(1.0) / lengths, gradient, V::splat(model.l2), weights);
                losses.total() / lengths + inner(weights, weights) * (model.l2 / 2.0)
            },
        )
    }

    /// Sets `product` to the Hessian times `vector`.
    fn hessian_times(&self, lengths: V, vector: &[V], product: &mut [V]) {
        let (rows, curvatures) = (self.rows, &self.curvatures[..]);
        vectorized(
            #[inline(always)]
            || {
                product.fill(V::splat(0.0));
                for (index, row) in rows.visit(0..curvatures.len()) {
                    kernel::add(row, kernel::dot(row, vector) * curvatures[index], product);
                }
                combine(V::splat(1.0) / lengths, product, V::splat(self.model.l2), vector);
            },
        );
    }

    /// Hessian⁻¹·gradient, as exactly as the quadratic model deserves; zero in finished lanes.
    fn direction(&mut self, lengths: V, risk: V, tolerance: V) -> Vec<V> {
        let (zero, one) = (V::splat(0.0), V::splat(1.0));
        let quotient = |a: V, b: V| zero.if_below(b, a / b, zero);
        let mut residual = self.gradient.clone();
        let [mut solution, mut search, mut scratch] = [(); 3].map(|()| vec![zero; residual.len()]);
        let mut active = tolerance.if_below(self.gap(&residual), one, zero);
        let (mut energy, mut goal) = (zero, None);
        for step in 0..MAX_CONJUGATE_STEPS {
            self.preconditioner.apply(&residual, &mut scratch);
            let earlier = std::mem::replace(&mut energy, inner(&residual, &scratch));
            // Far from the minimum a rough direction will do.
            let accuracy = || quotient(energy, risk).map(|share| share.clamp(1e-8, 0.02));
            let goal = *goal.get_or_insert_with(|| energy * accuracy());
            active = goal.if_below(energy, active, zero);
            active = (tolerance * 0.25).if_below(self.gap(&residual), active, zero);
            if active.all_within(zero) {
                break;
            }
            combine(quotient(energy, earlier) * active, &mut search, active, &scratch);
            self.hessian_times(lengths, &search, &mut scratch);
            if step > 0 {
                self.preconditioner.charge(self.curvatures.len());
            }
            let length = quotient(energy, inner(&search, &scratch));
            combine(one, &mut solution, length, &search);
            combine(one, &mut residual, zero - length, &scratch);
        }
        solution
    }

    /// Steps against `direction`, halving each lane's step until its risk falls. Returns the risk.
    fn line_search(&mut self, lengths: V, risk: V, direction: &[V]) -> V {
        let (zero, one) = (V::splat(0.0), V::splat(1.0));
        let promised = inner(&self.gradient, direction);
        let start = self.weights.clone();
        let (mut step, mut reached) = (one, risk);
        for _ in 0..MAX_HALVINGS {
            self.weights.copy_from_slice(&start);
            combine(one, &mut self.weights, zero - step, direction);
            reached = self.evaluate(lengths);
            let required = risk * (1.0 + ROUNDING) - step * promised * 1e-4 + f64::EPSILON;
            if reached.all_within(required) {
                break;
            }
            step = reached.if_below(required, step, step * 0.5);
        }
        reached
    }
}
