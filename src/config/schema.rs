//! A check against the config's JSON Schema, whose messages say what is allowed.

use serde_json::Value as Schema;
use toml::Value;

use super::key::Key;
use super::kinds::json_schema;
use super::spelling::nearest;
use crate::text::excerpt;

/// A key, and the rest of a sentence about it.
pub(super) struct Fault(pub Key, pub String);

/// The part of the schema that describes one key.
pub(super) fn of<'a>(root: &'a Schema, key: &Key) -> Result<&'a Schema, Fault> {
    let descend = |(schema, table): (_, Key), name: &String| {
        Ok((member(schema, &table, name)?, table.child(name)))
    };
    key.0.iter().try_fold((root, Key::default()), descend).map(|(schema, _)| schema)
}

fn member<'a>(schema: &'a Schema, table: &Key, name: &str) -> Result<&'a Schema, Fault> {
    let any_name = Some(&schema["additionalProperties"]).filter(|schema| schema.is_object());
    let found = schema["properties"].get(name).or(any_name);
    found.ok_or_else(|| Fault(table.child(excerpt(name)), unknown_key(schema, table, name)))
}

fn unknown_key(schema: &Schema, table: &Key, name: &str) -> String {
    let siblings = member_names(schema);
    let Some(closest) = nearest(name, &siblings) else {
        return format!("is not a key; set {table} as a whole");
    };
    let advice = match home_of(name) {
        Some(home) => format!("it belongs {home}"),
        None => format!("the nearest is {}", table.child(closest)),
    };
    format!("is not a key; {advice}. The keys here are {}", siblings.join(", "))
}

/// Where a key belongs that is spelled correctly but stands in the wrong table.
fn home_of(name: &str) -> Option<String> {
    let has_key = |schema: &Schema| schema["properties"].get(name).is_some();
    if has_key(json_schema()) {
        return Some("at the top level, above the first [table]".into());
    }
    let home = |(table, schema): (&String, &Schema)| match has_key(&schema["additionalProperties"])
    {
        true => Some(format!("in [{table}.LABEL], as {table}.LABEL.{name}")),
        false => has_key(schema).then(|| format!("in [{table}], as {table}.{name}")),
    };
    let homes: Vec<String> =
        json_schema()["properties"].as_object()?.iter().filter_map(home).collect();
    (!homes.is_empty()).then(|| homes.join(", or "))
}

fn member_names(schema: &Schema) -> Vec<&str> {
    let members = schema["properties"].as_object().into_iter().flatten();
    members.map(|(name, _)| name.as_str()).collect()
}

/// Checks the value of `key`. Where a whole number is wanted, `1e6` becomes one.
pub(super) fn check(value: &mut Value, schema: &Schema, key: &Key) -> Result<(), Fault> {
    match (schema["type"].as_str(), &mut *value) {
        (Some("object"), Value::Table(table)) => {
            for (name, value) in table.iter_mut() {
                check(value, member(schema, key, name)?, &key.child(name))?;
            }
            let mut required = strings(&schema["required"]);
            return match required.find(|name| !table.contains_key(*name)) {
                Some(name) => Err(Fault(key.child(name), "is missing".into())),
                None => Ok(()),
            };
        }
        (Some("array"), Value::Array(items)) if within(items.len() as f64, schema, LENGTH) => {
            let check_item = |(item, number)| check(item, &schema["items"], &key.child(number));
            return items.iter_mut().zip(1_usize..).try_for_each(check_item);
        }
        _ => {}
    }
    let forms = forms(schema);
    if let Value::Float(number) = *value
        && number as i64 as f64 == number
        && is_whole(schema)
    {
        *value = Value::Integer(number as i64);
    }
    if forms.iter().any(|form| fits(value, form)) {
        return Ok(());
    }
    let allowed: Vec<String> = forms.iter().map(|form| describe(form)).collect();
    let found = match value {
        Value::Float(number) => format!("{number:?}"),
        _ => excerpt(&value.to_string()),
    };
    Err(Fault(key.clone(), format!("must be {}, not {found}", allowed.join(" or "))))
}

/// Whether it allows whole numbers, and no others.
pub(super) fn is_whole(schema: &Schema) -> bool {
    let allows = |name| forms(schema).iter().any(|form| form["type"] == name);
    allows("integer") && !allows("number")
}

const RANGE: [&str; 2] = ["minimum", "maximum"];
const LENGTH: [&str; 2] = ["minItems", "maxItems"];

fn within(number: f64, schema: &Schema, bounds: [&str; 2]) -> bool {
    let [low, high] = bounds.map(|bound| schema[bound].as_f64());
    (low.unwrap_or(f64::MIN)..=high.unwrap_or(f64::MAX)).contains(&number)
}

fn strings(list: &Schema) -> impl Iterator<Item = &str> {
    list.as_array().into_iter().flatten().filter_map(Schema::as_str)
}

/// The alternatives that a schema allows.
fn forms(schema: &Schema) -> Vec<&Schema> {
    match schema["anyOf"].as_array().or(schema["oneOf"].as_array()) {
        Some(alternatives) => alternatives.iter().flat_map(forms).collect(),
        None => vec![schema],
    }
}

fn words(form: &Schema) -> Vec<&str> {
    strings(&form["enum"]).chain(form["const"].as_str()).collect()
}

fn fits(value: &Value, form: &Schema) -> bool {
    match (form["type"].as_str(), value) {
        (Some("boolean"), Value::Boolean(_)) => true,
        (Some("integer" | "number"), &Value::Integer(number)) => within(number as f64, form, RANGE),
        (Some("number"), &Value::Float(number)) => within(number, form, RANGE),
        (Some("string"), Value::String(text)) => {
            let words = words(form);
            words.contains(&text.as_str()) || (words.is_empty() && !text.is_empty())
        }
        _ => false,
    }
}

fn describe(form: &Schema) -> String {
    let short = |n: f64| if n.abs() >= 1e6 { format!("{n:e}") } else { format!("{n:?}") };
    let bounds = |names: [&str; 2]| {
        let [low, high] = names.map(|name| form[name].as_f64().map(|n| short(n).replace(".0", "")));
        match (low, high) {
            (Some(low), Some(high)) => format!(" from {low} to {high}"),
            (Some(low), None) => format!(" from {low} up"),
            _ => String::new(),
        }
    };
    match form["type"].as_str() {
        Some("boolean") => "true or false".into(),
        Some("integer") => format!("a whole number{}", bounds(RANGE)),
        Some("number") => format!("a number{}", bounds(RANGE)),
        Some("string") if words(form).is_empty() => "some text in quotes".into(),
        Some("string") => format!("\"{}\"", words(form).join("\" or \"")),
        Some("array") if form["items"]["type"] == "object" => "a list of [[tables]]".into(),
        Some("array") if form["minItems"].is_null() => "a [list]".into(),
        Some("array") => format!("a [list] with a length{}", bounds(LENGTH)),
        _ => "a [table]".into(),
    }
}
