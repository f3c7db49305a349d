//! Why an output cannot be used.

use std::io;
use std::path::{Path, PathBuf};

/// An output, and what is wrong with it.
#[derive(Debug, thiserror::Error)]
#[error("cannot write {}: {problem}", shown(path, "standard output"))]
#[non_exhaustive]
pub struct OutputError {
    /// The output, as it was named.
    pub path: PathBuf,
    /// What is wrong with it.
    pub problem: OutputProblem,
}

/// What is wrong with an output.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "the messages are the documentation")]
#[non_exhaustive]
pub enum OutputProblem {
    #[error(
        "it is the same file as an input ({}). Inputs and outputs must be different files",
        shown(.0, "standard input")
    )]
    IsInput(PathBuf),
    #[error(
        "it is the same file as another output ({}). Outputs must be different files",
        shown(.0, "standard output")
    )]
    IsOutput(PathBuf),
    #[error("it is {0}, and not a file. Choose another name")]
    NotAFile(&'static str),
    #[error("another process is writing it. Stop that one, or choose another name")]
    Busy,
    #[error(transparent)]
    Io(#[from] io::Error),
}

impl OutputError {
    pub(super) fn at<P: Into<OutputProblem>>(path: &Path) -> impl Fn(P) -> Self {
        move |problem| Self { path: path.into(), problem: problem.into() }
    }

    /// Whether the reader of a pipe has gone away.
    pub fn is_closed_pipe(&self) -> bool {
        matches!(&self.problem, OutputProblem::Io(io) if io.kind() == io::ErrorKind::BrokenPipe)
    }
}

fn shown(path: &Path, dash: &str) -> String {
    if path == "-" { dash.into() } else { path.display().to_string() }
}
