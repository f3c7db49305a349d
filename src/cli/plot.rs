//! `strsaga plot`.

use std::path::PathBuf;

use clap::Args;
use strsaga::report::{self, ReportError};

use super::threads::Threads;
use super::{Failure, console};
use crate::number::counted;

/// Redraw all results below a folder from its saved tables, and write one report.html over them
#[derive(Args)]
pub struct Plot {
    /// A results folder, or any folder above some
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// Also draw repeat K alone (counted from 0), which shows the bursts that medians blur
    #[arg(long, value_name = "K")]
    repeat: Option<usize>,
    #[command(flatten)]
    threads: Threads,
}

impl Plot {
    pub fn execute(self) -> Result<(), Failure> {
        self.threads.start()?;
        let redrawn = report::redraw(&self.folder, self.repeat).map_err(failure)?;
        if let Some(report) = redrawn.report {
            let counts = redrawn.counts.into_iter().map(|(count, noun)| counted(count, noun));
            let counts = counts.collect::<Vec<_>>().join(" and ");
            console::print(format_args!("Drew {counts}; see {}", report.display()))?;
        }
        let located = |(folder, error): (PathBuf, _)| match error {
            ReportError::NoSuchRepeat { .. } => {
                Failure::Input(format!("{}: {error}", folder.display()))
            }
            _ => failure(error),
        };
        // The last failure sets the exit status.
        let mut failures: Vec<_> = redrawn.failures.into_iter().map(located).collect();
        let last = failures.pop();
        for failure in failures {
            failure.report();
        }
        last.map_or(Ok(()), Err)
    }
}

fn failure(error: ReportError) -> Failure {
    match error {
        ReportError::Folder(_) | ReportError::NoResults(_) => Failure::input(error),
        _ => Failure::run(error),
    }
}
