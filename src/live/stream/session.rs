//! The trainer's loop: rows in, reports and checkpoints out.

use std::cell::Cell;
use std::num::NonZero;
use std::time::{Duration, Instant};
use std::{mem, thread};

use indicatif::HumanCount;

use super::batch::{Batch, Head};
use super::classes::ClassWatch;
use super::clock::Clock;
use super::feed::{Event, Feed};
use super::journal::Journal;
use super::memory::MemoryWatch;
use super::options::{Start, TrainingOptions};
use super::report::Reporter;
use super::resume;
use super::source::Reading;
use super::trail::Trail;
use super::{Report, StreamError, ending};
use crate::live::engine::Hurry;
use crate::live::names::Names;
use crate::live::numbering::Numbering;
use crate::live::order::Order;
use crate::live::table::Table;
use crate::live::{BadRow, Learner, LiveError, Status};
use crate::output::Output;

/// The longest wait between looks at the request to stop and at the checkpoint's timer.
const PATIENCE: Duration = Duration::from_millis(200);
/// After a request to stop, the rows that have been read get their budget for this long.
const GRACE: Duration = Duration::from_millis(300);
/// A third label among this many first rows points to a wrong loss, and no model is saved.
const FIRST_ROWS: u64 = 100;

pub(super) struct Session<'a> {
    options: &'a TrainingOptions,
    learner: Learner,
    stop: fn() -> bool,
    reporter: Reporter<'a>,
    clock: Option<Clock>,
    classes: ClassWatch,

    model: Output,
    /// Whether that file holds an earlier state of this learner.
    has_checkpoint: bool,
    journal: Journal,

    /// The rows of this input so far, and how their ids are numbered.
    trail: Trail,
    numbering: Numbering,
    /// That of the model before this run, until a shift from it has been reported.
    earlier_numbering: Option<Numbering>,
    has_warned_of_order: bool,
    memory: MemoryWatch,
    /// What the model file holds, if that is this learner, and when that was last checked.
    saved: Option<(Status, u64)>,
    saved_at: Instant,
}

impl<'a> Session<'a> {
    pub fn new(
        options: &'a TrainingOptions,
        learner: Learner,
        is_changed: bool,
        (model, journal): (Output, Journal),
        stop: fn() -> bool,
        reporter: Reporter<'a>,
    ) -> Self {
        let status = learner.status();
        let is_resumed = status.tally.rows() > 0;
        let budget = options.tick_budget.map(NonZero::get);
        Self {
            options,
            stop,
            reporter,
            clock: options.tick.map(|interval| Clock::new(interval, budget)),
            classes: ClassWatch::default(),
            model,
            has_checkpoint: is_resumed,
            journal,
            trail: Trail::default(),
            numbering: Numbering::default(),
            earlier_numbering: is_resumed.then_some(learner.history.numbering),
            has_warned_of_order: false,
            memory: MemoryWatch::new(&learner),
            saved: (is_resumed && !is_changed).then_some((status, learner.bookmark.position)),
            saved_at: Instant::now(),
            learner,
        }
    }

    /// Trains until something ends it, and then saves what has been learnt, whatever that was.
    pub fn run(mut self) -> Result<(), StreamError> {
        let (stop, stopped_at) = (self.stop, Cell::new(None));
        let hurry: Hurry = &|| {
            stop() && {
                let since = stopped_at.get().unwrap_or_else(Instant::now);
                stopped_at.set(Some(since));
                since.elapsed() > GRACE
            }
        };
        // A model that leaves no room to work in is refused, and stays as it is.
        self.memory.check(&self.learner)?;
        let mut outcome = self.train(hurry);
        let is_misled = match &outcome {
            Err(
                StreamError::WrongClasses { .. } | StreamError::Live(LiveError::TooWide { .. }),
            ) => true,
            Err(StreamError::BadRow { .. }) => {
                self.rows() < FIRST_ROWS || self.classes.has_seen_many_others()
            }
            _ => false,
        };
        if self.rows() == 0 || (is_misled && !self.has_checkpoint) {
            self.journal.take_back();
            self.reporter.note("Nothing is saved.");
            let no_rows = StreamError::NoRows(self.options.inputs.name());
            return outcome.and(if stop() { Ok(()) } else { Err(no_rows) });
        }
        if outcome.is_ok() && !stop() {
            let (reading, warned) = (self.reading(), self.has_warned_of_order);
            let Self { learner, model, reporter, .. } = &mut self;
            outcome = ending::mend_order(learner, reading, model, warned, stop, reporter);
        }
        self.save(hurry)?;
        // The saved weights have learnt from the unfinished tick, so the last report counts it too.
        self.learner.spend(self.learner.budget_for_backlog(), hurry);
        self.reporter.tell(Report::Finished(self.learner.status()));
        let logged = self.record();
        ending::warn_of_model(&self.learner, &mut self.reporter);
        let (model, rows) = (self.options.model.display(), HumanCount(self.rows()));
        self.reporter.note(format_args!("The model in {model} has learnt from {rows} rows."));
        outcome.and(logged)
    }

