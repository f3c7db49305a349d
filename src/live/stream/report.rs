//! What a stream's user is told along the way.

use std::fmt::Display;

use super::StreamError;
use crate::live::Status;

/// Later bad lines are only counted.
const BAD_LINES_SHOWN: u64 = 5;

/// News from a [`Training`](super::Training) or a [`Serving`](super::Serving).
#[derive(Clone, Debug, PartialEq)]
pub enum Report {
    /// The learner's counts. They come at the start, and then several times a second.
    Progress(Status),
    /// Its counts at the end.
    Finished(Status),
    /// A sentence on what has been done.
    Note(String),
    /// Something that may be a mistake.
    Warning(String),
}

/// Passes reports on, and counts the bad lines.
pub(super) struct Reporter<'a> {
    pub listener: &'a mut dyn FnMut(Report),
    pub skips_bad_lines: bool,
    pub skipped: u64,
}

impl Reporter<'_> {
    pub fn tell(&mut self, report: Report) {
        (self.listener)(report);
    }

    pub fn note(&mut self, text: impl Display) {
        self.tell(Report::Note(text.to_string()));
    }

    pub fn warn(&mut self, text: impl Display) {
        self.tell(Report::Warning(text.to_string()));
    }

    /// Gives the error back unless the line is skipped.
    pub fn bad_line(&mut self, error: StreamError) -> Result<(), StreamError> {
        if !self.skips_bad_lines {
            return Err(error);
        }
        self.skipped += 1;
        if self.skipped <= BAD_LINES_SHOWN {
            self.warn(format_args!("skipped {error}"));
        }
        Ok(())
    }

    pub fn count_bad_lines(&mut self) {
        if let skipped @ 1.. = self.skipped {
            self.warn(format_args!("bad lines skipped: {}", indicatif::HumanCount(skipped)));
        }
    }
}
