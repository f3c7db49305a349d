//! A config as it was written: its keys, and where each came from.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use toml::de::{DeTable, DeValue};
use toml::{Table, Value};

use super::key::Key;
use super::overrides::Axis;
use super::schema::{self, Fault};
use super::text::{self, excerpt};
use super::{Config, ConfigError, resolve};
use crate::algorithm::Kind;

/// A config that can still be changed by [`set`](Self::set), and whose `[sweep]` is still a grid.
#[derive(Clone, Debug)]
pub struct Document {
    text: std::sync::Arc<str>,
    folder: PathBuf,
    pub(super) table: Table,
    pub(super) origins: HashMap<Key, Origin>,
    pub(super) axes: Vec<Axis>,
}

/// Where a value came from.
#[derive(Clone, Debug)]
pub(super) struct Origin {
    /// A file and line, or a `--set`.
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

impl Document {
    /// Reads a TOML file, or standard input for `-`.
    pub fn read(path: &Path) -> Result<Self, ConfigError> {
        let text =
            text::read(path).map_err(|error| ConfigError::Read { path: path.into(), error })?;
        Self::parse(&text, path)
    }

    /// Reads TOML as if it were the content of `file`, whose folder its paths are relative to.
    pub fn parse(text: &str, file: &Path) -> Result<Self, ConfigError> {
        let line_ends: Vec<usize> = text.match_indices('\n').map(|(end, _)| end).collect();
        let line_at = |offset| line_ends.partition_point(|&end| end < offset);
        let place_at = |offset| format!("{}, line {}", file.display(), line_at(offset) + 1);
        let syntax = |error: toml::de::Error| {
            let offset = error.span().map_or(0, |span| span.start);
            let line = excerpt(text.lines().nth(line_at(offset)).unwrap_or_default().trim());
            let reason = format!("`{line}` is not valid TOML: {}", error.message());
            ConfigError::Syntax { place: place_at(offset), reason }
        };
        let spanned = DeValue::Table(DeTable::parse(text).map_err(syntax)?.into_inner());
        let mut places = vec![(Key::default(), file.display().to_string())];
        locate(&spanned, &Key::default(), &mut |key, at| places.push((key, place_at(at))));
        let origin = |(key, place)| (key, Origin { place, in_file: true, layer: Layer::File });

        let mut document = Self {
            text: text.into(),
            folder: PathBuf::new(),
            table: text.parse().map_err(syntax)?,
            origins: places.into_iter().map(origin).collect(),
            axes: Vec::new(),
        };
        if let Some(grid) = document.table.remove("sweep") {
            document.add_axes(&"sweep".into(), grid)?;
        }
        document.checked_table()?;
        // Named now, so that an override of one of them keeps the other three.
        let algorithms = document.table.entry("algorithms").or_insert(Table::new().into());
        if let Some(none) = algorithms.as_table_mut().filter(|table| table.is_empty()) {
            none.extend(Kind::PAPER.map(|kind| (kind.name().into(), Table::new().into())));
        }
        Ok(document.relative_to(file))
    }

    /// Makes the paths in a copy relative to the folder of the `original` file.
    pub fn relative_to(self, original: &Path) -> Self {
        Self { folder: original.parent().unwrap_or(original).into(), ..self }
    }

    /// The TOML that was read, without any overrides.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The base case: the config without its `[sweep]`.
    pub fn config(&self) -> Result<Config, ConfigError> {
        let keys = self.checked_table()?.try_into().map_err(|error: toml::de::Error| {
            let place = self.origin(&Key::default()).place.clone();
            ConfigError::Syntax { place, reason: error.to_string() }
        })?;
        resolve::resolve(keys, self)
    }

    pub(super) fn without_axes(&self) -> Self {
        Self {
            text: self.text.clone(),
            folder: self.folder.clone(),
            table: self.table.clone(),
            origins: self.origins.clone(),
            axes: Vec::new(),
        }
    }

    fn checked_table(&self) -> Result<Value, ConfigError> {
        let mut root = Value::Table(self.table.clone());
        schema::check(&mut root, schema::json_schema(), &Key::default())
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

/// Reports the offset of every key, and of every table in a list.
fn locate(value: &DeValue, key: &Key, found: &mut impl FnMut(Key, usize)) {
    let mut visit = |key: Key, offset, value: &DeValue| {
        found(key.clone(), offset);
        locate(value, &key, found);
    };
    for (name, value) in value.as_table().into_iter().flatten() {
        visit(key.child(name.get_ref()), name.span().start, value.get_ref());
    }
    for (item, number) in value.as_array().into_iter().flatten().zip(1_usize..) {
        if item.get_ref().is_table() {
            visit(key.child(number), item.span().start, item.get_ref());
        }
    }
}
