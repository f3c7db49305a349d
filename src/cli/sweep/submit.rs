//! `strsaga sweep --slurm`: the frozen config and the two job scripts.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

use serde_json::json;
use strsaga::experiment::config::Document;
use strsaga::experiment::sweep::slurm::{self, Array};
use strsaga::experiment::sweep::{Outcome, Sweep as Grid};

use super::Sweep;
use crate::cli::{Failure, console};

const FROZEN_CONFIG: &str = "config.toml";
const TASK_SCRIPT: &str = "task.sh";
const COLLECT_SCRIPT: &str = "collect.sh";

pub fn submit(
    command: &Sweep,
    document: &Document,
    grid: &Grid,
    outcome: &Outcome,
) -> Result<(), Failure> {
    let settings = grid.first().slurm();
    let array = Array::plan(grid, &outcome.pending, settings).map_err(Failure::run)?;
    let submissions = command.options.out().join("slurm");
    let folder = freeze(command, document, &submissions, array.shards, settings.threads())
        .map_err(|error| {
            Failure::Run(format!("cannot write {}: {error}", submissions.display()))
        })?;

    let job = array.submit(&folder.join(TASK_SCRIPT), settings).map_err(Failure::run)?;
    let (cells, tasks) = (outcome.pending.len(), array.tasks.len());
    console::note(format_args!(
        "Submitted job array {job}. Missing cells: {cells}; tasks: {tasks}; logs: {}",
        folder.display()
    ));
    let collector = slurm::submit_after(job, &folder.join(COLLECT_SCRIPT), settings, command.wait)
        .map_err(|error| {
            Failure::Run(format!(
                "{error}; when job {job} has ended, use --collect in place of --slurm"
            ))
        })?;
    match (command.wait, command.options.json) {
        (true, _) => Ok(()),
        (false, true) => console::print_json(&json!({
            "array_job": job,
            "collect_job": collector,
            "cells": cells,
            "tasks": tasks,
            "logs": folder.to_string_lossy(),
        })),
        (false, false) => console::print(format_args!(
            "Job {collector} will write {} when job {job} has ended",
            command.options.out().join("sweep.csv").display()
        )),
    }
}

/// Writes all that the jobs run into a new folder, so that later edits do not reach them.
fn freeze(
    command: &Sweep,
    document: &Document,
    submissions: &Path,
    shards: usize,
    threads: usize,
) -> io::Result<PathBuf> {
    let folder = std::path::absolute(new_subfolder(submissions)?)?;
    let options = &command.options;
    let mut words = vec![
        text(&env::current_exe()?)?,
        "sweep".into(),
        text(&folder.join(FROZEN_CONFIG))?,
        format!("--copy-of={}", text(&options.config)?),
        format!("--out={}", text(&options.out())?),
        format!("--jobs={threads}"),
    ];
    words.extend(options.set.iter().map(|assignment| format!("--set={assignment}")));
    words.extend(options.no_plots.then(|| "--no-plots".into()));
    let quote = |words: &[String]| {
        shlex::try_join(words.iter().map(String::as_str)).map_err(io::Error::other)
    };
    let (here, sweep) = (quote(&[text(&env::current_dir()?)?])?, quote(&words)?);
    let script = |mode: &str| format!("#!/bin/sh\nset -eu\ncd {here}\nexec {sweep} {mode}\n");

    let shard = format!("--shard \"$SLURM_ARRAY_TASK_ID/{shards}\"");
    fs::write(folder.join(FROZEN_CONFIG), document.text())?;
    fs::write(folder.join(TASK_SCRIPT), script(&shard))?;
    fs::write(folder.join(COLLECT_SCRIPT), script("--collect"))?;
    Ok(folder)
}

fn new_subfolder(parent: &Path) -> io::Result<PathBuf> {
    fs::create_dir_all(parent)?;
    let create = |number: u64| {
        let folder = parent.join(number.to_string());
        match fs::create_dir(&folder) {
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => None,
            outcome => Some(outcome.map(|()| folder)),
        }
    };
    (1..).find_map(create).expect("the numbers do not end")
}

fn text(path: &Path) -> io::Result<String> {
    let not_unicode = || io::Error::other(format!("{} is not valid Unicode", path.display()));
    path.to_str().map(Into::into).ok_or_else(not_unicode)
}
