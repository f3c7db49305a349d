//! Handing a sweep's shards to Slurm: one job array, and one job that collects its results.

mod error;
mod sbatch;
mod scripts;
mod submission;

pub use error::SlurmError;
pub use scripts::Invocation;
pub use submission::Submission;
