//! What can be wrong with a config.

use std::io;
use std::path::PathBuf;

pub(super) type Result<T> = std::result::Result<T, ConfigError>;

/// A config, or a trace that it names, cannot be used.
#[derive(Debug, thiserror::Error)]
pub enum ConfigError {
    /// The file cannot be read.
    #[error("cannot read {}: {error}", path.display())]
    Read { path: PathBuf, error: io::Error },
    /// The text at `place`, which is a file and line or an override, has the wrong form.
    #[error("{place}: {reason}")]
    Syntax { place: String, reason: String },
    /// A key is unknown, has a bad value or does not go with another key.
    #[error("{place}: {key} {reason}")]
    Key { place: String, key: String, reason: String },
}
