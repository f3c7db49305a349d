//! An algorithm's state at the ends of ticks, measured eight models at a time.

use std::ops::Range;
use std::time::Duration;

use ndarray::Array2;

use super::Stream;
use crate::model::{Evaluator, Measurement, Scores};

/// What is measured at a tick.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Scope {
    /// The risk, and the scores on any test rows.
    Risk,
    /// The scores on the rows of the following tick.
    Ahead,
    All,
}

/// An algorithm at the end of one tick.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Point {
    /// Counted from 0.
    pub tick: usize,
    pub sample_size: usize,
    pub gradients: u64,
    /// None before any point has arrived, and from divergence on.
    pub measurement: Option<Measurement>,
    /// Its scores on the rows of the following tick, unless it has yet to see a point.
    pub ahead: Scores,
    pub diverged: bool,
    /// The time of its steps since the point before.
    pub time: Duration,
}

/// The points so far, of which the last few wait to be measured.
pub(super) struct Record<'a> {
    stream: &'a Stream<'a>,
    scope: Scope,
    evaluator: Evaluator<'a>,
    points: Vec<Point>,
    /// A row for each model that waits.
    models: Array2<f64>,
    /// For each, the points at which it stood unchanged on the same rows.
    waiting: Vec<Range<usize>>,
}

impl<'a> Record<'a> {
    pub fn new(stream: &'a Stream<'a>, scope: Scope) -> Self {
        let weights = stream.model.dimension(stream.training().features());
        let (models, evaluator) = (Array2::zeros((Evaluator::BATCH, weights)), stream.evaluator());
        Self { stream, scope, evaluator, points: Vec::new(), models, waiting: Vec::new() }
    }

    pub fn add(&mut self, point: Point, write_weights: &dyn Fn(&mut [f64])) {
        let (arrived, place, index) = (&self.stream.arrived, self.waiting.len(), self.points.len());
        self.points.push(point);
        if arrived[point.tick] == 0 {
            return;
        }
        write_weights(self.models.row_mut(place).into_slice().expect("row-major"));
        let state = |point: &Point| (arrived[point.tick], point.gradients);
        if let Some(points) = self.waiting.last_mut()
            && state(&self.points[index - 1]) == state(&point)
            && self.models.row(place - 1) == self.models.row(place)
        {
            points.end += 1;
            return;
        }
        self.waiting.push(index..index + 1);
        if self.waiting.len() == Evaluator::BATCH {
            self.measure();
        }
    }

    pub fn finish(mut self) -> Vec<Point> {
        if !self.waiting.is_empty() {
            self.measure();
        }
        self.points
    }

    fn measure(&mut self) {
        let (waiting, arrived) = (std::mem::take(&mut self.waiting), &self.stream.arrived);
        let [now, next] = [0, 1].map(|later| -> Vec<usize> {
            let tick = |points: &Range<usize>| self.points[points.end - 1].tick + later;
            waiting.iter().map(|points| arrived[tick(points).min(arrived.len() - 1)]).collect()
        });
        if self.scope == Scope::Ahead {
            self.evaluator.load(self.models.view(), &now);
        } else {
            let measurements = self.evaluator.measure(self.models.view(), &now);
            for (points, measurement) in waiting.iter().zip(measurements) {
                self.points[points.clone()]
                    .iter_mut()
                    .for_each(|it| it.measurement = Some(measurement));
            }
        }
        if self.scope != Scope::Risk {
            for (points, scores) in waiting.iter().zip(self.evaluator.score_next(&next)) {
                self.points[points.end - 1].ahead = scores;
            }
        }
    }
}
