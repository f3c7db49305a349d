//! The jobs of one submission.

use std::fs;
use std::path::PathBuf;

use indexmap::IndexSet;

use super::error::SlurmError;
use super::sbatch::{Array, submit_after};
use super::scripts::{COLLECT_SCRIPT, Invocation, TASK_SCRIPT};
use crate::config::Slurm;
use crate::sweep::{Pending, Sweep};

/// A job array that Slurm has accepted.
#[derive(Debug)]
pub struct Submission {
    /// The array's id.
    pub job: u64,
    /// The numbers of its tasks.
    pub tasks: Vec<usize>,
    /// The folder of its scripts and logs.
    pub folder: PathBuf,
    slurm: Slurm,
}

impl Submission {
    /// Submits the `pending` cells.
    pub fn of(
        sweep: &Sweep,
        pending: &[Pending],
        invocation: Invocation,
    ) -> Result<Self, SlurmError> {
        let slurm = sweep.first().slurm().clone();
        let array = Array::plan(sweep, pending, &slurm)?;
        let folder = (invocation.freeze(sweep.document.text(), array.shards, slurm.threads()))
            .map_err(|error| SlurmError::Write { folder: invocation.submissions(), error })?;
        let job = array.submit(&folder.join(TASK_SCRIPT), &slurm)?;
        Ok(Self { job, tasks: array.tasks, folder, slurm })
    }

    /// Submits the job that collects the results, and returns its id: at once, or with `wait` when
    /// it has ended.
    pub fn collect(&self, wait: bool) -> Result<u64, SlurmError> {
        submit_after(self.job, &self.folder.join(COLLECT_SCRIPT), &self.slurm, wait)
    }

    /// What the tasks that failed have said, from the error on, and each thing once.
    pub fn errors(&self) -> Vec<String> {
        const LINES: usize = 3;
        let error = |task: &usize| {
            let log = fs::read_to_string(self.folder.join(format!("task-{task}.log"))).ok()?;
            let lines: Vec<_> =
                log.lines().skip_while(|it| !it.contains("error")).take(LINES).collect();
            (!lines.is_empty()).then(|| lines.join("\n"))
        };
        self.tasks.iter().filter_map(error).collect::<IndexSet<_>>().into_iter().collect()
    }
}
