//! The cells that have the same data: which are finished, and running the others.

use std::path::Path;
use std::sync::{Arc, Mutex, OnceLock};

use rayon::ThreadPool;
use sha2::{Digest, Sha256};

use super::grid::Slot;
use super::stored::CELLS;
use super::{Cell, CellError, Sweep};
use crate::config::plan::Problem;
use crate::data::Dataset;
use crate::parallel;
use crate::results::Results;
use crate::runner::{Cost, Job, JobError, Runner, Stop};
use crate::store::{self, Drawer, Stored};

/// A runner remembers every curve, so it is replaced now and then to keep memory flat.
const CELLS_PER_RUNNER: usize = 32;

/// What several sweeps of one data set have in common: the data, and the work on one problem.
pub(crate) struct Common<'data> {
    pub data: &'data Dataset,
    problem: Problem,
    runner: OnceLock<Runner<'data>>,
}

impl<'data> Common<'data> {
    pub fn new(data: &'data Dataset, problem: Problem) -> Self {
        Self { data, problem, runner: OnceLock::new() }
    }
}

pub(super) enum State {
    Finished { cell: Box<Cell>, computed: bool },
    Pending(Cost),
    Failed(Arc<CellError>),
}

pub(super) struct Batch<'a, 'data> {
    pub sweep: &'a Sweep,
    pub dir: &'a Path,
    pub data: &'data Dataset,
    pub common: Option<&'a Common<'data>>,
    /// The bytes that were available before any cell started.
    pub memory: u64,
    pub draw: Option<&'a Drawer<'a, Results>>,
    pub stop: &'a Stop,
}

impl<'data> Batch<'_, 'data> {
    pub fn survey(&self, slots: &[Slot]) -> Vec<(Slot, State)> {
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
    pub fn complete(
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
        runner: &OnceLock<Runner<'data>>,
        pool: &ThreadPool,
    ) -> Result<State, CellError> {
        let (job, folder) = self.job(cell)?;
        let stored = self.stored(&job, &folder);
        let computed = stored.is_none();
        let common = self.common.filter(|common| common.problem == job.plan.problem);
        let runner = common.map_or(runner, |common| &common.runner);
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
    fn job(&self, cell: usize) -> Result<(Job<'data>, String), JobError> {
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
