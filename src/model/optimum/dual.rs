//! Dual coordinate ascent. Its certificate is the duality gap.
//!
//! Row i has a dual variable α_i = loss′(t_i), and w = −mean(α_i·x_i) / μ. At the optimum each
//! anchor t_i equals the prediction x_iᵀw.

use rand::rngs::ChaCha8Rng;
use rand::seq::SliceRandom;

use super::certificate::Certificate;
use super::prefixes::Prefixes;
use crate::data::{Row, RowsView};
use crate::model::Linear;
use crate::model::kernel::{self, Lanes, Prefetched, combine, vectorized};
use crate::model::loss::{Loss, LossSum};
use crate::random::Seed;

/// The solver gives up when this many epochs fail to cut the gap tenfold.
const PATIENCE: usize = 12;

#[derive(Clone, Copy)]
struct Dual<V> {
    anchor: V,
    /// α, which is zero before the row's first visit.
    slope: V,
    squared_norm: f64,
    /// Its part of the gap at its last visit.
    gap: f64,
}

pub struct DualAscent<'a, V> {
    prefixes: Prefixes<'a, V>,
    tolerance: f64,
    rng: ChaCha8Rng,
    duals: Vec<Dual<V>>,
    /// Kept as −mean(α_i·x_i) / μ.
    pub weights: Vec<V>,
    /// μ times the amount by which rounding has moved the weights from that.
    residual: Vec<V>,
}

impl<'a, V: Lanes> DualAscent<'a, V> {
    pub fn new(model: Linear, rows: RowsView<'a>, tolerance: f64) -> Self {
        let rng = Seed::new(0, 0).generator("dual ascent");
        let weights = vec![V::splat(0.0); rows.features()];
        // Growing an over-aligned list copies it, whereas untouched room costs nothing.
        let duals = Vec::with_capacity(rows.len());
        let (prefixes, residual) = (Prefixes::new(model, rows), weights.clone());
        Self { prefixes, tolerance, rng, duals, weights, residual }
    }

    /// A certificate for each lane's prefix, or `None` if it is slow to come.
    pub fn solve(&mut self, lengths: V) -> Option<Certificate<V>> {
        let (known, length) = (self.duals.len(), lengths.last() as usize);
        self.extend(lengths);
        let mut order: Vec<u32> = (0..length as u32).collect();
        self.visit(&mut order[known..], true);
        // No optimum's scale is larger. The first certificate brings the true goal.
        let mut room = self.prefixes.scale(self.prefixes.risk_at_zero) * self.tolerance;
        let mut milestone = f64::INFINITY;
        loop {
            let mut largest = f64::NAN;
            for _ in 0..PATIENCE {
                let estimate = self.epoch(&mut order);
                // The estimate dates from the middle of the epoch, and the gap has shrunk since.
                if estimate.all_within(room * 5.0) {
                    let certificate = self.certify();
                    if certificate.unfinished(self.tolerance).is_none() {
                        return Some(certificate);
                    }
                    room = certificate.room(self.tolerance);
                }
                largest = (0..V::COUNT).map(|lane| estimate.lane(lane)).fold(0.0, f64::max);
                if milestone == f64::INFINITY {
                    milestone = largest;
                }
            }
            milestone = (largest < milestone / 10.0).then_some(largest)?;
        }
    }

    /// Visits every row, and then again the few that hold most of the gap. Those tend to be near
    /// duplicates that undo each other's steps. Returns an estimate of the gap.
    fn epoch(&mut self, order: &mut [u32]) -> V {
        let estimate = self.visit(order, false);
        let threshold = 2.0 * estimate.total() / order.len() as f64;
        for _ in 0..3 {
            let stands_out = |&index: &u32| self.duals[index as usize].gap > threshold;
            let mut worst: Vec<u32> = (0..order.len() as u32).filter(stands_out).collect();
            self.visit(&mut worst, false);
        }
        estimate
    }

    /// Carries the longest solved prefix over to the new ones.
    fn extend(&mut self, lengths: V) {
        let (known, length, zero) = (self.duals.len(), lengths.last() as usize, V::splat(0.0));
        let known_total = self.prefixes.totals.last();
        self.prefixes.grow(lengths);
        let dilution = V::splat(known_total) / self.prefixes.totals;
        for weight in &mut self.weights {
            *weight = dilution * weight.last();
        }
        for dual in &mut self.duals {
            (dual.anchor, dual.slope) = (V::splat(dual.anchor.last()), V::splat(dual.slope.last()));
        }
        let unvisited = |(_, row): (usize, Row)| Dual {
            anchor: zero,
            slope: zero,
            squared_norm: row.squared_norm(),
            gap: 0.0,
        };
        self.duals.extend(self.prefixes.rows.walk(known..length).map(unvisited));
    }

