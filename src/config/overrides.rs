//! Changing a document: by `--set`, and to one cell of its `[sweep]`.

use serde_json::Value as Schema;
use toml::{Table, Value};

use super::document::Axis;
use super::key::Key;
use super::origin::{Layer, Origin};
use super::schema::{self, Fault};
use super::text::excerpt;
use super::{ConfigError, Document};

const MAX_CELLS: usize = 100_000;

impl Document {
    /// Applies one `KEY=VALUE`. Text needs no quotes, and a list no brackets.
    ///
    /// The value replaces its alternative (`data.name` for `data.path`), and takes its key out of
    /// the `[sweep]`. A new kind or loss drops the file's keys that applied only to the old one.
    pub fn set(&mut self, assignment: &str) -> Result<(), ConfigError> {
        let place = format!("--set {}", excerpt(assignment));
        let Some((key, text)) = assignment.split_once('=') else {
            let reason = "expected KEY=VALUE, such as budget.ratio=5".into();
            return Err(ConfigError::Syntax { place, reason });
        };
        let (key, origin) = (Key::from(key), Origin { place, in_file: false, layer: Layer::Set });
        let kinds = self.kinds.clone();
        let schema_of =
            |key: &Key| schema::of(&kinds.schema, key).map_err(|fault| origin.blame(fault));
        if key.0[0] == "sweep" {
            let grid = if key.0.len() == 1 {
                self.axes.clear();
                parse_value(text, &Schema::Null)
            } else {
                parse_list(text, schema_of(&swept_key(&key))?)
            };
            self.replace_origin(&key, origin);
            return self.add_axes(&key, grid);
        }
        let schema = schema_of(&key)?;
        let mut value = parse_value(text, schema);
        schema::check(&mut value, schema, &key).map_err(|fault| origin.blame(fault))?;
        self.remove_axes(&key);
        self.assign(&key, &value, &origin);
        Ok(())
    }

    /// The swept keys, each with its values. There are none without a `[sweep]`.
    pub fn grid(&self) -> impl Iterator<Item = (String, &[Value])> {
        self.axes.iter().map(|axis| (axis.key.to_string(), axis.values.as_slice()))
    }

    /// The document of one cell, given the position of its value in each list of the grid.
    pub(crate) fn cell(&self, positions: &[usize]) -> Self {
        let mut cell = self.without_axes();
        for (axis, &position) in self.axes.iter().zip(positions) {
            cell.assign(&axis.key, &axis.values[position], &axis.origin);
        }
        cell
    }

    /// Takes the lists at or below `written`, which is `sweep` or a key inside it.
    pub(super) fn add_axes(&mut self, written: &Key, grid: Value) -> Result<(), ConfigError> {
        let mut values = match grid {
            Value::Table(table) => {
                let add = |(name, grid)| self.add_axes(&written.child(name), grid);
                return table.into_iter().try_for_each(add);
            }
            _ if written.0.len() == 1 => return Err(self.error("sweep", "must be a [table]")),
            Value::Array(values) if !values.is_empty() => values,
            _ => return Err(self.error(written.clone(), "must be a list, such as [1, 2, 5]")),
        };
        let key = swept_key(written);
        let origin = Origin { layer: Layer::Cell, ..self.origin(written).clone() };
        let refuse = |reason: String| Err(origin.blame(Fault(key.clone(), reason)));
        if ["sweep", "check", "slurm"].contains(&key.0[0].as_str()) {
            return refuse("cannot be swept, since it changes no result".into());
        }
        let clashes =
            |axis: &Axis| !axis.origin.in_file && key.alternative().as_ref() == Some(&axis.key);
        if !origin.in_file && !self.axes.iter().any(clashes) {
            self.remove_axes(&key);
        }
        let overlaps = |other: &Key| {
            key.covers(other) || other.covers(&key) || key.alternative().as_ref() == Some(other)
        };
        if let Some(other) = self.axes.iter().find(|axis| overlaps(&axis.key)) {
            return refuse(format!("cannot be swept together with {}", other.key));
        }
        let cells = self.axes.iter().map(|axis| axis.values.len()).product::<usize>();
        if cells.saturating_mul(values.len()) > MAX_CELLS {
            return refuse(format!("takes the sweep past the limit of {MAX_CELLS} cells"));
        }
        let schema = schema::of(&self.kinds.schema, &key).map_err(|fault| origin.blame(fault))?;
        let mut seen = std::collections::HashSet::new();
        for value in &mut values {
            schema::check(value, schema, &key).map_err(|fault| origin.blame(fault))?;
            let as_float = value.as_integer().filter(|_| !schema::is_whole(schema));
            let canonical = as_float.map_or(value.clone(), |whole| (whole as f64).into());
            if !seen.insert(canonical.to_string()) {
                return refuse(format!("lists {} twice", excerpt(&value.to_string())));
            }
        }
        self.axes.push(Axis { key, values, origin });
        Ok(())
    }

    fn remove_axes(&mut self, key: &Key) {
        let alternative = key.alternative();
        self.axes.retain(|axis| !key.covers(&axis.key) && alternative.as_ref() != Some(&axis.key));
    }

    fn assign(&mut self, key: &Key, value: &Value, origin: &Origin) {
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

    fn replace_origin(&mut self, key: &Key, origin: Origin) {
        self.origins.retain(|inner, _| !inner.0.starts_with(&key.0));
        self.origins.insert(key.clone(), origin);
    }
}

/// The key that `sweep."budget.ratio"` or `sweep.budget.ratio` sweeps.
fn swept_key(written: &Key) -> Key {
    match &written.0[1..] {
        [dotted] => dotted.as_str().into(),
        names => Key(names.to_vec()),
    }
}

/// Reads a value as it is typed in a shell, where quotes are a nuisance.
fn parse_value(text: &str, schema: &Schema) -> Value {
    let as_toml = text.trim().parse::<Value>().ok();
    match schema["type"].as_str() {
        Some("array") => parse_list(text, &schema["items"]),
        Some("string") => as_toml.filter(Value::is_str).unwrap_or(text.trim().into()),
        _ => as_toml.or(text.trim().parse().ok().map(Value::Float)).unwrap_or(text.trim().into()),
    }
}

fn parse_list(text: &str, item: &Schema) -> Value {
    let text = text.trim();
    let inner = text.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')).unwrap_or(text);
    let bare_items = || inner.split(',').map(|text| parse_value(text, item)).collect();
    format!("[{inner}]").parse().unwrap_or_else(|_| Value::Array(bare_items()))
}
