//! Keeps long runs from being loaded side by side where they would not fit together.

use std::path::Path;

use super::ReportError;
use crate::data::available_memory;
use crate::results::Results;
use crate::store::{MEMORY_PER_BYTE, Stored};

/// Does some `work` that loads these runs, on as many threads as each have room for one.
pub(super) fn within_memory<T: Send>(
    runs: &[impl AsRef<Path>],
    work: impl FnOnce() -> Result<T, ReportError> + Send,
) -> Result<T, ReportError> {
    let size = |run: &Path| run.join(Results::LAYOUT.tables[0]).metadata().map_or(0, |it| it.len());
    let largest = runs.iter().map(|run| size(run.as_ref())).fold(1, u64::max);
    let fitting = (available_memory() / (MEMORY_PER_BYTE * largest)).max(1);
    if fitting >= rayon::current_num_threads().min(runs.len()) as u64 {
        return work();
    }
    rayon::ThreadPoolBuilder::new().num_threads(fitting as usize).build()?.install(work)
}
