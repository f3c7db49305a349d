//! Drives one algorithm along one stream, and measures it.

use std::time::Instant;

use super::Stream;
use super::points::{Point, Record, Scope};
use crate::algorithm::{Ability, Algorithm, Method};
use crate::model::kernel::{Batch, Lanes};
use crate::model::{Measurement, Scores, divergence_limit};
use crate::parallel;

/// With more, eight models at once leave the cache, and are no quicker than the few that tuning needs.
pub(super) const MOST_FEATURES_ABREAST: usize = 8000;

/// An algorithm with all its settings, and its share of the budget.
#[derive(Clone, Debug)]
pub(crate) struct Contender {
    pub method: Method,
    pub window: Option<usize>,
    /// ρ.
    pub budget: u64,
    /// c: the units of the budget that one of its gradients takes.
    pub cost: f64,
}

impl Contender {
    pub fn restarts(&self) -> bool {
        self.method.kind().can(Ability::Restart)
    }

    pub fn start(&self, stream: &Stream) -> Box<dyn Algorithm> {
        let started = match self.window {
            Some(rows) => self.method.start_with_window(stream.model, stream.seed, rows),
            None => self.method.start(stream.model, stream.seed),
        };
        started.expect("the config has checked the method")
    }

    /// Its gradients in the ticks after the first `elapsed`, up to the first `until`. What is left
    /// of a costly one at the end of a tick carries over.
    pub fn allowance(&self, elapsed: usize, until: usize) -> u64 {
        let total = |ticks: usize| match self.budget * ticks as u64 {
            units if self.cost == 1.0 => units,
            units => (units as f64 / self.cost) as u64,
        };
        total(until) - total(elapsed)
    }
}

/// One algorithm on one stream.
#[derive(Clone, Copy)]
pub(crate) struct Trial<'a> {
    pub stream: &'a Stream<'a>,
    pub contender: &'a Contender,
    pub scope: Scope,
}

impl Trial<'_> {
    /// The algorithm at each of `ticks`, which rise and count from 0.
    /// `progress` hears of each tick as it is done.
    pub fn trace(&self, ticks: &[usize], progress: &(dyn Fn(usize) + Sync)) -> Vec<Point> {
        // Threads can share restarts, but the ticks that have the same rows continue one restart.
        let together = |&one: &usize, &next: &usize| {
            !self.contender.restarts() || self.stream.arrived[one] == self.stream.arrived[next]
        };
        let parts: Vec<&[usize]> = ticks.chunk_by(together).collect();
        let shares = parallel::share(parts.len(), |numbers| {
            let mut record = Record::new(self.stream, self.scope);
            let mut ticks = numbers.flat_map(|number| parts[number]).copied();
            self.follow(self.contender.start(self.stream), &mut ticks, &mut |point, algorithm| {
                record.add(point, &|weights| algorithm.write_weights(weights));
                progress(1);
            });
            record.finish()
        });
        let mut points: Vec<Point> = shares.flatten().collect();
        points.sort_unstable_by_key(|point| point.tick);
        self.mark_divergence(points)
    }

    /// [`Trial::trace`] at each of eight step sizes, if the contender can take them at once.
    pub fn trace_abreast(
        &self,
        ticks: &[usize],
        step_sizes: Batch,
    ) -> Option<[Vec<Point>; Batch::COUNT]> {
        let (Self { stream, contender, scope }, features) =
            (*self, self.stream.training().features());
        if contender.window.is_some() || features > MOST_FEATURES_ABREAST {
            return None;
        }
        let algorithm = contender.method.start_abreast(stream.model, stream.seed, step_sizes)?;
        let mut records = step_sizes.0.map(|_| Record::new(stream, scope));
        let mut models = vec![0.0; Batch::COUNT * features];
        self.follow(algorithm, &mut ticks.iter().copied(), &mut |point, algorithm| {
            algorithm.write_weights(&mut models);
            for (lane, record) in records.iter_mut().enumerate() {
                record.add(point, &|weights| {
                    weights.copy_from_slice(&models[lane * features..][..features])
                });
            }
        });
        Some(records.map(|record| self.mark_divergence(record.finish())))
    }

    fn follow(
        &self,
        mut algorithm: Box<dyn Algorithm>,
        ticks: &mut dyn Iterator<Item = usize>,
        observe: &mut dyn FnMut(Point, &dyn Algorithm),
    ) {
        let (Self { stream, contender, .. }, mut elapsed) = (*self, 0);
        for tick in ticks {
            let (started, waited) = (Instant::now(), algorithm.time_waited());
            while elapsed <= tick {
                let until = if contender.restarts() { tick + 1 } else { elapsed + 1 };
                let budget = contender.allowance(std::mem::replace(&mut elapsed, until), until);
                algorithm.advance(stream.training().slice(0..stream.arrived[until - 1]), budget);
                stream.stop.check();
            }
            let time = started.elapsed().saturating_sub(algorithm.time_waited() - waited);
            let (sample_size, gradients) = (algorithm.sample_size(), algorithm.gradients());
            observe(Point { tick, sample_size, gradients, time, ..Point::default() }, &*algorithm);
        }
    }

    fn mark_divergence(&self, mut points: Vec<Point>) -> Vec<Point> {
        // One that learns once has a prior of its own, so the config's penalty says nothing of it.
        let limit = match self.contender.method.kind().can(Ability::LearnOnce) {
            true => f64::MAX,
            false => divergence_limit(self.stream.model, self.stream.largest_label),
        };
        let sound = |point: &&mut Point| {
            let fits =
                |it: Measurement| it.risk <= limit && it.test.loss.is_none_or(f64::is_finite);
            point.measurement.is_none_or(fits) && point.ahead.loss.is_none_or(f64::is_finite)
        };
        for point in points.iter_mut().skip_while(sound) {
            (point.measurement, point.ahead, point.diverged) = (None, Scores::default(), true);
        }
        points
    }
}
