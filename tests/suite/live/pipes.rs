//! Pipes that stay open, and signals.
#![cfg(unix)]

use std::io::{BufRead, BufReader, Seek, Write as _};
use std::process::{Child, Command, Stdio};
use std::thread::sleep;
use std::time::Duration;

use predicates::str::contains;

use super::*;

/// A command whose standard input stays open until it is dropped.
struct Running(Child);

impl Running {
    fn start(workspace: &Workspace, arguments: &str) -> Self {
        let mut command = workspace.command(arguments);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
        Self(command.spawn().unwrap())
    }

    fn feed(&mut self, text: &str) {
        self.0.stdin.as_mut().unwrap().write_all(text.as_bytes()).unwrap();
    }

    /// The exit status after a signal, which comes twice in a moment, as it does from `timeout`.
    fn end_with(mut self, signal: &str) -> Option<i32> {
        let kill = format!("kill -s {signal} {0}; sleep 0.001; kill -s {signal} {0}", self.0.id());
        assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
        wait_until(|| self.0.try_wait().unwrap().is_some());
        self.0.wait().unwrap().code()
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

fn wait_until(mut done: impl FnMut() -> bool) {
    for _ in 0..30_000 {
        if done() {
            return;
        }
        sleep(Duration::from_millis(2));
    }
    panic!("it did not happen within a minute");
}

/// The complete lines of `log.csv`, as (rows, backlog, gradients).
fn log(workspace: &Workspace) -> Vec<[u64; 3]> {
    let text = std::fs::read_to_string(workspace.path("log.csv")).unwrap_or_default();
    let complete = text.split_inclusive('\n').skip(1).filter(|line| line.ends_with('\n'));
    complete
        .map(|line| [0, 6, 9].map(|k| line.split(',').nth(k).unwrap().parse().unwrap()))
        .collect()
}

#[test]
fn a_signal_on_a_silent_pipe_saves_in_the_middle_of_a_tick() {
    for (signal, status) in [("INT", 130), ("TERM", 143)] {
        let workspace = Workspace::new("");
        let mut trainer =
            Running::start(&workspace, "train --model m --csv log.csv --csv-every 250");
        trainer.feed(&(lines(0..250) + "\n# more to come\n"));
        wait_until(|| !log(&workspace).is_empty());
        run(&workspace, "train rows.svm --model m", "").code(2).stderr(contains("another process"));
        assert_eq!(trainer.end_with(signal), Some(status));

        run(&workspace, "train --model m --resume", lines(250..500)).success();
        run(&workspace, "train --model steady", lines(0..500)).success();
        assert_eq!(weights(&workspace, "m"), weights(&workspace, "steady"));
    }
}

#[test]
fn the_model_is_whole_after_every_kill_and_ends_as_if_there_had_been_none() {
    ["", "--l2 1e-5 --window 5000"].into_iter().for_each(kill_often);
}

fn kill_often(options: &str) {
    let workspace = Workspace::new("");
    let text = lines(0..1000).repeat(40);
    workspace.write("all", &text);
    run(&workspace, &format!("train all --model steady {options}"), "").success();
    run(&workspace, &format!("train --model m {options}"), lines(0..10)).success();
    let lines: Vec<&str> = text.split_inclusive('\n').collect();
    let mut learnt = 10;
    for round in 0..40 {
        let mut trainer = Running::start(&workspace, "train --model m --resume --save-every 0.001");
        // The pipe holds a part of these rows only, so the trainer is busy when the write ends.
        trainer.feed(&lines[learnt..lines.len().min(learnt + 1000)].concat());
        sleep(Duration::from_micros(round * 400));
        if round % 8 == 0 {
            wait_until(|| rows_learnt(&workspace, "m") > learnt as u64);
        }
        drop(trainer);
        let now = rows_learnt(&workspace, "m") as usize;
        assert!(now >= learnt);
        learnt = now.min(lines.len() - 1);
    }
    let learnt = rows_learnt(&workspace, "m") as usize;
    run(&workspace, "train --model m --resume", lines[learnt..].concat()).success();
    assert_eq!(weights(&workspace, "m"), weights(&workspace, "steady"));
}

#[test]
fn ticks_of_the_clock_improve_the_model_between_bursts_and_then_rest() {
    let workspace = Workspace::new("");
    let mut trainer =
        Running::start(&workspace, "train --model m --l2 1e-5 --tick-seconds 0.01 --csv log.csv");
    trainer.feed(&lines(0..50));
    wait_until(|| log(&workspace).last() == Some(&[50, 0, 5000]));
    sleep(Duration::from_millis(100));
    assert_eq!(trainer.end_with("TERM"), Some(143));
    assert_eq!(Learner::load(workspace.path("m")).unwrap().status().gradients, 5000);
}

#[test]
fn a_small_budget_slows_the_producer_and_loses_no_row() {
    let workspace = Workspace::new("");
    let train = "train --model m --l2 1e-5 --tick-seconds 0.005 --tick-budget 500 --csv log.csv";
    run(&workspace, train, lines(0..1000).repeat(30)).success();
    let log = log(&workspace);
    let (last, ticks) = log.split_last().unwrap();
    assert_eq!(last[..2], [30_000, 0]);
    assert!(ticks.iter().all(|[_, backlog, _]| *backlog < 12_000));
    assert!(ticks.windows(2).all(|pair| pair[1][2] - pair[0][2] <= 500) && ticks.len() > 30);
}

#[test]
fn predict_answers_each_row_before_the_next_comes() {
    let workspace = Workspace::new("");
    run(&workspace, "train --model m", "1 1:1\n0 2:1\n".repeat(20)).success();
    let mut server = Running::start(&workspace, "predict --model m");
    let mut answers = BufReader::new(server.0.stdout.take().unwrap()).lines();
    for (row, label) in [("0 1:1\n", "1 "), ("0 2:1\n\n", "0 ")] {
        server.feed(row);
        assert!(answers.next().unwrap().unwrap().starts_with(label));
    }
}

#[test]
fn predict_follows_a_model_that_is_trained_anew_and_outlives_a_damaged_one() {
    let workspace = Workspace::new("");
    let train =
        |rows: &str| run(&workspace, "train --model m --overwrite", rows.repeat(20)).success();
    train("1 1:1\n0 2:1\n");
    let mut server = Running::start(&workspace, "predict --model m --follow");
    let mut answers = BufReader::new(server.0.stdout.take().unwrap()).lines();
    let mut ask = || {
        server.feed("1:1\n");
        labels(&answers.next().unwrap().unwrap())[0]
    };
    assert_eq!(ask(), 1.0);
    train("0 1:1\n1 2:1\n");
    assert_eq!(ask(), 0.0);
    workspace.write("m", "strsaga model");
    assert_eq!(ask(), 0.0);
}

#[test]
fn a_signal_cuts_a_huge_budget_short_and_the_model_is_saved() {
    let workspace = Workspace::new("");
    workspace.write("all", lines(0..1000).repeat(20));
    // One tick is 10¹⁰ gradient computations, far more than the minute that the test waits.
    let train = "train all --model m --l2 1e-5 --budget 1000000 --tick-rows 10000";
    let trainer = Running::start(&workspace, &format!("{train} --csv log.csv --csv-every 9999"));
    wait_until(|| !log(&workspace).is_empty());
    assert_eq!(trainer.end_with("TERM"), Some(143));
    assert!(rows_learnt(&workspace, "m") >= 9999);
    assert!(score(&workspace, "all --model m", "error") < 0.3);
}

#[test]
fn a_signal_loses_none_of_the_rows_that_have_been_read() {
    let (workspace, rows) = (Workspace::new(""), lines(0..1000).repeat(20));
    workspace.write("all", &rows);
    let mut input = std::fs::File::open(workspace.path("all")).unwrap();
    let mut command =
        workspace.command("train --model m --l2 1e-5 --budget 100000 --csv log.csv --csv-every 50");
    let trainer =
        Running(command.stdin(input.try_clone().unwrap()).stderr(Stdio::null()).spawn().unwrap());
    wait_until(|| !log(&workspace).is_empty());
    assert_eq!(trainer.end_with("TERM"), Some(143));
    // The two processes share their place in the file.
    let read = &rows[..input.stream_position().unwrap() as usize];
    assert!(read.len() < rows.len());
    assert_eq!(rows_learnt(&workspace, "m"), read.matches('\n').count() as u64);
}

#[test]
fn every_run_that_a_repeated_signal_ends_leaves_a_model() {
    let (workspace, rows) = (Workspace::new(""), lines(0..1000));
    for round in 0..200 {
        let mut trainer = Running::start(&workspace, &format!("train --model {round}"));
        // The rows are more than a pipe holds, so the trainer has begun when the write ends.
        trainer.feed(&rows);
        assert_eq!(trainer.end_with("TERM"), Some(143));
        assert!(rows_learnt(&workspace, &round.to_string()) > 0);
    }
}
