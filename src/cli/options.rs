//! The options that `run`, `sweep` and `theory` share.

use std::num::NonZero;
use std::path::{Path, PathBuf};

use clap::{Args, ValueHint, value_parser};
use strsaga::experiment::config::Document;
use strsaga::experiment::store::Stored;

use super::Failure;

#[derive(Args)]
pub struct Options {
    /// The experiment's TOML file; `strsaga init` writes one
    #[arg(value_hint = ValueHint::FilePath)]
    pub config: PathBuf,
    /// Override a key of the config, as in --set budget.ratio=5; can be repeated
    #[arg(long, value_name = "KEY=VALUE")]
    pub set: Vec<String>,
    /// The results folder [default: results/CONFIG, without .toml]
    #[arg(long, value_name = "DIR", value_hint = ValueHint::DirPath)]
    out: Option<PathBuf>,
    #[command(flatten)]
    threads: Threads,
    /// Write the tables only; `strsaga plot` can draw the figures later
    #[arg(long)]
    pub no_plots: bool,
    /// Show what would be run and what it would take, and write no results
    #[arg(long)]
    pub dry_run: bool,
    /// Print JSON in place of the table
    #[arg(long)]
    pub json: bool,
}

impl Options {
    /// The config with its overrides.
    pub fn document(&self) -> Result<Document, Failure> {
        let mut document = Document::read(&self.config).map_err(Failure::input)?;
        self.set.iter().try_for_each(|set| document.set(set)).map_err(Failure::input)?;
        Ok(document)
    }

    pub fn out(&self) -> PathBuf {
        self.out_ending_in("")
    }

    /// `--out`, or else a folder that is named after the config and has this ending.
    pub fn out_ending_in(&self, ending: &str) -> PathBuf {
        let stem = self.config.file_stem().filter(|&stem| stem != "-");
        let mut name = stem.unwrap_or("stdin".as_ref()).to_owned();
        name.push(ending);
        self.out.clone().unwrap_or(Path::new("results").join(name))
    }

    /// Makes sure that results can be saved, and that they would replace no input.
    pub fn check_folder<T: Stored>(&self, out: &Path, inputs: &[PathBuf]) -> Result<(), Failure> {
        let inputs = [inputs, std::slice::from_ref(&self.config)].concat();
        if self.dry_run { Ok(()) } else { T::check_folder(out, &inputs).map_err(Failure::run) }
    }

    pub fn start_threads(&self) -> Result<(), Failure> {
        self.threads.start()
    }
}

#[derive(Args)]
pub struct Threads {
    /// Threads to use; the results do not depend on it [default: all cores]
    #[arg(long, short, value_name = "N", value_parser = value_parser!(u16).range(1..=4096))]
    jobs: Option<u16>,
}

impl Threads {
    pub fn start(&self) -> Result<(), Failure> {
        let cores = std::thread::available_parallelism().map_or(1, NonZero::get);
        let fitting = threads_that_fit();
        let threads = self.jobs.map_or(cores.min(fitting), usize::from);
        if threads > fitting {
            return Err(Failure::Input(format!(
                "{threads} threads do not fit under the limit on virtual memory; use --jobs {fitting}, or raise ulimit -v"
            )));
        }
        rayon::ThreadPoolBuilder::new()
            .num_threads(threads)
            .build_global()
            .map_err(|error| Failure::Run(format!("cannot start threads: {error}; lower --jobs")))
    }
}

/// Each thread reserves a stack and a heap of its own. Together they may take half of `ulimit -v`.
fn threads_that_fit() -> usize {
    const RESERVED: u64 = 66 << 20;
    #[cfg(unix)]
    if let Ok(limit) = rlimit::Resource::AS.get_soft() {
        return usize::try_from(limit / 2 / RESERVED).unwrap_or(usize::MAX).max(1);
    }
    usize::MAX
}
