//! One run of the trainer: rows in, reports and checkpoints out.

use std::fmt::Display;
use std::sync::mpsc::RecvTimeoutError;
use std::thread;
use std::time::{Duration, Instant};

use indicatif::HumanCount;
use strsaga::data;
use strsaga::live::{Bookmark, Learner, LiveError, Status};
use strsaga::output::Output;

use super::Train;
use super::clock::Clock;
use super::feed::{self, Batch, Event};
use super::progress::{Log, Table};
use crate::cli::{Failure, console, interrupt};

/// The longest wait between looks at the signals and the checkpoint's timer.
const PATIENCE: Duration = Duration::from_millis(200);
/// Later bad lines are only counted.
const BAD_LINES_SHOWN: u64 = 5;
/// Entries between two looks at the free memory.
const ENTRIES_PER_LOOK: usize = 500_000;

pub struct Session<'a> {
    options: &'a Train,
    learner: Learner,
    clock: Option<Clock>,
    table: Table,
    log: Option<Log>,
    skipped: u64,
    entries_since_look: usize,
    /// What the model file holds, and when that was last checked.
    saved: (Status, Bookmark),
    saved_at: Instant,
}

impl<'a> Session<'a> {
    pub fn new(options: &'a Train, learner: Learner, csv: Option<Output>) -> Result<Self, Failure> {
        let status = learner.status();
        Ok(Self {
            options,
            clock: options.tick_seconds.map(|interval| Clock::new(interval, options.tick_budget)),
            table: Table::new(status),
            log: csv.map(|output| Log::new(output, options, status)).transpose()?,
            skipped: 0,
            entries_since_look: 0,
            saved: (status, learner.bookmark),
            saved_at: Instant::now(),
            learner,
        })
    }

    /// Trains until something ends it, and then saves what has been learnt, whatever that was.
    pub fn run(mut self) -> Result<(), Failure> {
        let outcome = self.train();
        let rows = self.learner.status().tally.rows();
        if rows == 0 {
            outcome?;
            let message =
                format!("{} gave no rows, so no model is saved", self.options.input.name());
            if !interrupt::requested() {
                return Err(Failure::Input(message));
            }
            console::note(message);
            return Ok(());
        }
        self.save()?;
        // The saved weights have learnt from the unfinished tick, so the last report counts it too.
        self.learner.catch_up();
        self.table.print(self.learner.status());
        let logged = self.record();
        if self.learner.has_one_class() {
            console::warn(
                "all rows in the window are of one class; check the labels and --positive",
            );
        }
        if self.skipped > 0 {
            console::warn(format_args!("bad lines skipped: {}", HumanCount(self.skipped)));
        }
        let (model, rows) = (self.options.model.display(), HumanCount(rows));
        console::note(format_args!("The model in {model} has learnt from {rows} rows."));
        outcome.and(logged)
    }

    fn train(&mut self) -> Result<(), Failure> {
        let Train { input, skip_seen, save_every, .. } = self.options;
        let events = feed::start(input.clone(), self.learner.bookmark, *skip_seen);
        loop {
            // After a signal, the rows that have been read are still taken.
            let stopping = interrupt::requested();
            let clock = self.clock.as_ref().filter(|_| !stopping);
            let wait = clock.map_or(PATIENCE, |clock| clock.rest(&self.learner).min(PATIENCE));
            let event = if clock.is_none_or(|clock| clock.accepts_rows(&self.learner)) {
                events.recv_timeout(wait)
            } else {
                thread::sleep(wait);
                Err(RecvTimeoutError::Timeout)
            };
            match event {
                Ok(Event::Rows(batch)) => self.take(&batch)?,
                Ok(Event::BadLine(error)) => self.bad_line(error)?,
                Ok(Event::End(outcome)) => return outcome,
                Err(RecvTimeoutError::Disconnected) => return Err(Failure::run("reading failed")),
                Err(RecvTimeoutError::Timeout) if stopping => return Ok(()),
                Err(RecvTimeoutError::Timeout) => {
                    self.clock.iter_mut().for_each(|clock| clock.idle(&mut self.learner));
                }
            }
            if self.clock.as_mut().is_some_and(Clock::tick) {
                self.record()?;
            }
            self.table.update(self.learner.status());
            if self.saved_at.elapsed() >= *save_every {
                self.save()?;
            }
        }
    }

    fn take(&mut self, batch: &Batch) -> Result<(), Failure> {
        let logs_by_rows = self.log.is_some() && self.clock.is_none();
        for (head, entries) in batch.rows() {
            let learner = &mut self.learner;
            let taken = match &mut self.clock {
                Some(clock) => learner.push(head.label, entries).map(|()| clock.after_row(learner)),
                None => learner.learn(head.label, entries),
            };
            match taken {
                Ok(()) => {}
                Err(LiveError::Row(problem)) => {
                    let (name, line) = (self.options.input.name(), head.line);
                    self.bad_line(format_args!("{name}, line {line}: {problem}"))?;
                }
                Err(error) => return Err(Failure::run(error)),
            }
            self.learner.bookmark = head.bookmark;
            self.check_memory(entries.len())?;
            if logs_by_rows
                && self.learner.status().tally.rows().is_multiple_of(self.options.csv_every)
            {
                self.record()?;
            }
        }
        Ok(())
    }

    /// Stops while there is still room for the algorithm's tables to double, and for saving.
    fn check_memory(&mut self, entries: usize) -> Result<(), Failure> {
        self.entries_since_look += entries + 8;
        if self.entries_since_look < ENTRIES_PER_LOOK {
            return Ok(());
        }
        self.entries_since_look = 0;
        let Status { sample_size, features, .. } = self.learner.status();
        let needed = (32 << 20) + 48 * sample_size + 250 * features;
        if data::available_memory() < needed as u64 {
            Err(Failure::run(LiveError::Full))
        } else {
            Ok(())
        }
    }

    fn bad_line(&mut self, error: impl Display) -> Result<(), Failure> {
        if !self.options.skip_bad_lines {
            return Err(Failure::Input(format!(
                "{error}. To pass over such lines, add --skip-bad-lines"
            )));
        }
        self.skipped += 1;
        if self.skipped <= BAD_LINES_SHOWN {
            console::warn(format_args!("skipped {error}"));
        }
        Ok(())
    }

    fn record(&mut self) -> Result<(), Failure> {
        self.log.as_mut().map_or(Ok(()), |log| log.record(self.learner.status(), self.skipped))
    }

    fn save(&mut self) -> Result<(), Failure> {
        let state = (self.learner.status(), self.learner.bookmark);
        if state != self.saved && state.0.tally.rows() > 0 {
            self.learner.save(&self.options.model).map_err(Failure::run)?;
        }
        (self.saved, self.saved_at) = (state, Instant::now());
        Ok(())
    }
}