    fn rows(&self) -> u64 {
        self.learner.history.tally.rows()
    }

    fn reading(&self) -> Reading {
        let encoding = self.learner.table.as_ref().map(|table| table.encoding().clone());
        Reading {
            inputs: self.options.inputs.clone(),
            labels: Some(self.learner.settings.loss),
            known: (self.rows() > 0).then_some(encoding),
            is_for_training: true,
        }
    }

    fn train(&mut self, hurry: Hurry) -> Result<(), StreamError> {
        let (reading, is_replayed) = (self.reading(), self.options.start == Start::Replay);
        let are_files = reading.inputs.are_files();
        let landmarks = self.learner.place.landmarks.clone();
        let seen = Trail { bookmark: self.learner.bookmark, landmarks };
        let feed =
            Feed::start(move |send| resume::open(reading, &seen, is_replayed, send), self.stop)?;
        self.reporter.tell(Report::Progress(self.learner.status()));
        if self.rows() > 0 && self.journal.mark(&mut self.learner) {
            // After a kill, the model must know that the new file is its own.
            self.saved = None;
            self.save(hurry)?;
        }
        self.learner.finish_tick(hurry);
        loop {
            // The rows that have been taken from a pipe are learnt even now, as it has no others.
            let is_stopping = (self.stop)();
            if is_stopping && are_files && self.rows() > 0 {
                return Ok(());
            }
            let clock = self.clock.as_ref().filter(|_| !is_stopping);
            let wait = clock.map_or(PATIENCE, |clock| clock.rest(&self.learner).min(PATIENCE));
            let event = if clock.is_none_or(|clock| clock.accepts_rows(&self.learner)) {
                feed.next(wait)?
            } else {
                thread::sleep(wait);
                Event::Silence
            };
            match event {
                Event::Report(report) => self.reporter.tell(report),
                Event::Skipped(trail) => self.trail = trail,
                Event::Rows(mut batch) => {
                    let taken = self.take(&mut batch, are_files, hurry);
                    taken.and(self.end_batch(&mut batch, are_files))?;
                    feed.give_back(batch);
                }
                Event::End => return Ok(()),
                Event::Silence if is_stopping => return Ok(()),
                Event::Silence => {
                    self.clock.iter_mut().for_each(|clock| clock.idle(&mut self.learner, hurry));
                }
            }
            if self.clock.as_mut().is_some_and(Clock::tick) {
                self.record()?;
            }
            self.reporter.tell(Report::Progress(self.learner.status()));
            if self.saved_at.elapsed() >= self.options.save_every && !(self.stop)() {
                self.save(hurry)?;
            }
        }
    }

