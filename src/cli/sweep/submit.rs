//! `strsaga sweep --slurm`.

use serde_json::json;
use strsaga::experiment::sweep::slurm::{Invocation, Submission};
use strsaga::experiment::sweep::{Pending, Sweep};

use crate::cli::options::Options;
use crate::cli::{Failure, console};

/// So many different errors of tasks are shown.
const SHOWN_ERRORS: usize = 3;

pub fn submit(
    grid: &Sweep,
    pending: &[Pending],
    options: &Options,
    wait: bool,
) -> Result<(), Failure> {
    let out = options.out();
    let invocation = Invocation {
        config: &options.config,
        overrides: &options.set,
        out: &out,
        figures: !options.no_plots,
    };
    let submission = Submission::of(grid, pending, invocation).map_err(Failure::run)?;
    let (job, cells, tasks) = (submission.job, pending.len(), submission.tasks.len());
    console::note(format_args!(
        "Submitted job array {job}. Missing cells: {cells}; tasks: {tasks}; logs: {}",
        submission.folder.display()
    ));
    let collector = submission.collect(wait).map_err(|error| {
        Failure::Run(format!(
            "{error}; when job {job} has ended, use --collect in place of --slurm"
        ))
    })?;
    if wait {
        for error in submission.errors().iter().take(SHOWN_ERRORS) {
            console::warn(format_args!("a task's log says: {error}"));
        }
        Ok(())
    } else if options.json {
        console::print_json(&json!({
            "array_job": job,
            "collect_job": collector,
            "cells": cells,
            "tasks": tasks,
            "logs": submission.folder.to_string_lossy(),
        }))
    } else {
        let table = out.join("sweep.csv");
        console::print(format_args!(
            "Job {collector} will write {} when job {job} has ended",
            table.display()
        ))
    }
}
