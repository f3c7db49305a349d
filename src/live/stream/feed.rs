//! Reads rows on a thread of their own, so that parsing overlaps the work on them, and so that a
//! silent pipe holds up neither the clock nor a signal.

use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel, sync_channel};
use std::time::Duration;
use std::{io, thread};

use indicatif::HumanCount;

use super::batch::Batch;
use super::source::Source;
use super::trail::Trail;
use super::{Report, StreamError};

/// With this many batches waiting, reading stops, and the pipe slows the producer.
const QUEUE: usize = 4;

pub(super) enum Event {
    Report(Report),
    /// The source goes on after the rows of this trail, which have been learnt before.
    Skipped(Trail),
    Rows(Batch),
    /// Nothing has come in time.
    Silence,
    /// The input is over, or a stop has been asked for.
    End,
}

pub(super) struct Feed {
    events: Receiver<Result<Event, StreamError>>,
    spent: Sender<Batch>,
}

impl Feed {
    /// `open` may send events of its own. After a `stop`, the rows that have been taken from a
    /// pipe are still handed over.
    pub fn start(
        open: impl FnOnce(&mut dyn FnMut(Event)) -> Result<Source, StreamError> + Send + 'static,
        stop: fn() -> bool,
    ) -> Result<Self, StreamError> {
        let ((sender, events), (spent, spare)) = (sync_channel(QUEUE), channel::<Batch>());
        let read = move || {
            // Nobody listens once the work has stopped.
            let send = |event| sender.send(Ok(event)).is_ok();
            let outcome = open(&mut |event| _ = send(event)).and_then(|mut source| {
                let mut batch = Batch::default();
                while source.read(&mut batch, usize::MAX)? {
                    let is_drained = batch.is_drained;
                    if !send(Event::Rows(batch)) || (is_drained && stop()) {
                        break;
                    }
                    batch = spare.try_recv().unwrap_or_default();
                }
                if let missing @ 1.. = source.missing_values() {
                    let note = format!("Missing values: {}.", HumanCount(missing));
                    send(Event::Report(Report::Note(note)));
                }
                Ok(Event::End)
            });
            let _ = sender.send(outcome);
        };
        thread::Builder::new().spawn(read).map_err(failed)?;
        Ok(Self { events, spent })
    }

    pub fn next(&self, patience: Duration) -> Result<Event, StreamError> {
        match self.events.recv_timeout(patience) {
            Ok(event) => event,
            Err(RecvTimeoutError::Timeout) => Ok(Event::Silence),
            Err(RecvTimeoutError::Disconnected) => Err(failed(io::Error::other("it has ended"))),
        }
    }

    /// Has a batch's memory used again.
    pub fn give_back(&self, batch: Batch) {
        let _ = self.spent.send(batch);
    }
}

fn failed(error: io::Error) -> StreamError {
    StreamError::System { action: "run the thread that reads", error }
}
