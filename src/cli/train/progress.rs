//! Reports on training: a table on standard error, and a CSV file.

use std::fs::File;
use std::io::{self, BufRead, BufReader, IsTerminal, Read, Write};
use std::path::Path;
use std::time::{Duration, Instant};

use indicatif::HumanCount;
use strsaga::live::Status;
use strsaga::output::Output;

use super::Train;
use crate::cli::{Failure, console};

const CSV_HEADER: &str = "rows,seconds,loss,error,recent_loss,recent_error,backlog,sample_size,\
    features,gradients,skipped";

/// The table. A line's recent scores are those of the rows since the line before.
pub struct Table {
    last: Status,
    printed: Instant,
    interval: Duration,
    has_header: bool,
    told_of_window: bool,
}

impl Table {
    pub fn new(last: Status) -> Self {
        let interval = Duration::from_secs(if io::stderr().is_terminal() { 1 } else { 10 });
        Self { last, printed: Instant::now(), interval, has_header: false, told_of_window: false }
    }

    /// Says when rows start to retire, and prints a line if one is due.
    pub fn update(&mut self, status: Status) {
        self.tell_of_window(status);
        if self.printed.elapsed() >= self.interval {
            self.print(status);
        }
    }

    /// Prints a line, unless nothing has changed.
    pub fn print(&mut self, status: Status) {
        self.tell_of_window(status);
        if status == self.last {
            return;
        }
        if !std::mem::replace(&mut self.has_header, true) {
            line(["rows", "loss", "error", "recent loss", "recent error", "backlog", "|T|"]);
        }
        let text = |score: Option<f64>| match score {
            None => "-".into(),
            Some(score) if (1e-3..1e5).contains(&score) || score == 0.0 => format!("{score:.5}"),
            Some(score) => format!("{score:.3e}"),
        };
        let [loss, error, recent_loss, recent_error] = scores(status, self.last).map(text);
        let [rows, backlog, size] =
            [status.tally.rows(), status.backlog as u64, status.sample_size as u64]
                .map(|count| HumanCount(count).to_string());
        line([&rows, &loss, &error, &recent_loss, &recent_error, &backlog, &size]);
        (self.last, self.printed) = (status, Instant::now());
    }

    fn tell_of_window(&mut self, status: Status) {
        if status.retired > 0 && !std::mem::replace(&mut self.told_of_window, true) {
            console::note(format_args!(
                "The window is full at {} rows, so the oldest now retire (see --window).",
                HumanCount(status.sample_size as u64)
            ));
        }
    }
}

fn line([rows, loss, error, recent_loss, recent_error, backlog, size]: [&str; 7]) {
    console::note(format_args!(
        "{rows:>13} {loss:>9} {error:>9} {recent_loss:>12} {recent_error:>13} {backlog:>8} {size:>10}"
    ));
}

fn scores(now: Status, before: Status) -> [Option<f64>; 4] {
    let recent = now.tally.since(before.tally);
    [now.tally.loss(), now.tally.error(), recent.loss(), recent.error()]
}

/// The CSV file. It is first touched when there is a line for it.
pub struct Log {
    output: Output,
    appends: bool,
    writer: Option<csv::Writer<Box<dyn Write + Send>>>,
    last: Status,
    started: Instant,
}

impl Log {
    pub fn new(output: Output, options: &Train, last: Status) -> Result<Self, Failure> {
        let has_content = output.has_content();
        let appends = has_content && options.resume && starts_with_header(output.name());
        let name = output.name().display();
        if has_content && !appends && !options.overwrite {
            return Err(Failure::Input(format!(
                "{name} exists. Remove it, or choose another --csv"
            )));
        }
        Ok(Self { output, appends, writer: None, last, started: Instant::now() })
    }

    /// Adds a line, unless nothing has changed.
    pub fn record(&mut self, status: Status, skipped: u64) -> Result<(), Failure> {
        if status == self.last {
            return Ok(());
        }
        let path = self.output.name().display().to_string();
        self.write(status, skipped)
            .map_err(|error| Failure::Run(format!("cannot write {path}: {error}")))
    }

    fn write(&mut self, status: Status, skipped: u64) -> csv::Result<()> {
        let writer = match &mut self.writer {
            Some(writer) => writer,
            none => {
                let kept = if self.appends { u64::MAX } else { 0 };
                let stream = self.output.stream_after(kept).map_err(io::Error::other)?;
                let writer = none.insert(csv::Writer::from_writer(stream));
                if !self.appends {
                    writer.write_record(CSV_HEADER.split(','))?;
                }
                writer
            }
        };
        let Status { tally, backlog, sample_size, features, gradients, .. } = status;
        let seconds = self.started.elapsed().as_millis() as f64 / 1e3;
        let scores = scores(status, std::mem::replace(&mut self.last, status));
        let counts = (backlog, sample_size, features, gradients, skipped);
        writer.serialize((tally.rows(), seconds, scores, counts))?;
        Ok(writer.flush()?)
    }
}

fn starts_with_header(path: &Path) -> bool {
    let first_line = |file: File| BufReader::new(file.take(1000)).lines().next()?.ok();
    File::open(path).ok().and_then(first_line).is_some_and(|line| line == CSV_HEADER)
}
