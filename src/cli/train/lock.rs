//! Keeps a second trainer away from a model.

use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};

use same_file::Handle;

use crate::cli::Failure;

/// A lock on a file beside the model. The system lifts it however the process ends.
pub struct Lock {
    path: PathBuf,
    _held: Handle,
}

impl Lock {
    pub fn take(model: &Path) -> Result<Self, Failure> {
        Self::on(model.with_added_extension("lock")).map_err(|error| {
            let model = model.display();
            Failure::Input(match error {
                TryLockError::WouldBlock => {
                    format!(
                        "another process is training {model}. Stop it, or choose another --model"
                    )
                }
                TryLockError::Error(error) => format!("cannot write beside {model}: {error}"),
            })
        })
    }

    fn on(path: PathBuf) -> Result<Self, TryLockError> {
        let file = File::options().append(true).create(true).open(&path);
        let held = file.and_then(Handle::from_file).map_err(TryLockError::Error)?;
        held.as_file().try_lock()?;
        // The last holder may have removed the file since it was opened here.
        match Handle::from_path(&path) {
            Ok(current) if current == held => Ok(Self { path, _held: held }),
            Err(error) if error.kind() != io::ErrorKind::NotFound => {
                Err(TryLockError::Error(error))
            }
            _ => Err(TryLockError::WouldBlock),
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
