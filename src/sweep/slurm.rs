//! Handing a sweep's shards to Slurm, through `sbatch`.

use std::collections::HashSet;
use std::io;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};

use super::{Pending, Shard, Sweep};
use crate::config::Slurm;

const CELLS_PER_TASK: usize = 8;

/// Why jobs could not be submitted.
#[derive(Debug, thiserror::Error)]
pub enum SlurmError {
    /// One of Slurm's programs could not be started.
    #[error("cannot start {program}: {error}; --slurm needs Slurm's commands on the PATH")]
    Start { program: String, error: io::Error },
    /// It refused, or gave an answer that makes no sense.
    #[error("{program} said: {answer}")]
    Refused { program: String, answer: String },
    /// Slurm cannot write logs there.
    #[error("Slurm cannot write logs to {}; choose an --out without backslashes", .0.display())]
    LogFolder(PathBuf),
}

/// The tasks of one job array.
#[derive(Debug, PartialEq)]
pub struct Array {
    /// The N of each task's `--shard I/N`.
    pub shards: usize,
    /// The I of those that have a pending cell.
    pub tasks: Vec<usize>,
}

impl Array {
    /// Asks the cluster for its MaxArraySize, and splits the sweep within it.
    pub fn plan(sweep: &Sweep, pending: &[Pending], slurm: &Slurm) -> Result<Self, SlurmError> {
        let cluster = ask(Command::new("scontrol").args(["show", "config"]))?;
        let limit = cluster.lines().find_map(|line| {
            line.strip_prefix("MaxArraySize")?.split_once('=')?.1.trim().parse::<usize>().ok()
        });
        let largest_index = limit.map_or(usize::MAX, |size| size.saturating_sub(1).max(1));
        let cells_per_task = slurm.cells_per_task.unwrap_or(CELLS_PER_TASK);
        let shards = sweep.cell_count().div_ceil(cells_per_task).min(largest_index);

        let pending: HashSet<usize> = pending.iter().map(|pending| pending.cell).collect();
        let has_work = |&shard: &Shard| sweep.cells_of(shard).any(|cell| pending.contains(&cell));
        Ok(Self {
            shards,
            tasks: Shard::split(shards).filter(has_work).map(Shard::number).collect(),
        })
    }

    /// Such as "1-3,7-7%2".
    fn indices(&self, throttle: Option<usize>) -> String {
        let runs = self.tasks.chunk_by(|task, next| task + 1 == *next);
        let ranges: Vec<_> = runs.map(|run| format!("{}-{}", run[0], run[run.len() - 1])).collect();
        ranges.join(",") + &throttle.map(|most| format!("%{most}")).unwrap_or_default()
    }

    /// Submits `script` once for each task, with logs beside it. Returns the job's id.
    pub fn submit(&self, script: &Path, slurm: &Slurm) -> Result<u64, SlurmError> {
        let mut command = sbatch(script, "strsaga", "task-%a.log", slurm)?;
        command.arg(format!("--array={}", self.indices(slurm.throttle))).arg(script);
        job_id(&execute(&mut command)?)
    }
}

/// Submits `script` to run when the job `after` has ended in any way, and returns its id: at
/// once, or with `wait` when it has ended too.
pub fn submit_after(
    after: u64,
    script: &Path,
    slurm: &Slurm,
    wait: bool,
) -> Result<u64, SlurmError> {
    let mut command = sbatch(script, "strsaga-collect", "collect.log", slurm)?;
    command.arg(format!("--dependency=afterany:{after}")).args(wait.then_some("--wait"));
    job_id(&execute(command.arg(script))?)
}

fn sbatch(script: &Path, name: &str, log: &str, slurm: &Slurm) -> Result<Command, SlurmError> {
    let folder = script.parent().unwrap_or(script);
    let plain = folder.to_str().filter(|folder| !folder.contains('\\'));
    let escaped = plain.ok_or(SlurmError::LogFolder(folder.into()))?.replace('%', "%%");
    let options = [
        ("job-name", Some(name.into())),
        ("output", Some(format!("{escaped}/{log}"))),
        ("cpus-per-task", Some(slurm.threads().to_string())),
        ("partition", slurm.partition.clone()),
        ("account", slurm.account.clone()),
        ("time", slurm.time.clone()),
        ("mem", slurm.memory.clone()),
    ];
    let given =
        options.into_iter().filter_map(|(name, value)| Some(format!("--{name}={}", value?)));
    let mut command = Command::new("sbatch");
    command.arg("--parsable").args(given).args(&slurm.args);
    Ok(command)
}

fn execute(command: &mut Command) -> Result<Output, SlurmError> {
    let program = command.get_program().to_string_lossy().into_owned();
    command.stdin(Stdio::null()).output().map_err(|error| SlurmError::Start { program, error })
}

fn ask(command: &mut Command) -> Result<String, SlurmError> {
    match execute(command)? {
        output if output.status.success() => Ok(String::from_utf8_lossy(&output.stdout).into()),
        output => Err(refusal(&command.get_program().to_string_lossy(), &output)),
    }
}

/// The id proves the submission. With `--wait`, sbatch's exit status is the job's own.
fn job_id(output: &Output) -> Result<u64, SlurmError> {
    let answer = String::from_utf8_lossy(&output.stdout);
    let id = answer.lines().find_map(|line| line.split(';').next()?.trim().parse().ok());
    id.ok_or_else(|| refusal("sbatch", output))
}

fn refusal(program: &str, output: &Output) -> SlurmError {
    let answer =
        [&output.stderr, &output.stdout].map(|text| String::from_utf8_lossy(text)).concat();
    SlurmError::Refused { program: program.into(), answer: answer.trim().into() }
}
