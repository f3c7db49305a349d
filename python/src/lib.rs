//! `strsaga._native`: the bridge between the Python package and the library.
//!
//! `matrix` and `frame` read Python's data. `experiment` runs jobs through `work`, where a `guest`
//! is an algorithm written in Python, and `results` hands back what they found. `model` wraps the
//! live learner, which takes a `batch` or `one_row`.

mod batch;
mod error;
mod experiment;
mod fitting;
mod frame;
mod guest;
mod labels;
mod matrix;
mod model;
mod one_row;
mod results;
mod work;

use pyo3::prelude::*;

#[pymodule(gil_used = true)]
mod _native {
    use std::ffi::OsString;
    use std::io::Write;

    use pyo3::prelude::*;

    #[pymodule_export]
    use crate::{
        experiment::{Data, Experiment},
        guest::Draws,
        model::Model,
        results::{Figure, Run, Sweep},
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    /// Runs the command line, and returns its exit status.
    #[pyfunction]
    fn main(py: Python, arguments: Vec<OsString>) -> u8 {
        let status = py.detach(|| strsaga::cli::main(arguments));
        // The command has already dealt with any output that cannot be written.
        let _ = std::io::stdout().flush();
        status
    }
}
