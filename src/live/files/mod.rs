//! A model on disk: the checkpoint in each of its formats, and the exports.

mod checkpoint;
mod coding;
mod format_1;
mod format_2;
mod json;
mod liblinear;

pub use liblinear::Liblinear;