    fn take(
        &mut self,
        batch: &mut Batch,
        are_files: bool,
        hurry: Hurry,
    ) -> Result<(), StreamError> {
        batch.reports.drain(..).for_each(|report| self.reporter.tell(report));
        self.classes.look_ahead(&mut self.learner, batch);
        if self.trail.bookmark.position == 0 && !batch.heads.is_empty() {
            (self.learner.place.order, self.learner.place.shuffled) = (Order::default(), 0);
        }
        batch.names.retain(|id| self.learner.features.ids.find(id).is_none());
        let features = self.learner.features.ids.len();
        let mut heads = &batch.heads[..];
        while !heads.is_empty() {
            // In a hurry, a file keeps its rows for the next run, and a pipe's join the backlog.
            let is_late = hurry();
            if is_late && are_files {
                return Ok(());
            }
            let logs_rows = self.journal.has_progress() && self.clock.is_none();
            let every = self.options.progress_every;
            let until_line = if logs_rows { every.get() - self.rows() % every } else { u64::MAX };
            let most = heads.len().min(until_line.try_into().unwrap_or(usize::MAX));
            let count = self.take_run(batch, &heads[..most])?;
            heads = &heads[count..];
            match &mut self.clock {
                _ if is_late => {}
                Some(clock) => clock.after_rows(count, &mut self.learner, hurry),
                None => self.learner.tick_if_due(hurry),
            }
            if logs_rows && self.rows() > 0 && self.rows() % every == 0 {
                self.record()?;
            }
        }
        if let Some(error) = batch.bad_line.take() {
            self.skip(error.into())?;
        }
        self.memory.add(&self.learner, features, batch);
        Ok(self.memory.check(&self.learner)?)
    }

    /// Learns from the first of these rows, or skips it, and perhaps more. Returns their number.
    fn take_run(&mut self, batch: &Batch, heads: &[Head]) -> Result<usize, StreamError> {
        let count = match self.learner.take(heads.iter().map(|head| batch.example(head))) {
            Ok(scores) => scores.len(),
            Err(LiveError::Row(problem)) => {
                self.refuse(problem, batch, heads[0].line).map(|()| 1)?
            }
            Err(error) => return Err(error.into()),
        };
        self.journal.answer(batch, heads, &self.learner);
        for head in &heads[..count] {
            self.trail.pass(head.hash);
            if self.earlier_numbering.is_some() {
                self.numbering.add(batch.entries(head));
            }
        }
        Ok(count)
    }

    #[cold]
    fn refuse(&mut self, problem: BadRow, batch: &Batch, line: u64) -> Result<(), StreamError> {
        let file = self.options.inputs.name_of(batch);
        match problem {
            BadRow::ThirdLabel { label, known }
                if self.options.skips_bad_lines && !self.classes.tolerates_stray(&self.learner) =>
            {
                Err(StreamError::WrongClasses { file, line, label, known })
            }
            problem => self.skip(StreamError::BadRow { file, line, problem }),
        }
    }

    fn skip(&mut self, error: StreamError) -> Result<(), StreamError> {
        self.reporter.bad_line(error)?;
        self.journal.leave_gap(&self.learner);
        Ok(())
    }

    /// Brings the learner's place, its table and the predictions up to the rows that were taken.
    fn end_batch(&mut self, batch: &mut Batch, are_files: bool) -> Result<(), StreamError> {
        let Learner { bookmark, place, table, features, .. } = &mut self.learner;
        if self.trail.bookmark.position > 0 {
            *bookmark = self.trail.bookmark;
            place.landmarks.clone_from(&self.trail.landmarks);
        }
        if let Some(encoding) = batch.encoding.take() {
            let mut names = table.take().map_or_else(Names::default, |table| table.names);
            names.extend(batch.names.iter());
            let table = table.insert(Table::new(encoding, names));
            if batch.forgets_names {
                table.prune_names(&features.ids);
            }
        } else if let Some(shift) =
            self.earlier_numbering.and_then(|it| it.shift_of(&self.numbering))
            && shift.is_certain
        {
            self.earlier_numbering = None;
            self.reporter.warn(shift.describe(&self.options.inputs.name()));
        }
        if !are_files
            && self.learner.place.order.has_long_spells(self.learner.settings.loss)
            && ending::looks_sorted(&self.learner)
            && !mem::replace(&mut self.has_warned_of_order, true)
        {
            ending::warn_of_order(&mut self.reporter);
        }
        self.journal.flush()
    }

    fn record(&mut self) -> Result<(), StreamError> {
        self.journal.record(&self.learner, self.reporter.skipped)
    }

    fn save(&mut self, hurry: Hurry) -> Result<(), StreamError> {
        let state = Some((self.learner.status(), self.learner.bookmark.position));
        if state != self.saved && self.rows() > 0 {
            self.journal.mark(&mut self.learner);
            self.learner.save_to(&self.model, hurry)?;
            self.has_checkpoint = true;
        }
        (self.saved, self.saved_at) = (state, Instant::now());
        Ok(())
    }
}