    /// Improves the listed rows' dual variables, in a random order, by Newton steps on t = xᵀw.
    /// Returns an estimate of their part of the gap, from the mismatches that it met.
    fn visit(&mut self, order: &mut [u32], first_visit: bool) -> V {
        let Prefixes { model: Linear { loss, l2 }, rows, lengths, totals, .. } = self.prefixes;
        let (weights, duals) = (&mut self.weights[..], &mut self.duals[..]);
        order.shuffle(&mut self.rng);
        let picks = order.iter().map(|&index| (index as usize, ()));
        vectorized!(|| {
            let (zero, reach) = (V::splat(0.0), V::splat(1.0 / l2) / totals);
            let mut estimate = zero;
            for (index, row, ()) in
                Prefetched::with_table(rows, picks, duals, 1).with_weights(weights)
            {
                let reach = V::splat(index as f64).if_below(lengths, reach * row.weight(), zero);
                let old = duals[index];
                let stiffness = reach * old.squared_norm;
                let Dual { mut anchor, mut slope, .. } = old;
                if first_visit {
                    slope = loss.slopes(anchor, row.label());
                }
                let prediction = kernel::dot(row, weights);
                let mismatch = prediction - anchor;
                let gap = reach * loss.curvature(slope) * mismatch * mismatch * (l2 / 2.0);
                estimate = estimate + gap;
                // A first visit starts far from its answer.
                for _ in 0..if first_visit { 3 } else { 1 } {
                    let residual = prediction - (anchor + stiffness * (slope - old.slope));
                    let damping = V::splat(1.0) / (stiffness * loss.curvature(slope) + 1.0);
                    anchor = damped(loss, anchor, anchor + residual * damping);
                    slope = loss.slopes(anchor, row.label());
                }
                duals[index] = Dual { anchor, slope, gap: gap.total(), ..old };
                kernel::add(row, reach * (old.slope - slope), weights);
            }
            estimate
        })
    }

    /// Certifies with the tangents at the anchors.
    fn certify(&mut self) -> Certificate<V> {
        let prefixes = &self.prefixes;
        let Prefixes { model: Linear { loss, l2 }, rows, totals, .. } = *prefixes;
        let (weights, duals, residual) =
            (&self.weights[..], &self.duals[..], &mut self.residual[..]);
        let (at, height) = vectorized!(|| {
            residual.fill(V::splat(0.0));
            let (mut losses, mut tangents) = (LossSum::new(), LossSum::new());
            for (index, row, prediction) in rows.walk(0..duals.len()).with_products(weights) {
                let anchor = duals[index].anchor;
                losses.add(prefixes.weigh(index, row, loss.expand(prediction, row.label())));
                let mut tangent = loss.expand(anchor, row.label());
                tangent.summand = tangent.summand + tangent.slope * (prediction - anchor);
                let tangent = prefixes.weigh(index, row, tangent);
                tangents.add(tangent);
                kernel::add(row, tangent.slope, residual);
            }
            combine(V::splat(1.0) / totals, residual, V::splat(l2), weights);
            let height = (losses.total() - tangents.total()).map(f64::abs) / totals;
            (prefixes.evaluation(losses.total(), weights), height)
        });
        let mut certificate = Certificate::new(prefixes, at);
        certificate.tighten(prefixes, height, &self.residual, prefixes.sum_roundoff());
        certificate
    }
}

/// The logistic loss curves more towards zero, where a full Newton step would overshoot.
#[inline(always)]
fn damped<V: Lanes>(loss: Loss, from: V, to: V) -> V {
    if loss == Loss::Squared {
        return to;
    }
    let zero = V::splat(0.0);
    let least = zero.if_below(from, from + -1.0, V::splat(f64::NEG_INFINITY));
    let most = from.if_below(zero, from + 1.0, V::splat(f64::INFINITY));
    let raised = to.if_below(least, least, to);
    most.if_below(raised, most, raised)
}
