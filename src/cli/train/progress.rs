//! The table of training's progress, on standard error.

use std::io::{self, IsTerminal};
use std::time::{Duration, Instant};

use indicatif::HumanCount;
use strsaga::live::Status;

use crate::cli::console::{self, score};

/// A line's recent scores are those of the rows since the line before.
pub struct Table {
    has_window: bool,
    last: Option<Status>,
    printed: Instant,
    interval: Duration,
    has_header: bool,
    told_of_window: bool,
}

impl Table {
    pub fn new(has_window: bool) -> Self {
        let interval = Duration::from_secs(if io::stderr().is_terminal() { 1 } else { 10 });
        let printed = Instant::now();
        Self { has_window, last: None, printed, interval, has_header: false, told_of_window: false }
    }

    /// Says when rows start to retire, and prints a line if one is due.
    pub fn update(&mut self, status: Status) {
        self.last.get_or_insert(status);
        self.tell_of_window(status);
        if self.printed.elapsed() >= self.interval {
            self.print(status);
        }
    }

    /// Prints a line, unless nothing has changed.
    pub fn print(&mut self, status: Status) {
        self.tell_of_window(status);
        let Some(last) = self.last.replace(status).filter(|&last| last != status) else { return };
        if !std::mem::replace(&mut self.has_header, true) {
            self.line([
                "rows",
                "loss",
                "error",
                "recent loss",
                "recent error",
                "ids",
                "backlog",
                "|T|",
            ]);
        }
        let (tally, recent) = (status.tally, status.tally.since(last.tally));
        let [loss, error, recent_loss, recent_error] =
            [tally.loss(), tally.error(), recent.loss(), recent.error()].map(score);
        let [rows, ids, backlog, size] = [
            tally.rows(),
            status.features as u64,
            status.backlog as u64,
            status.sample_size as u64,
        ]
        .map(|count| HumanCount(count).to_string());
        self.line([&rows, &loss, &error, &recent_loss, &recent_error, &ids, &backlog, &size]);
        self.printed = Instant::now();
    }

    fn line(&self, cells: [&str; 8]) {
        let widths = &[13, 9, 9, 12, 13, 10, 8, 10][..if self.has_window { 8 } else { 6 }];
        let cells = cells.iter().zip(widths).map(|(cell, &width)| format!("{cell:>width$}"));
        console::note(Vec::from_iter(cells).join(" "));
    }

    fn tell_of_window(&mut self, status: Status) {
        if self.has_window
            && status.retired > 0
            && !std::mem::replace(&mut self.told_of_window, true)
        {
            console::note(format_args!(
                "The window is full at {} rows, so the oldest now retire (see --window).",
                HumanCount(status.sample_size as u64)
            ));
        }
    }
}
