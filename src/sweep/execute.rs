//! Running a sweep, one data set after another.

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use super::batch::{Batch, Common, State};
use super::grid::Slot;
use super::{CellError, Outcome, Pending, Shard, Sweep, Table};
use crate::data::{self, Dataset};
use crate::results::{Program, Results};
use crate::runner::Stop;
use crate::store::Drawer;

/// How to run a sweep. The default is all of it, in silence and without figures.
#[derive(Clone, Copy)]
pub struct Options<'a> {
    /// The cells to look at.
    pub shard: Shard,
    /// Called for each new cell, and for each finished one that has no figures.
    pub draw: Option<&'a Drawer<'a, Results>>,
    /// Told the share of the cells that have been dealt with.
    pub progress: &'a (dyn Fn(f64) + Sync),
    /// The bytes that a cell may take, if that is not what this machine has left.
    pub memory: Option<u64>,
    /// As in [`data::load`].
    pub on_download: &'a (dyn Fn(u64, Option<u64>) + Sync),
}

impl Default for Options<'_> {
    fn default() -> Self {
        Self {
            shard: Shard::WHOLE,
            draw: None,
            memory: None,
            progress: &|_| {},
            on_download: &|_, _| {},
        }
    }
}

impl Sweep {
    /// Runs the cells that `dir` lacks, on as many threads as the current rayon pool has. It
    /// writes their folders only, and leaves saving the table to the caller.
    pub fn run(&self, dir: &Path, options: &Options) -> Outcome {
        self.visit(dir, options, true, &Stop::default())
    }

    /// [`run`](Self::run), which gives nothing if `stop` is requested before it ends. The cells
    /// that were finished by then are kept, and no other is saved.
    pub fn run_unless(&self, stop: &Stop, dir: &Path, options: &Options) -> Option<Outcome> {
        stop.guard(|| self.visit(dir, options, true, stop))
    }

    /// Like [`run`](Self::run), but it only reads: the missing cells stay pending.
    pub fn survey(&self, dir: &Path, options: &Options) -> Outcome {
        self.visit(dir, options, false, &Stop::default())
    }

    /// [`run`](Self::run) for a sweep all of whose cells have the common data.
    pub(crate) fn run_with(&self, common: &Common, dir: &Path, options: &Options) -> Outcome {
        let (slots, stop) = (self.slots(options.shard), Stop::default());
        let batch = Batch { common: Some(common), ..self.batch(common.data, dir, options, &stop) };
        self.outcome(batch.complete(batch.survey(slots), &progress(options, slots.len())))
    }

    /// Holds one data set in memory at a time.
    fn visit(&self, dir: &Path, options: &Options, run: bool, stop: &Stop) -> Outcome {
        let slots = self.slots(options.shard);
        let (advance, mut states) = (progress(options, slots.len()), Vec::new());
        for slots in slots.chunk_by(|one, next| one.request == next.request) {
            stop.check();
            match data::load(&self.requests[slots[0].request], options.on_download) {
                Ok(data) => {
                    let batch = self.batch(&data, dir, options, stop);
                    let surveyed = batch.survey(slots);
                    states.extend(if run { batch.complete(surveyed, &advance) } else { surveyed });
                }
                Err(error) => {
                    let error = Arc::new(CellError::Job(error.into()));
                    states.extend(slots.iter().map(|&slot| (slot, State::Failed(error.clone()))));
                    advance(slots.len());
                }
            }
        }
        self.outcome(states)
    }

    fn batch<'a, 'data>(
        &'a self,
        data: &'data Dataset,
        dir: &'a Path,
        options: &Options<'a>,
        stop: &'a Stop,
    ) -> Batch<'a, 'data> {
        let memory = options.memory.unwrap_or_else(data::available_memory);
        Batch { sweep: self, dir, data, common: None, memory, draw: options.draw, stop }
    }

    fn outcome(&self, mut states: Vec<(Slot, State)>) -> Outcome {
        let table = Table {
            program: Program::current(),
            config: serde_json::json!(self.first().resolved()),
            axes: self.axes.clone(),
            cells: Vec::new(),
        };
        let mut outcome = Outcome { table, computed: 0, pending: Vec::new(), failed: Vec::new() };
        states.sort_by_key(|(slot, _)| slot.cell);
        for (slot, state) in states {
            match state {
                State::Finished { cell, computed } => {
                    outcome.table.cells.push(*cell);
                    outcome.computed += usize::from(computed);
                }
                State::Pending(cost) => outcome.pending.push(Pending { cell: slot.cell, cost }),
                State::Failed(error) => outcome.failed.push((slot.cell, error)),
            }
        }
        outcome
    }
}

/// Hears of each few cells that have been dealt with, and passes on their share of all.
fn progress(options: &Options, all: usize) -> impl Fn(usize) + Sync {
    let dealt_with = AtomicUsize::new(0);
    move |cells| {
        let before = dealt_with.fetch_add(cells, Ordering::Relaxed);
        (options.progress)((before + cells) as f64 / all as f64);
    }
}
