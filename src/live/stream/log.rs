//! The files that grow beside a model: its progress as CSV, and its predictions.

use std::fs::File;
use std::io::{BufRead, BufReader, Read, Write};
use std::path::Path;
use std::time::Instant;

use xxhash_rust::xxh3::xxh3_64;

use super::StreamError;
use crate::live::Status;
use crate::output::Output;

const CSV_HEADER: &str = "rows,seconds,loss,error,recent_loss,recent_error,backlog,sample_size,\
    features,gradients,skipped\n";

/// An output that is first touched when there is something for it.
pub(super) struct Log {
    output: Output,
    stream: Option<Box<dyn Write + Send>>,
    /// Its bytes: at first those that are kept of what it had.
    pub length: u64,
}

impl Log {
    /// Refuses a file with content, unless it is known how much of that to keep.
    pub fn new(output: Output, kept: Option<u64>) -> Result<Self, StreamError> {
        let length = if output.has_content() { kept } else { Some(0) };
        let length = length.ok_or_else(|| StreamError::LogExists(output.name().into()))?;
        Ok(Self { output, stream: None, length })
    }

    pub fn write(&mut self, bytes: &[u8]) -> Result<(), StreamError> {
        let stream = match &mut self.stream {
            Some(stream) => stream,
            None if bytes.is_empty() => return Ok(()),
            none => none.insert(self.output.stream_after(self.length).map_err(StreamError::Write)?),
        };
        self.length += bytes.len() as u64;
        let written = stream.write_all(bytes).and_then(|()| stream.flush());
        written.map_err(self.output.error()).map_err(StreamError::Write)
    }

    /// Empties a file that it has written to.
    pub fn take_back(&mut self) {
        if self.stream.take().is_some() && self.output.path().is_some() {
            // If this fails, the next run refuses the file by name.
            let _ = self.output.stream_after(0);
        }
    }

    /// What a model knows the file by, if it is one.
    pub fn name_hash(&self) -> Option<u64> {
        name_hash(&self.output)
    }
}

pub(super) fn name_hash(output: &Output) -> Option<u64> {
    Some(xxh3_64(output.path()?.file_name()?.as_encoded_bytes()))
}

/// The bytes of a CSV file of progress that a model of this many rows has lived through. A run
/// that was killed has written more lines than its last checkpoint remembers.
pub(super) fn progress_up_to(path: &Path, rows: u64) -> Option<u64> {
    let (mut file, mut line) = (BufReader::new(File::open(path).ok()?), String::new());
    (&mut file).take(CSV_HEADER.len() as u64).read_line(&mut line).ok()?;
    let mut read = (line == CSV_HEADER).then_some(line.len() as u64)?;
    let mut kept = read;
    loop {
        line.clear();
        read += file.read_line(&mut line).ok()? as u64;
        if !line.ends_with('\n') {
            return Some(kept);
        } else if line.split(',').next()?.parse::<u64>().ok()? <= rows {
            kept = read;
        }
    }
}

/// Whether a file begins as one of predictions does.
pub(super) fn has_predictions(path: &Path) -> bool {
    let first_line = |file: File| BufReader::new(file.take(1 << 16)).lines().next()?.ok();
    let line = File::open(path).ok().and_then(first_line).unwrap_or_default();
    line.rsplit(' ').next().is_some_and(|number| number.parse::<f64>().is_ok())
}

/// The CSV file of progress.
pub(super) struct ProgressLog {
    pub log: Log,
    last: Status,
    started: Instant,
}

impl ProgressLog {
    pub fn new(log: Log, last: Status) -> Self {
        Self { log, last, started: Instant::now() }
    }

    /// Adds a line, unless nothing has changed.
    pub fn record(&mut self, status: Status, skipped: u64) -> Result<(), StreamError> {
        if status == self.last {
            return Ok(());
        }
        let Status { tally, backlog, sample_size, features, gradients, .. } = status;
        let recent = tally.since(std::mem::replace(&mut self.last, status).tally);
        let seconds = self.started.elapsed().as_millis() as f64 / 1e3;
        let scores = [tally.loss(), tally.error(), recent.loss(), recent.error()];
        let counts = (backlog, sample_size, features, gradients, skipped);
        let mut text = Vec::from(if self.log.length == 0 { CSV_HEADER } else { "" });
        let line = (tally.rows(), seconds, scores, counts);
        csv::Writer::from_writer(&mut text).serialize(line).expect("memory takes any numbers");
        self.log.write(&text)
    }
}
