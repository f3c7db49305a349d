//! Keeps a second writer away.

use std::fs::{self, File, TryLockError};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use same_file::Handle;

use super::OutputProblem;

/// A lock on an empty file, which the system lifts however the process ends.
///
/// Some cluster file systems have no locks. Work goes on there without one, which is safe for a
/// single writer, and [`Self::is_enforced`] tells so.
#[derive(Debug)]
pub struct Lock {
    path: PathBuf,
    is_enforced: bool,
    was_abandoned: bool,
    _held: Handle,
}

impl Lock {
    /// Whether the file system really keeps others out.
    pub fn is_enforced(&self) -> bool {
        self.is_enforced
    }

    /// Whether the last holder was killed while it held the lock.
    pub fn was_abandoned(&self) -> bool {
        self.was_abandoned
    }

    /// Also clears away what a holder that was killed had half written.
    pub(super) fn beside(file: &Path) -> Result<Self, OutputProblem> {
        let path = file.with_added_extension("lock");
        let abandoned = modified(&path);
        let lock = Self::take(path, File::try_lock)?;
        if abandoned.is_some() && lock.is_enforced {
            remove_unfinished(file, abandoned.max(modified(file)));
        }
        Ok(lock)
    }

    pub(super) fn wait_for(path: PathBuf) -> Result<Self, OutputProblem> {
        Self::take(path, |file| file.lock().map_err(TryLockError::Error))
    }

    fn take(
        path: PathBuf,
        lock: fn(&File) -> Result<(), TryLockError>,
    ) -> Result<Self, OutputProblem> {
        if path.exists() && !path.is_file() {
            let message = format!("{} is in the way of its lock", path.display());
            return Err(io::Error::other(message).into());
        }
        let was_abandoned = path.exists();
        loop {
            let held = Handle::from_file(File::options().append(true).create(true).open(&path)?)?;
            let is_enforced = match lock(held.as_file()) {
                Ok(()) => true,
                Err(TryLockError::WouldBlock) => return Err(OutputProblem::Busy),
                Err(TryLockError::Error(io)) if io.kind() == ErrorKind::Interrupted => continue,
                Err(TryLockError::Error(_)) => false,
            };
            // The last holder may have removed the file since it was opened here.
            match Handle::from_path(&path) {
                Ok(current) if current == held => {
                    return Ok(Self { path, is_enforced, was_abandoned, _held: held });
                }
                Err(error) if error.kind() != ErrorKind::NotFound => return Err(error.into()),
                _ => {}
            }
        }
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        // A file with content is somebody's own, and an empty one that stays does no harm.
        if fs::metadata(&self.path).is_ok_and(|file| file.len() == 0) {
            let _ = fs::remove_file(&self.path);
        }
    }
}

/// The next version of `NAME` is called `.NAME.` and six letters or digits until it is complete.
/// One that is older than `since` cannot be the killed holder's.
fn remove_unfinished(file: &Path, since: Option<SystemTime>) {
    let (Some(dir), Some(name)) = (file.parent(), file.file_name()) else { return };
    let prefix = format!(".{}.", name.display());
    let is_random = |end: &str| end.len() == 6 && end.bytes().all(|it| it.is_ascii_alphanumeric());
    for entry in fs::read_dir(dir).into_iter().flatten().flatten() {
        if entry.file_name().to_string_lossy().strip_prefix(&prefix).is_some_and(is_random)
            && modified(&entry.path()) >= since
        {
            // It wastes space if it stays, and nothing more.
            let _ = fs::remove_file(entry.path());
        }
    }
}

fn modified(path: &Path) -> Option<SystemTime> {
    path.metadata().and_then(|file| file.modified()).ok()
}
