//! Finding out which cells are finished, and running the others.

use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, OnceLock};

use rayon::ThreadPool;
use sha2::{Digest, Sha256};

use super::grid::Slot;
use super::stored::CELLS;
use super::{Cell, CellError, Outcome, Pending, Shard, Sweep, Table};
use crate::data::{self, Dataset};
use crate::parallel;
use crate::results::{Program, Results};
use crate::runner::{Cost, Job, JobError, Runner, Stop};
use crate::store::{self, Drawer, Stored};

/// A runner remembers every curve, so it is replaced now and then to keep memory flat.
const CELLS_PER_RUNNER: usize = 32;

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

enum State {
    Finished { cell: Box<Cell>, computed: bool },
    Pending(Cost),
    Failed(Arc<CellError>),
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

    /// Holds one data set in memory at a time.
    fn visit(&self, dir: &Path, options: &Options, run: bool, stop: &Stop) -> Outcome {
        let slots = self.slots(options.shard);
        let dealt_with = AtomicUsize::new(0);
        let advance = |cells: usize| {
            let before = dealt_with.fetch_add(cells, Ordering::Relaxed);
            (options.progress)((before + cells) as f64 / slots.len() as f64);
        };
        let mut states = Vec::new();
        for slots in slots.chunk_by(|one, next| one.request == next.request) {
            stop.check();
            match data::load(&self.requests[slots[0].request], options.on_download) {
                Ok(data) => {
                    let memory = options.memory.unwrap_or_else(data::available_memory);
                    let draw = options.draw;
                    let batch = Batch { sweep: self, dir, data: &data, memory, draw, stop };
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

/// The cells that have the same data.
struct Batch<'a> {
    sweep: &'a Sweep,
    dir: &'a Path,
    data: &'a Dataset,
    /// The bytes that were available before any cell started.
    memory: u64,
    draw: Option<&'a Drawer<'a, Results>>,
    stop: &'a Stop,
}

impl<'a> Batch<'a> {
    fn survey(&self, slots: &[Slot]) -> Vec<(Slot, State)> {
        let state = |cell| {
            let (job, folder) = self.job(cell)?;
            Ok(match self.stored(&job, &folder) {
                Some(results) => State::finished(cell, folder, results, false),
                None => job.check_limits(self.memory).map(|()| State::Pending(job.cost()))?,
            })
        };
        parallel::map(slots, |&slot| (slot, state(slot.cell).unwrap_or_else(State::failed)))
    }

    /// Cells are driven by plain threads, as many as there is memory for, and compute on a pool
    /// of their own, since the caller may be the only thread of the current one.
    /// A pool thread must never wait for a folder's lock or for another cell: it could be holding
    /// up the very task that it waits for.
    fn complete(
        &self,
        states: Vec<(Slot, State)>,
        advance: &(dyn Fn(usize) + Sync),
    ) -> Vec<(Slot, State)> {
        let (due, settled): (Vec<_>, Vec<_>) =
            states.into_iter().partition(|(_, state)| self.is_due(state));
        advance(settled.len());
        let bytes =
            |(_, state): &(_, State)| if let State::Pending(cost) = state { cost.bytes } else { 0 };
        let fitting = self.memory / due.iter().map(bytes).fold(1, u64::max);
        let drivers = (fitting.max(1) as usize).min(rayon::current_num_threads()).min(due.len());

        let due: Vec<Slot> = due.into_iter().map(|(slot, _)| slot).collect();
        let problems = due.chunk_by(|one, next| one.problem == next.problem);
        let groups = problems.flat_map(|problem| problem.chunks(CELLS_PER_RUNNER));
        let queue = Mutex::new(groups.flat_map(|group| {
            let runner = Arc::new(OnceLock::new());
            group.iter().map(move |&slot| (slot, runner.clone()))
        }));
        let next = || queue.lock().expect("taking a cell does not panic").next();
        let settled = Mutex::new(settled);
        let threads = if drivers > 0 { rayon::current_num_threads() } else { 1 };
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().map_err(Arc::new);
        let drive = || {
            while let Some((slot, runner)) = next() {
                let pool = pool.as_ref().map_err(|error| CellError::Threads(error.clone()));
                let finish = || pool.and_then(|pool| self.finish(slot.cell, &runner, pool));
                let Some(state) = self.stop.guard(finish) else { return };
                let state = state.unwrap_or_else(State::failed);
                settled.lock().expect("adding a cell does not panic").push((slot, state));
                advance(1);
            }
        };
        std::thread::scope(|scope| (0..drivers).for_each(|_| drop(scope.spawn(drive))));
        settled.into_inner().expect("no driver has panicked")
    }

    fn is_due(&self, state: &State) -> bool {
        match state {
            State::Finished { cell, .. } => {
                self.draw.is_some() && !store::has_figures(&self.dir.join(&cell.folder))
            }
            State::Pending(_) => true,
            State::Failed(_) => false,
        }
    }

    fn finish(
        &self,
        cell: usize,
        runner: &OnceLock<Runner<'a>>,
        pool: &ThreadPool,
    ) -> Result<State, CellError> {
        let (job, folder) = self.job(cell)?;
        let stored = self.stored(&job, &folder);
        let computed = stored.is_none();
        let results = stored.unwrap_or_else(|| compute(&job, runner, pool, self.stop));
        self.stop.check();
        let draw = |results: &Results, dir: &Path| {
            self.draw.map_or(Ok(()), |draw| pool.install(|| draw(results, dir)))
        };
        if let Some(error) = results.save(&self.dir.join(&folder), Some(&draw))?.undrawn {
            return Err(CellError::Figures(error));
        }
        Ok(State::finished(cell, folder, results, computed))
    }

    /// A cell's job, and its folder within the sweep's.
    fn job(&self, cell: usize) -> Result<(Job<'a>, String), JobError> {
        let job = Job::new(&self.sweep.config(cell)?, self.data)?;
        let digest = hex::encode(&Sha256::digest(job.identity().to_string())[..8]);
        let harmless = |letter: char| if letter.is_ascii_alphanumeric() { letter } else { '-' };
        let data: String = self.data.description().name.chars().take(32).map(harmless).collect();
        let folder = format!("{CELLS}/{data}-rho{}-{digest}", job.setting().budget);
        Ok((job, folder))
    }

    fn stored(&self, job: &Job, folder: &str) -> Option<Results> {
        let results = Results::load(&self.dir.join(folder)).ok()?;
        (results.record.identity() == job.identity()).then_some(results)
    }
}

/// The first cell of a group runs alone, so that the others find the optima solved.
fn compute<'a>(
    job: &Job<'a>,
    shared: &OnceLock<Runner<'a>>,
    pool: &ThreadPool,
    stop: &Stop,
) -> Results {
    let run = |runner: &Runner| pool.install(|| job.run_on(runner, &|_| {}));
    let mut first = None;
    let runner = shared.get_or_init(|| {
        let runner = job.stoppable_runner(stop);
        first = Some(run(&runner));
        runner
    });
    first.unwrap_or_else(|| run(runner))
}

impl State {
    fn finished(number: usize, folder: String, results: Results, computed: bool) -> Self {
        Self::Finished { cell: Box::new(Cell::of(number, folder, &results)), computed }
    }

    fn failed(error: CellError) -> Self {
        Self::Failed(Arc::new(error))
    }
}
