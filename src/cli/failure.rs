//! Why a command ends early, and its exit status.

use std::fmt::Display;
use std::io::{self, Write};

use strsaga::output::OutputError;

pub const EXIT_STATUSES: &str = "Exit status: 0 done; 1 a [[check]] failed, or compare found a regression; \
    2 bad usage, config or data; 3 the run itself failed.";

#[derive(Debug)]
pub enum Failure {
    /// A `[[check]]` failed.
    Check(String),
    /// Bad usage, config or data.
    Input(String),
    /// The work itself failed.
    Run(String),
    /// Whoever read standard output has seen enough, which is no error.
    ClosedPipe,
}

impl Failure {
    pub fn input(error: impl Display) -> Self {
        Self::Input(error.to_string())
    }

    pub fn run(error: impl Display) -> Self {
        Self::Run(error.to_string())
    }

    /// For an error in writing to standard output.
    pub fn output(error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::BrokenPipe => Self::ClosedPipe,
            _ => Self::Run(format!("cannot write to standard output: {error}")),
        }
    }

    /// For an error in writing to an output that has been claimed.
    pub fn writing(error: OutputError) -> Self {
        if error.is_closed_pipe() { Self::ClosedPipe } else { Self::run(error) }
    }

    pub fn report(self) -> u8 {
        let (status, message) = match self {
            Self::ClosedPipe => return 0,
            Self::Check(message) => (1, message),
            Self::Input(message) => (2, message),
            Self::Run(message) => (3, message),
        };
        // There is nowhere left to report a failure to.
        let _ = writeln!(io::stderr(), "error: {message}");
        status
    }
}
