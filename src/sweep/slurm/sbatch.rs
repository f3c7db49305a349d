//! The calls to `scontrol` and `sbatch`.

use std::collections::HashSet;
use std::path::Path;
use std::process::{Command, Output, Stdio};

use super::error::SlurmError;
use crate::config::Slurm;
use crate::sweep::{Pending, Shard, Sweep};

const CELLS_PER_TASK: usize = 8;

/// The tasks of one job array.
#[derive(Debug, PartialEq)]
pub(super) struct Array {
    /// The N of each task's `--shard I/N`.
    pub shards: usize,
    /// The I of those that have a pending cell.
    pub tasks: Vec<usize>,
}

impl Array {
    /// Asks the cluster for its limits on arrays, and splits the sweep within them.
    pub fn plan(sweep: &Sweep, pending: &[Pending], slurm: &Slurm) -> Result<Self, SlurmError> {
        let cluster = ask(Command::new("scontrol").args(["show", "config"]))?;
        let limit = cluster.lines().find_map(|line| {
            line.strip_prefix("MaxArraySize")?.split_once('=')?.1.trim().parse::<usize>().ok()
        });
        let largest_index = limit.map_or(usize::MAX, |size| size.saturating_sub(1).max(1));
        let most_tasks = cluster
            .split([',', ' ', '\n'])
            .find_map(|it| it.strip_prefix("max_array_tasks=")?.parse().ok());
        let largest_index = largest_index.min(most_tasks.unwrap_or(usize::MAX).max(1));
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
pub(super) fn submit_after(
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
    command.arg("--parsable").args(given).args(further_arguments(slurm)?);
    Ok(command)
}

/// `--quiet` would keep back the job's id, and has nothing else to keep back.
fn further_arguments(slurm: &Slurm) -> Result<Vec<&String>, SlurmError> {
    const OURS: [&str; 6] = ["--array", "-a", "--wrap", "--test-only", "--wait", "-W"];
    let name = |argument: &str| argument.split('=').next().unwrap_or_default().to_owned();
    if let Some(ours) = slurm.args.iter().map(|it| name(it)).find(|it| OURS.contains(&it.as_str()))
    {
        return Err(SlurmError::Argument(ours));
    }
    let is_quiet =
        |it: &str| it == "-Q" || (it.len() >= "--qui".len() && "--quiet".starts_with(it));
    Ok(slurm.args.iter().filter(|it| !is_quiet(it)).collect())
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
