//! Keys that apply only for some values of another.

use super::key::Key;
use super::{ConfigError, Document};

/// A key, such as `arrivals.kind`, that decides which other keys apply.
pub(super) struct Switch<'a> {
    pub document: &'a Document,
    pub key: Key,
}

impl Switch<'_> {
    /// Refuses a key that does not apply, unless it did until an override changed the switch.
    pub fn limit<T>(
        &self,
        key: impl Into<Key>,
        value: &mut Option<T>,
        applies: bool,
        needs: &str,
    ) -> Result<(), ConfigError> {
        let key = key.into();
        let layer = |key| self.document.origin(key).layer;
        if !applies && value.take().is_some() && layer(&key) >= layer(&self.key) {
            let reason = format!("applies only if {} is {needs}; remove it", self.key);
            return Err(self.document.error(key, reason));
        }
        Ok(())
    }
}
