//! Changing a document: by an override, or by giving it data.

use serde_json::Value as Schema;
use toml::Value;

use super::grid::swept_key;
use super::key::Key;
use super::origin::{Layer, Origin};
use super::schema;
use super::{ConfigError, Document};
use crate::data::Source;
use crate::text::excerpt;

impl Document {
    /// Applies one `KEY=VALUE`. Text needs no quotes, and a list no brackets.
    ///
    /// The value replaces its alternative (`data.name` for `data.path`), and takes its key out of
    /// the `[sweep]`. A new kind or loss drops the file's keys that applied only to the old one.
    pub fn set(&mut self, assignment: &str) -> Result<(), ConfigError> {
        self.set_through("override", assignment)
    }

    /// [`set`](Self::set), for a program whose users write `option` before each assignment, so
    /// that errors quote what they wrote.
    pub fn set_through(&mut self, option: &str, assignment: &str) -> Result<(), ConfigError> {
        let place = format!("{option} {}", excerpt(assignment));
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

    /// Gives it training rows, in place of any `data.path` or `data.name`.
    pub fn set_data(&mut self, source: Source) {
        self.remove_data_keys(["path", "name"]);
        self.sources[0] = Some(source);
    }

    /// Gives it test rows, in place of any `data.test_path` or `data.test_fraction`.
    pub fn set_test_data(&mut self, source: Source) {
        self.remove_data_keys(["test_path", "test_fraction"]);
        self.sources[1] = Some(source);
    }

    fn remove_data_keys(&mut self, names: [&str; 2]) {
        for name in names {
            self.remove_axes(&Key::from("data").child(name));
            self.table.get_mut("data").and_then(Value::as_table_mut).map(|it| it.remove(name));
        }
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
