//! Live training, through the library and through the binary.

mod checkpoint;
mod export;
mod learner;
mod named;
mod order;
mod outputs;
mod pipes;
mod predict;
mod real_data;
mod restart;
mod tables;
mod train;

use std::fmt::Write;
use std::ops::Range;

use assert_cmd::assert::Assert;
use strsaga::algorithm::{Ability, built_in};
use strsaga::live::{Learner, Predictor, Settings};
use strsaga::model::Loss;

use crate::samples::linear_rows;
use crate::workspace::Workspace;

type Sample = (f64, Vec<(u64, f64)>);

/// Part of one fixed stream, whose ids count from 1.
fn samples(loss: Loss, range: Range<usize>) -> Vec<Sample> {
    let rows = linear_rows(3, range.end, 20, 6, loss);
    let sample = |index| {
        let row = rows.view().row(index);
        (row.label(), row.entries().map(|(column, value)| (column as u64 + 1, value)).collect())
    };
    range.map(sample).collect()
}

fn libsvm(samples: &[Sample]) -> String {
    let mut text = String::new();
    for (label, entries) in samples {
        write!(text, "{label}").unwrap();
        entries.iter().for_each(|(id, value)| write!(text, " {id}:{value}").unwrap());
        text.push('\n');
    }
    text
}

fn lines(range: Range<usize>) -> String {
    libsvm(&samples(Loss::Logistic, range))
}

fn learn(learner: &mut Learner, samples: &[Sample]) {
    samples.iter().for_each(|(label, entries)| learner.learn(*label, entries).unwrap());
}

/// A learner over a window of rows.
fn with_window() -> Settings {
    Settings { l2: Settings::DEFAULT_L2, ..Settings::default() }
}

/// Each algorithm that trains, with a small window if it keeps one.
fn every_algorithm() -> impl Iterator<Item = Settings> {
    built_in().iter().filter(|kind| kind.can(Ability::Train)).map(|kind| {
        let needs_step = kind.settings().iter().any(|it| it.name() == "step_size");
        Settings {
            algorithm: kind.clone(),
            step_size: needs_step.then_some(0.1),
            l2: if kind.can(Ability::LearnOnce) { 0.0 } else { 1e-2 },
            window: Some(25),
            tick_rows: 7,
            max_ids: 40,
            ..Settings::default()
        }
    })
}

fn run(workspace: &Workspace, arguments: &str, input: impl Into<Vec<u8>>) -> Assert {
    assert_cmd::Command::from_std(workspace.command(arguments)).write_stdin(input).assert()
}

fn printed(outcome: Assert) -> String {
    String::from_utf8(outcome.success().get_output().stdout.clone()).unwrap()
}

fn weights(workspace: &Workspace, model: &str) -> Predictor {
    Predictor::load(workspace.path(model)).unwrap()
}

fn rows_learnt(workspace: &Workspace, model: &str) -> u64 {
    Learner::load(workspace.path(model)).unwrap().status().tally.rows()
}

/// The first field of each line.
fn labels(text: &str) -> Vec<f64> {
    text.lines().map(|line| line.split(' ').next().unwrap().parse().unwrap()).collect()
}

/// The last field of each line.
fn last_fields(text: &str) -> Vec<f64> {
    text.lines().map(|line| line.rsplit(' ').next().unwrap().parse().unwrap()).collect()
}

/// What `predict --score` gives under this name.
fn score(workspace: &Workspace, arguments: &str, name: &str) -> f64 {
    workspace.json(0, &format!("predict --score {arguments}"))[name].as_f64().unwrap()
}

/// Exports the model `m`, and gives what liblinear's own program predicts with it.
fn liblinear_predicts(workspace: &Workspace, rows: &std::path::Path, options: &[&str]) -> String {
    run(workspace, "export m --format liblinear --out exported --overwrite", "").success();
    let mut command = assert_cmd::Command::new("liblinear-predict");
    command.args(options).args([rows, &workspace.path("exported"), &workspace.path("theirs")]);
    command.assert().success();
    workspace.read("theirs")
}
