//! STRSAGA-Newton: stores a quadratic for each row, and minimises their sum.
//!
//! This file decides which row is visited next, and when the weights are solved for.

mod factor;
mod quadratic;
mod solver;
mod sums;
mod triangle;

use std::borrow::Cow;
use std::collections::VecDeque;
use std::ops::Range;

use super::{Ability, Algorithm, Kind, Sample, Setup, State};
use crate::data::{Row, RowsView};
use crate::model::kernel::vectorized;
use crate::model::{Linear, Loss};
use quadratic::Quadratic;
use solver::Solver;
use sums::Sums;

/// Within a tick, a solve follows each time this share of the sample has been visited.
const BATCH: usize = 4;
/// A tick ends with a solve unless the model lags by less than this share of the sample.
const LAG: usize = 128;

pub fn kind() -> Kind {
    Kind::new("strsaga-newton", StrsagaNewton::new)
        .titled("STRSAGA-Newton")
        .about("This project's second-order variant of STRSAGA, with a quadratic for each row.")
        .without_step_size()
        .up_to_features(3000, "strsaga-plus")
        .able_to(&[Ability::GrowSample, Ability::KeepWindow, Ability::Train])
}

struct StrsagaNewton {
    model: Linear,
    sample: Sample,
    /// One for each row of the sample.
    quadratics: VecDeque<Quadratic>,
    sums: Sums,
    solver: Solver,
    next_revisit: usize,
    visits: usize,
    /// The visits from one solve to the next, unless a tick ends first.
    batch: usize,
    /// The rows visited or retired since the last solve.
    unsolved: usize,
    /// The same, since the last tick that left none unsolved.
    unsettled: usize,
}

impl StrsagaNewton {
    fn new(Setup { model, .. }: Setup<Linear>) -> Self {
        Self {
            model,
            sample: Sample::default(),
            quadratics: VecDeque::new(),
            sums: Sums::default(),
            solver: Solver::default(),
            next_revisit: 0,
            visits: 0,
            batch: 1,
            unsolved: 0,
            unsettled: 0,
        }
    }

    /// Whether a quadratic is the loss itself, wherever it was fitted. Then neither a revisit nor
    /// a solve in the middle of a tick can change the result.
    fn is_exact(&self) -> bool {
        self.model.loss == Loss::Squared
    }

    /// The factor of ‖w‖²/2 beside the sum of the rows' weighted losses.
    fn penalty(&self) -> f64 {
        self.model.l2 * self.sample.total_weight()
    }

    /// Visits up to `most` consecutive rows at the current weights, and returns how many. Waiting
    /// rows come first, and then the sample in a circle.
    fn visit(&mut self, arrived: RowsView, most: usize) -> usize {
        let size = self.sample.size();
        if size == 0 {
            self.solver.gauge(&self.sums, self.model.l2 * arrived.row(0).weight());
        }
        if size < arrived.len() {
            self.admit(arrived, size..size + most.min(arrived.len() - size));
            return self.sample.size() - size;
        }
        let first = if self.next_revisit < size { self.next_revisit } else { 0 };
        self.next_revisit = first + most.min(size - first);
        self.revisit(arrived, first..self.next_revisit);
        self.next_revisit - first
    }

    fn admit(&mut self, arrived: RowsView, points: Range<usize>) {
        vectorized!(|| {
            for (_, row) in arrived.visit(points) {
                let new = Quadratic::first(self.model, row.label(), self.solver.read(row));
                self.sums.admit(row, new);
                self.sample.admit(row.weight());
                self.quadratics.push_back(new);
            }
        });
    }

    fn revisit(&mut self, arrived: RowsView, points: Range<usize>) {
        vectorized!(|| {
            for (point, row) in arrived.visit(points) {
                let old = self.quadratics[point];
                let new = old.refit(self.model, row.label(), self.solver.read(row));
                self.sums.replace(row, old, new);
                self.quadratics[point] = new;
            }
        });
    }

    fn note_changes(&mut self, rows: usize) {
        self.unsolved += rows;
        self.unsettled += rows;
        self.sums.flush();
    }

