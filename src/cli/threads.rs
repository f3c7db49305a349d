//! The option `--jobs`.

use std::num::NonZero;

use clap::{Args, value_parser};

use super::Failure;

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
