//! The library's errors as Python's exceptions.

use std::fmt::Display;
use std::io;

use pyo3::PyErr;
use pyo3::exceptions::{PyMemoryError, PyOSError, PyValueError};
use strsaga::data::DataFault;
use strsaga::experiment::JobError;
use strsaga::experiment::config::ConfigError;
use strsaga::experiment::store::FolderError;
use strsaga::live::{FileProblem, LiveError};

/// For bad input.
pub fn invalid(error: impl Display) -> PyErr {
    PyValueError::new_err(error.to_string())
}

/// For something that cannot be written or started.
pub fn system(error: impl Display) -> PyErr {
    PyOSError::new_err(error.to_string())
}

/// The subclass of `OSError` that fits the cause, with our message.
fn of_file(cause: &io::Error, error: &impl Display) -> PyErr {
    io::Error::new(cause.kind(), error.to_string()).into()
}

pub fn of_config(error: ConfigError) -> PyErr {
    match &error {
        ConfigError::Read { error: cause, .. } => of_file(cause, &error),
        _ => invalid(error),
    }
}

pub fn of_job(error: &JobError) -> PyErr {
    match error {
        JobError::Memory { .. } => PyMemoryError::new_err(error.to_string()),
        JobError::Data(data) if let DataFault::Open(cause) = &*data.fault => of_file(cause, error),
        _ => invalid(error),
    }
}

pub fn of_folder(error: FolderError) -> PyErr {
    match &error {
        FolderError::Read { error: cause, .. } | FolderError::Write { error: cause, .. } => {
            of_file(cause, &error)
        }
        FolderError::Output(_) => system(error),
        FolderError::Memory(_) => PyMemoryError::new_err(error.to_string()),
        _ => invalid(error),
    }
}

pub fn of_live(error: LiveError) -> PyErr {
    match &error {
        LiveError::File { problem: FileProblem::Read(cause), .. } => of_file(cause, &error),
        LiveError::Save(_) => system(error),
        LiveError::Full => PyMemoryError::new_err(error.to_string()),
        _ => invalid(error),
    }
}
