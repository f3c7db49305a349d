//! From TOML to a document.

use std::path::{Path, PathBuf};

use toml::Table;
use toml::de::{DeTable, DeValue};

use super::key::Key;
use super::keys::MAX_TICKS;
use super::kinds::Kinds;
use super::origin::{Layer, Origin};
use super::{ConfigError, Document};
use crate::algorithm::{Kind, built_in};
use crate::data::available_memory;
use crate::text::excerpt;

/// How many of the built-in algorithms are the paper's, which run when a config names none.
const PAPER: usize = 4;

impl Document {
    /// Reads a TOML file, or standard input for `-`.
    pub fn read(path: &Path) -> Result<Self, ConfigError> {
        Self::read_with(path, &[])
    }

    /// [`read`](Self::read), with algorithms of your own. Each runs under its name, unless the
    /// config has entries of its kind.
    pub fn read_with(path: &Path, own: &[Kind]) -> Result<Self, ConfigError> {
        let text = super::file::read(path)
            .map_err(|error| ConfigError::Read { path: path.into(), error })?;
        Self::parse_with(&text, path, own)
    }

    /// Reads TOML as if it were the content of `file`, whose folder its paths are relative to.
    pub fn parse(text: &str, file: &Path) -> Result<Self, ConfigError> {
        Self::parse_with(text, file, &[])
    }

    /// [`parse`](Self::parse), with algorithms of your own as in [`read_with`](Self::read_with).
    pub fn parse_with(text: &str, file: &Path, own: &[Kind]) -> Result<Self, ConfigError> {
        Self::of_text(text, file, own, |line| format!("{}, line {line}", file.display()))
    }

    /// A config that a program has built, with algorithms as in [`read_with`](Self::read_with).
    /// Its paths are relative to the working folder.
    pub fn from_table(table: &Table, own: &[Kind]) -> Result<Self, ConfigError> {
        Self::of_text(&table.to_string(), Path::new("config"), own, |_| "config".into())
    }

    fn of_text(
        text: &str,
        file: &Path,
        own: &[Kind],
        place_of_line: impl Fn(usize) -> String,
    ) -> Result<Self, ConfigError> {
        refuse_if_too_large(text, file)?;
        let line_ends: Vec<usize> = text.match_indices('\n').map(|(end, _)| end).collect();
        let line_at = |offset| line_ends.partition_point(|&end| end < offset);
        let place_at = |offset| place_of_line(line_at(offset) + 1);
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
            kinds: Kinds::with(own),
            folder: PathBuf::new(),
            table: text.parse().map_err(syntax)?,
            origins: places.into_iter().map(origin).collect(),
            axes: Vec::new(),
            sources: [None, None],
        };
        if let Some(grid) = document.table.remove("sweep") {
            document.add_axes(&"sweep".into(), grid)?;
        }
        document.checked_table()?;
        // Named now, so that an override of one of them keeps the other three.
        let algorithms = document.table.entry("algorithms").or_insert(Table::new().into());
        let algorithms = algorithms.as_table_mut().expect("the schema makes it a table");
        let paper = &built_in()[..if algorithms.is_empty() { PAPER } else { 0 }];
        for name in paper.iter().chain(own).map(Kind::name) {
            if !algorithms
                .values()
                .any(|entry| entry.get("kind").is_some_and(|it| it.as_str() == Some(name)))
            {
                algorithms.entry(name).or_insert(Table::new().into());
            }
        }
        Ok(document.relative_to(file))
    }
}

/// Parsing takes hundreds of bytes for each value, so a config is sized up first.
fn refuse_if_too_large(text: &str, file: &Path) -> Result<(), ConfigError> {
    const BYTES_PER_VALUE: u64 = 400;
    let values = text.bytes().filter(|byte| b",=[.".contains(byte)).count();
    let reason = if values > 2 * MAX_TICKS {
        format!(
            "it has more than the limit of {} values; a trace has at most {MAX_TICKS} ticks",
            2 * MAX_TICKS
        )
    } else if values > 10_000 && values as u64 * BYTES_PER_VALUE > available_memory() {
        "it does not fit in the memory available; put a long trace in a file, as arrivals.path"
            .into()
    } else {
        return Ok(());
    };
    Err(ConfigError::Syntax { place: file.display().to_string(), reason })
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
