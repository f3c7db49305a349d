//! A config as it was written: its keys, and where each came from.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use toml::{Table, Value};

use super::ConfigError;
use super::file::is_stdin;
use super::key::Key;
use super::kinds::Kinds;
use super::origin::{Layer, Origin};
use super::schema::{self, Fault};
use crate::data::Source;

/// A config that can still be changed by [`set`](Self::set), and whose `[sweep]` is still a grid.
#[derive(Clone, Debug)]
pub struct Document {
    pub(super) text: Arc<str>,
    pub(super) kinds: Arc<Kinds>,
    pub(super) folder: PathBuf,
    pub(super) table: Table,
    pub(super) origins: HashMap<Key, Origin>,
    pub(super) axes: Vec<Axis>,
    /// The training and the test rows that a program has given in place of the keys'.
    pub(super) sources: [Option<Source>; 2],
}

/// One list of a `[sweep]`.
#[derive(Clone, Debug)]
pub(super) struct Axis {
    pub key: Key,
    pub values: Vec<Value>,
    pub origin: Origin,
    /// For `[[sweep.case]]`, whose values are names: what each case sets.
    pub cases: Vec<Vec<Assignment>>,
}

/// A key that a case sets, with its value and its place.
pub(super) type Assignment = (Key, Value, Origin);

impl Axis {
    /// The keys that it gives values to.
    pub fn keys(&self) -> impl Iterator<Item = &Key> {
        self.cases.iter().flatten().map(|(key, ..)| key).chain([&self.key])
    }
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
            sources: self.sources.clone(),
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

    pub(super) fn assign(&mut self, key: &Key, value: &Value, origin: &Origin) {
        if key.0.get(1).is_some_and(|label| label == "*") {
            let algorithms = self.table["algorithms"].as_table().into_iter().flatten();
            for label in algorithms.map(|(label, _)| label.clone()).collect::<Vec<_>>() {
                let mut key = key.clone();
                key.0[1] = label;
                if key.0[1] != "*" {
                    self.assign(&key, value, origin);
                }
            }
            return;
        }
        let replaced = key.alternative().filter(|other| self.origin(other).layer < origin.layer);
        let (name, tables) = key.0.split_last().expect("the root is never assigned");
        let mut table = &mut self.table;
        for (depth, name) in tables.iter().enumerate() {
            let inner = table.entry(name).or_insert_with(|| {
                let created = Origin { layer: Layer::File, ..origin.clone() };
                self.origins.insert(Key(tables[..=depth].to_vec()), created);
                Table::new().into()
            });
            table = inner.as_table_mut().expect("the schema makes it a table");
        }
        if let Some(other) = replaced {
            table.remove(&other.0[1]);
        }
        table.insert(name.clone(), value.clone());
        self.replace_origin(key, origin.clone());
    }

    pub(super) fn replace_origin(&mut self, key: &Key, origin: Origin) {
        self.origins.retain(|inner, _| !inner.0.starts_with(&key.0));
        self.origins.insert(key.clone(), origin);
    }

    /// The file that the value of `key` names.
    pub(super) fn locate_file(&self, key: &str, path: &Path) -> PathBuf {
        let in_home = path.strip_prefix("~").ok().zip(dirs::home_dir());
        match in_home {
            Some((rest, home)) => home.join(rest),
            None if self.origin(&key.into()).in_file && !is_stdin(path) => self.folder.join(path),
            None => path.into(),
        }
    }
}
