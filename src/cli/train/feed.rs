//! Reads rows on a thread of their own, so that parsing overlaps training, and so that a silent
//! pipe holds up neither the clock nor a signal.

use std::path::Path;
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};
use std::{mem, thread};

use indicatif::HumanCount;
use strsaga::data::{DataError, ParsedRow, RowReader};
use strsaga::live::Bookmark;
use xxhash_rust::xxh3::xxh3_64;

use crate::cli::rows_input::RowsInput;
use crate::cli::{Failure, console, interrupt};

/// With this many batches waiting, reading stops, and the pipe slows the producer.
const QUEUE: usize = 4;

pub enum Event {
    Rows(Batch),
    BadLine(DataError),
    /// The input is over or has failed, or a signal has come.
    End(Result<(), Failure>),
}

/// The rows of one read.
#[derive(Default)]
pub struct Batch {
    entries: Vec<(u64, f64)>,
    heads: Vec<Head>,
}

/// All of a row but its entries.
pub struct Head {
    pub label: f64,
    pub line: u64,
    /// The input up to and with this row.
    pub bookmark: Bookmark,
    entries: std::ops::Range<usize>,
}

impl Batch {
    pub fn rows(&self) -> impl Iterator<Item = (&Head, &[(u64, f64)])> {
        self.heads.iter().map(|head| (head, &self.entries[head.entries.clone()]))
    }
}

/// Starts reading. The rows up to `seen` are skipped if a file begins with them; with `replayed`,
/// any input must.
pub fn start(input: RowsInput, seen: Bookmark, replayed: bool) -> Receiver<Event> {
    let (sender, receiver) = sync_channel(QUEUE);
    thread::spawn(move || {
        let outcome = open(&input, seen, replayed).and_then(|source| source.forward(&sender));
        // Nobody listens if training has stopped first.
        let _ = sender.send(Event::End(outcome));
    });
    receiver
}

fn open(input: &RowsInput, seen: Bookmark, replayed: bool) -> Result<Source, Failure> {
    let (name, rows) = (input.name(), HumanCount(seen.position));
    if seen.position > 0 {
        if replayed || input.path().is_some_and(Path::is_file) {
            let mut source = Source::open(input)?;
            if source.skip_to(seen)? {
                console::note(format_args!("Skipped the {rows} rows that the last run read."));
                return Ok(source);
            } else if replayed {
                return Err(Failure::Input(format!(
                    "{name} does not begin with the {rows} rows that the last run read. If its \
                     rows are all new, leave out --skip-seen"
                )));
            }
        }
        console::note(format_args!("All rows of {name} count as new."));
    }
    Source::open(input)
}

struct Source {
    reader: RowReader,
    trail: Trail,
}

impl Source {
    fn open(input: &RowsInput) -> Result<Self, Failure> {
        Ok(Self { reader: input.open().map_err(Failure::input)?, trail: Trail::default() })
    }

    /// Reads as many rows as `seen` counts, and tells whether they are the same.
    fn skip_to(&mut self, seen: Bookmark) -> Result<bool, Failure> {
        while self.trail.bookmark.position < seen.position {
            match self.reader.next_row() {
                Ok(Some(row)) => self.trail.pass(row),
                Ok(None) => break,
                Err(error) if error.line.is_some() => {}
                Err(error) => return Err(Failure::input(error)),
            }
        }
        let read = self.trail.bookmark;
        if read != seen && seen.position > 1 && (Bookmark { digest: seen.digest, ..read }) == seen {
            let line = self.reader.line();
            console::warn(format_args!(
                "line {line} has changed since it was learnt, and is not learnt again"
            ));
            return Ok(true);
        }
        Ok(read == seen)
    }

    /// After a signal it still hands over the rows that it has taken from the pipe.
    fn forward(mut self, sender: &SyncSender<Event>) -> Result<(), Failure> {
        let send = |event| sender.send(event).map_err(|_| Failure::ClosedPipe);
        let mut batch = Batch::default();
        while !(interrupt::requested() && self.reader.is_drained()) {
            let bad_line = match self.reader.next_row() {
                Ok(Some(row)) => {
                    self.trail.pass(row);
                    let (label, start) = (row.label, batch.entries.len());
                    batch.entries.extend_from_slice(row.entries);
                    let (line, bookmark) = (self.reader.line(), self.trail.bookmark);
                    batch.heads.push(Head {
                        label,
                        line,
                        bookmark,
                        entries: start..batch.entries.len(),
                    });
                    None
                }
                Ok(None) => break,
                Err(error) if error.line.is_some() => Some(error),
                Err(error) => return Err(Failure::input(error)),
            };
            if bad_line.is_some() || self.reader.is_drained() {
                let entries = Vec::with_capacity(batch.entries.len() * 9 / 8);
                send(Event::Rows(mem::replace(&mut batch, Batch { entries, heads: Vec::new() })))?;
            }
            bad_line.map_or(Ok(()), |error| send(Event::BadLine(error)))?;
        }
        Ok(())
    }
}

/// Counts and digests the rows that pass.
#[derive(Default)]
struct Trail {
    bookmark: Bookmark,
    words: Vec<[u64; 2]>,
}

impl Trail {
    fn pass(&mut self, row: ParsedRow) {
        let Bookmark { position, digest: previous_digest, .. } = self.bookmark;
        self.words.clear();
        self.words.push([previous_digest.to_le(), row.label.to_bits().to_le()]);
        self.words
            .extend(row.entries.iter().map(|(id, value)| [id.to_le(), value.to_bits().to_le()]));
        let digest = xxh3_64(bytemuck::cast_slice(&self.words));
        self.bookmark = Bookmark { position: position + 1, digest, previous_digest };
    }
}
