//! Where a config's values came from, for its messages.

use super::ConfigError;
use super::schema::Fault;

/// Where a value came from.
#[derive(Clone, Debug)]
pub(super) struct Origin {
    /// A file and line, or an override.
    pub place: String,
    /// Whether a path there is relative to the config, and not to the working folder.
    pub in_file: bool,
    pub layer: Layer,
}

/// Each layer overrides those before it.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub(super) enum Layer {
    File,
    Set,
    Cell,
}

impl Origin {
    pub fn blame(&self, Fault(key, reason): Fault) -> ConfigError {
        ConfigError::Key { place: self.place.clone(), key: key.to_string(), reason }
    }
}
