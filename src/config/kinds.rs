//! The algorithms that a config may name, and their part of its schema.

use std::sync::{Arc, LazyLock};

use schemars::generate::SchemaSettings;
use serde_json::{Value as Schema, json};

use super::keys::Keys;
use crate::algorithm::{Choice, Form, Kind, Setting, built_in};

pub(super) const AUTO: &str = "auto";

/// The built-in algorithms, and then a user's own.
#[derive(Debug)]
pub(super) struct Kinds {
    pub list: Vec<Kind>,
    pub schema: Schema,
}

static BUILT_IN: LazyLock<Arc<Kinds>> = LazyLock::new(|| Kinds::of(built_in().to_vec()));

/// The JSON Schema of a config, for editors.
pub fn json_schema() -> &'static serde_json::Value {
    &BUILT_IN.schema
}

impl Kinds {
    /// One of `own` takes the place of a built-in algorithm that has its name.
    pub fn with(own: &[Kind]) -> Arc<Self> {
        if own.is_empty() {
            return BUILT_IN.clone();
        }
        let others = built_in().iter().filter(|kind| !own.contains(kind));
        Self::of(others.chain(own).cloned().collect())
    }

    fn of(list: Vec<Kind>) -> Arc<Self> {
        let settings = SchemaSettings::draft07().with(|settings| settings.inline_subschemas = true);
        let mut schema = settings.into_generator().into_root_schema_for::<Keys>().to_value();
        remove_nulls(&mut schema);
        let keys = &mut schema["properties"]["algorithms"]["additionalProperties"]["properties"];
        let name =
            |it: &Kind| json!({ "type": "string", "const": it.name(), "description": it.about });
        keys["kind"] = json!({
            "description": keys["kind"]["description"],
            "oneOf": list.iter().map(name).collect::<Schema>(),
        });
        for kind in &list {
            kind.settings().iter().for_each(|setting| add(&mut keys[setting.name], kind, setting));
        }
        Arc::new(Self { list, schema })
    }

    /// The names of those that have this setting.
    pub fn having(&self, name: &str) -> Vec<&str> {
        let has = |kind: &&Kind| kind.settings().iter().any(|setting| setting.name == name);
        self.list.iter().filter(has).map(Kind::name).collect()
    }
}

/// Kinds that share a key may each allow other values; the schema allows them all.
fn add(key: &mut Schema, kind: &Kind, setting: &Setting) {
    if key.is_null() {
        *key = json!({ "description": "", "anyOf": [{ "type": "string", "const": AUTO }] });
    }
    let form = match setting.form {
        Form::Number { low, high, whole } => {
            json!({ "type": if whole { "integer" } else { "number" }, "minimum": low, "maximum": high })
        }
        Form::Flag => json!({ "type": "boolean" }),
        Form::Words(words) => json!({ "type": "string", "enum": words }),
    };
    let forms = key["anyOf"].as_array_mut().expect("it was made a list");
    if !forms.contains(&form) {
        forms.push(form);
    }
    let (known, default) = (key["description"].as_str().unwrap_or_default(), default_of(setting));
    let sentence = format!("{}: {} The default is {default}.", kind.name(), setting.about);
    key["description"] = format!("{known}\n{sentence}").trim().into();
}

/// The setting's value in a config that leaves it out.
pub(super) fn default_of(setting: &Setting) -> toml::Value {
    match setting.usual.clone().filter(|_| !setting.tuned) {
        None => AUTO.into(),
        Some(Choice::Flag(flag)) => flag.into(),
        Some(Choice::Word(word)) => word.into(),
        Some(Choice::Number(number)) => match setting.form {
            Form::Number { whole: true, .. } => (number as i64).into(),
            _ => number.into(),
        },
    }
}

/// TOML has no null, so an optional key is simply absent.
fn remove_nulls(schema: &mut Schema) {
    match schema {
        Schema::Object(fields) => {
            fields.retain(|_, field| !field.is_null());
            if let Some(Schema::Array(types)) = fields.get("type") {
                fields["type"] = types[0].clone();
            }
            fields.values_mut().for_each(remove_nulls);
        }
        Schema::Array(forms) => {
            forms.retain(|form| !form.is_null() && form["type"] != "null");
            forms.iter_mut().for_each(remove_nulls);
        }
        _ => {}
    }
}
