//! A config as it was written: its keys, and where each came from.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use toml::{Table, Value};

use super::ConfigError;
use super::key::Key;
use super::kinds::Kinds;
use super::origin::Origin;
use super::schema::{self, Fault};
use super::text;

/// A config that can still be changed by [`set`](Self::set), and whose `[sweep]` is still a grid.
#[derive(Clone, Debug)]
pub struct Document {
    pub(super) text: Arc<str>,
    pub(super) kinds: Arc<Kinds>,
    pub(super) folder: PathBuf,
    pub(super) table: Table,
    pub(super) origins: HashMap<Key, Origin>,
    pub(super) axes: Vec<Axis>,
}

/// One list of a `[sweep]`.
#[derive(Clone, Debug)]
pub(super) struct Axis {
    pub key: Key,
    pub values: Vec<Value>,
    pub origin: Origin,
}

impl Document {
    /// Makes the paths in a copy relative to the folder of the `original` file.
    pub fn relative_to(self, original: &Path) -> Self {
        Self { folder: original.parent().unwrap_or(original).into(), ..self }
    }

    /// The TOML that was read, without any overrides.
    pub fn text(&self) -> &str {
        &self.text
    }

    pub(super) fn without_axes(&self) -> Self {
        Self {
            text: self.text.clone(),
            kinds: self.kinds.clone(),
            folder: self.folder.clone(),
            table: self.table.clone(),
            origins: self.origins.clone(),
            axes: Vec::new(),
        }
    }

    pub(super) fn checked_table(&self) -> Result<Value, ConfigError> {
        let mut root = Value::Table(self.table.clone());
        schema::check(&mut root, &self.kinds.schema, &Key::default())
            .map_err(|fault| self.origin(&fault.0).blame(fault))?;
        Ok(root)
    }

    /// Where a key was written, or else the nearest table around it.
    pub(super) fn origin(&self, key: &Key) -> &Origin {
        let mut enclosing = (0..=key.0.len()).rev().map(|length| Key(key.0[..length].to_vec()));
        enclosing.find_map(|key| self.origins.get(&key)).expect("the root has an origin")
    }

    pub(super) fn get(&self, key: &Key) -> Option<&Value> {
        let (first, rest) = key.0.split_first()?;
        rest.iter().try_fold(self.table.get(first)?, |value, name| value.get(name))
    }

    pub(super) fn error(&self, key: impl Into<Key>, reason: impl Into<String>) -> ConfigError {
        let key = key.into();
        self.origin(&key).blame(Fault(key, reason.into()))
    }

    /// The file that the value of `key` names.
    pub(super) fn locate_file(&self, key: &str, path: &Path) -> PathBuf {
        let in_home = path.strip_prefix("~").ok().zip(dirs::home_dir());
        match in_home {
            Some((rest, home)) => home.join(rest),
            None if self.origin(&key.into()).in_file && !text::is_stdin(path) => {
                self.folder.join(path)
            }
            None => path.into(),
        }
    }
}
