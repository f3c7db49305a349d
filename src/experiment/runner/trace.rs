//! Drives one algorithm along one stream, and measures it.

use ndarray::Array2;
use rayon::prelude::*;

use super::Stream;
use crate::algorithm::{Ability, Method};
use crate::data::RowsView;
use crate::model::{AnyModel, Evaluator, Measurement};

/// A risk this many times the worst loss of the starting model counts as divergence.
const BLOW_UP: f64 = 1e3;

/// An algorithm at the end of one tick.
#[derive(Clone, Copy, Debug)]
pub struct Point {
    pub sample_size: usize,
    pub gradients: u64,
    /// None before any point has arrived, and from divergence on.
    pub measurement: Option<Measurement>,
    pub diverged: bool,
}

/// One algorithm on one stream.
pub struct Trial<'a> {
    pub stream: &'a Stream<'a>,
    pub method: &'a Method,
    /// ρ.
    pub budget: u64,
    /// The rows to measure test scores on, if any.
    pub test: RowsView<'a>,
}

impl Trial<'_> {
    /// The algorithm at each of `ticks`, which rise and count from 0.
    /// `progress` hears of each group of ticks as it is done.
    pub fn trace(&self, ticks: &[usize], progress: &(dyn Fn(usize) + Sync)) -> Vec<Point> {
        let threads = rayon::current_num_threads();
        let parts =
            if self.method.kind().can(Ability::Restart) && threads > 1 { 3 * threads } else { 1 };
        let part_size = ticks.len().div_ceil(parts).next_multiple_of(Evaluator::BATCH).max(1);
        // Late restarts are the longest, so they start first.
        let parts = ticks.par_rchunks(part_size).with_max_len(1);
        let parts: Vec<_> = parts.map(|part| self.follow(part, progress)).collect();
        let mut points: Vec<Point> = parts.into_iter().rev().flatten().collect();

        let limit = BLOW_UP * worst_initial_loss(self.stream);
        let sound = |it: Measurement| it.risk <= limit && it.test_loss.is_none_or(f64::is_finite);
        for point in points.iter_mut().skip_while(|point| point.measurement.is_none_or(sound)) {
            (point.measurement, point.diverged) = (None, true);
        }
        points
    }

    fn follow(&self, ticks: &[usize], progress: &(dyn Fn(usize) + Sync)) -> Vec<Point> {
        let Self { stream, method, budget, test } = *self;
        let rows = stream.training();
        let mut algorithm =
            method.start(stream.model, stream.seed).expect("the config has checked it");
        let mut evaluator = Evaluator::new(stream.model, rows, test);
        let mut models = Array2::zeros((Evaluator::BATCH, stream.model.dimension(rows.features())));
        let mut points = Vec::with_capacity(ticks.len());
        let mut elapsed = 0;
        for group in ticks.chunks(Evaluator::BATCH) {
            let mut lengths = Vec::new();
            for &tick in group {
                while elapsed <= tick {
                    let stride =
                        if method.kind().can(Ability::Restart) { tick + 1 - elapsed } else { 1 };
                    elapsed += stride;
                    let arrived = rows.slice(0..stream.arrived[elapsed - 1]);
                    algorithm.advance(arrived, budget * stride as u64);
                }
                if stream.arrived[tick] > 0 {
                    let model = models.row_mut(lengths.len()).into_slice().expect("row-major");
                    algorithm.write_weights(model);
                    lengths.push(stream.arrived[tick]);
                }
                let (sample_size, gradients) = (algorithm.sample_size(), algorithm.gradients());
                points.push(Point { sample_size, gradients, measurement: None, diverged: false });
            }
            if !lengths.is_empty() {
                let measurements = evaluator.measure(models.view(), &lengths);
                for (point, measurement) in points.iter_mut().rev().zip(measurements.iter().rev()) {
                    point.measurement = Some(*measurement);
                }
            }
            progress(group.len());
        }
        points
    }
}

/// A bound on any training row's loss under the starting model, and at least 1.
fn worst_initial_loss(stream: &Stream) -> f64 {
    let label = stream.training().iter().map(|row| row.label().abs()).fold(0.0, f64::max);
    let loss = match stream.model {
        AnyModel::Linear(model) => model.loss.value(0.0, label),
        AnyModel::Factorization(model) => {
            (label + model.rank as f64).powi(2) / 2.0 + model.l2 * model.rank as f64
        }
    };
    loss.max(1.0)
}