    fn solve(&mut self) {
        let (size, penalty, is_exact) = (self.sample.size(), self.penalty(), self.is_exact());
        self.solver.solve(&self.sums, penalty, size, is_exact);
        // With fewer rows than features in a batch, solves would take nearly all the time.
        self.batch = (size / BATCH).max(size.min(self.sums.present().count())).max(1);
        self.unsolved = 0;
    }

    fn can_solve(&self) -> bool {
        self.unsolved > 0 && self.sample.size() > 0 && !self.sums.is_worn(self.penalty())
    }

    /// Solves at the end of a tick, if enough has changed to matter or to pay for it.
    fn settle(&mut self) {
        let cost = || self.sums.present().count().pow(2) / 16;
        let is_due = self.unsettled >= self.sample.size() / LAG || self.unsettled >= cost();
        if is_due && self.can_solve() {
            self.solve();
        }
        if self.unsolved == 0 {
            self.unsettled = 0;
        }
    }

    fn recount_if_worn(&mut self, arrived: RowsView) {
        if self.sums.is_worn(self.penalty()) {
            self.sums.recount(arrived.iter().zip(self.quadratics.iter().copied()));
            self.solver.discard_factor();
        }
    }
}

impl Algorithm for StrsagaNewton {
    fn advance(&mut self, arrived: RowsView, budget: u64) {
        self.sums.grow(arrived.features());
        self.solver.grow(arrived.features());
        self.recount_if_worn(arrived);
        let mut left = if arrived.is_empty() { 0 } else { budget.try_into().unwrap_or(usize::MAX) };
        if self.is_exact() {
            left = left.min(arrived.len() - self.sample.size());
        }
        while left > 0 {
            if !self.is_exact() && self.unsolved >= self.batch {
                self.solve();
            }
            let room = if self.is_exact() { left } else { self.batch - self.unsolved };
            let visits = self.visit(arrived, left.min(room));
            (left, self.visits) = (left - visits, self.visits + visits);
            self.note_changes(visits);
            self.recount_if_worn(arrived);
        }
        self.settle();
    }

    /// Unlike a prediction, these take in the last few visits too.
    fn write_weights(&self, weights: &mut [f64]) {
        let mut solver = Cow::Borrowed(&self.solver);
        if self.can_solve() {
            solver.to_mut().solve(&self.sums, self.penalty(), self.sample.size(), self.is_exact());
        }
        weights.iter_mut().enumerate().for_each(|(column, weight)| *weight = solver.weight(column));
    }

    fn sample_size(&self) -> usize {
        self.sample.size()
    }

    fn gradients(&self) -> u64 {
        self.visits as u64
    }

    fn retire(&mut self, oldest: RowsView) {
        for (row, quadratic) in oldest.iter().zip(self.quadratics.drain(..oldest.len())) {
            self.sample.retire(row);
            self.sums.retire(row, quadratic, |column| self.solver.clear(column));
        }
        self.next_revisit = self.next_revisit.saturating_sub(oldest.len());
        self.note_changes(oldest.len());
        self.settle();
    }

    /// A column is cleared as the last row that has it retires.
    fn forget(&mut self, _: usize) {}

    fn predict(&self, row: Row) -> f64 {
        row.entries().fold(0.0, |sum, (column, value)| sum + self.solver.weight(column) * value)
    }

    fn save(&self, state: &mut State) {
        let counts = [self.next_revisit, self.visits, self.batch, self.unsolved, self.unsettled];
        state.put("counts", counts.map(|count| count as f64));
        state.put("quadratics", self.quadratics.iter().flat_map(|it| [it.curvature, it.offset]));
        self.sample.save(state);
        self.sums.save(state);
        self.solver.save(state);
    }

    fn restore(&mut self, state: &State) -> Option<()> {
        [self.next_revisit, self.visits, self.batch, self.unsolved, self.unsettled] =
            state.numbers("counts")?.map(|count| count as usize);
        let quadratic = |&[curvature, offset]: &[f64; 2]| Quadratic { curvature, offset };
        self.quadratics = state.groups("quadratics")?.iter().map(quadratic).collect();
        self.sample = Sample::restore(self.quadratics.len(), state);
        self.sums = Sums::restore(state)?;
        self.solver = Solver::restore(self.sums.features(), state)?;
        (self.batch > 0).then_some(())
    }
}
