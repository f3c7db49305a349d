//! What can go wrong in submitting jobs.

use std::io;
use std::path::PathBuf;

/// Why jobs could not be submitted.
#[derive(Debug, thiserror::Error)]
pub enum SlurmError {
    /// One of Slurm's programs could not be started.
    #[error("cannot start {program}: {error}; Slurm's commands must be on the PATH")]
    Start { program: String, error: io::Error },
    /// It refused, or gave an answer that makes no sense.
    #[error("{program} said: {answer}")]
    Refused { program: String, answer: String },
    /// The config has an argument that would defeat the submission.
    #[error("slurm.args cannot have {0}, since strsaga arranges the jobs itself; remove it")]
    Argument(String),
    /// The jobs' files cannot be written.
    #[error("cannot write {}: {error}", folder.display())]
    Write { folder: PathBuf, error: io::Error },
    /// Slurm cannot write logs there.
    #[error("Slurm cannot write logs to {}; choose a folder without backslashes", .0.display())]
    LogFolder(PathBuf),
}
