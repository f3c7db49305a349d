//! Training and predicting on files and pipes, as `strsaga train` and `strsaga predict` do.
//!
//! A `source` reads the inputs one after another, and the `feed` does that on a thread of its own.
//! A [`Training`] opens the outputs and runs a `session` on the feed; a [`Serving`] answers it.

mod answers;
mod batch;
mod classes;
mod clock;
mod ending;
mod error;
mod feed;
mod inputs;
mod journal;
mod log;
mod memory;
mod options;
mod report;
mod resume;
mod serving;
mod session;
mod shuffle;
mod source;
mod trail;
mod training;

pub use error::StreamError;
pub use inputs::Inputs;
pub use options::{Start, TrainingOptions};
pub use report::Report;
pub use serving::{Scores, Serving};
pub use training::Training;
