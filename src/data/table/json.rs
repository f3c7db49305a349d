//! JSON Lines: one object a line. Each key is a column, and nested ones are `outer.inner`.

use std::borrow::Cow;
use std::fmt;

use foldhash::fast::RandomState;
use indexmap::IndexSet;
use serde::de::{MapAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::value::RawValue;

use super::TableFault;
use super::record::{Record, Split};
use crate::data::Excerpt;
use crate::data::limits::MAX_KEYS;
use crate::data::text::{first_line, lines};

/// Below this depth an object or an array is one value of text.
const MAX_DEPTH: usize = 8;
/// With [`MAX_KEYS`], this bounds the memory for names.
const MAX_KEY_BYTES: usize = 1000;

#[derive(Clone, Debug, Default)]
pub struct Json {
    /// The keys so far. A cell's place is its key's.
    pub keys: IndexSet<String, RandomState>,
    /// Objects and arrays that are not looked into.
    pub opaque: Vec<String>,
    /// Further keys are passed over.
    pub closed: bool,
    /// Where the next key stands if this row is like the last.
    next: usize,
}

impl Json {
    pub fn split(&mut self, text: &[u8], record: &mut Record) -> Result<Split, TableFault> {
        record.begin(first_line(text).1);
        let line = lines(text).next().unwrap_or_default().trim_ascii();
        if matches!(line, [] | [b'#', ..] | [b'/', b'/', ..] | [b'`', b'`', b'`', ..]) {
            return Ok(Split::Nothing);
        }
        // No cell starts at 0, so that an empty range there marks an absent key.
        record.copy.push(b'\n');
        self.next = 0;
        // Given bytes, the library checks the encoding of each key and value by itself.
        let members = str::from_utf8(line)
            .map_or_else(|_| serde_json::from_slice(line), serde_json::from_str);
        let Members(members) = members.map_err(|it| invalid(line, &it))?;
        members.iter().try_for_each(|(Text(key), value)| self.add(key, value.get(), 1, record))?;
        record.pad();
        Ok(Split::Row)
    }

    fn add(
        &mut self,
        key: &str,
        value: &str,
        depth: usize,
        record: &mut Record,
    ) -> Result<(), TableFault> {
        let fault = |error| invalid(value.as_bytes(), &error);
        let is_open = || depth < MAX_DEPTH && !self.opaque.iter().any(|name| name == key);
        let cell = match value.as_bytes()[0] {
            b'{' if is_open() => {
                let Members(members) = serde_json::from_str(value).map_err(fault)?;
                return members.iter().try_for_each(|(Text(inner), value)| {
                    self.add(&format!("{key}.{inner}"), value.get(), depth + 1, record)
                });
            }
            b'[' if is_open() => {
                let items: Vec<&RawValue> = serde_json::from_str(value).map_err(fault)?;
                return items.iter().enumerate().try_for_each(|(index, value)| {
                    self.add(&format!("{key}.{index}"), value.get(), depth + 1, record)
                });
            }
            b'"' if value.contains('\\') => serde_json::from_str::<Text>(value).map_err(fault)?.0,
            b'"' => value[1..value.len() - 1].into(),
            b'n' => "".into(),
            _ => value.into(),
        };
        let Some(field) = self.field(key)? else { return Ok(()) };
        if record.ranges.len() <= field {
            record.ranges.resize(field + 1, [0, 0]);
        }
        if record.ranges[field] != [0, 0] {
            return Err(TableFault::RepeatedName(Excerpt::of(key.as_bytes())));
        }
        record.ranges[field] = record.copied(cell.as_bytes());
        Ok(())
    }

    fn field(&mut self, key: &str) -> Result<Option<usize>, TableFault> {
        let expected = self.keys.get_index(self.next).is_some_and(|next| next == key);
        let field = match if expected { Some(self.next) } else { self.keys.get_index_of(key) } {
            Some(field) => field,
            None if self.closed => return Ok(None),
            None if self.keys.len() >= MAX_KEYS => {
                return Err(TableFault::TooManyKeys(Excerpt::of(key.as_bytes())));
            }
            None if key.len() > MAX_KEY_BYTES => {
                let cause = format!("this key is longer than {MAX_KEY_BYTES} bytes");
                return Err(TableFault::Json { text: Excerpt::of(key.as_bytes()), cause });
            }
            None => self.keys.insert_full(key.into()).0,
        };
        self.next = field + 1;
        Ok(Some(field))
    }
}

fn invalid(text: &[u8], error: &serde_json::Error) -> TableFault {
    // The library counts lines within the one that it was given.
    let cause = error.to_string().replace("at line 1 column", "at character");
    TableFault::Json { text: Excerpt::of(text), cause }
}

#[derive(Deserialize)]
struct Text<'a>(#[serde(borrow)] Cow<'a, str>);

/// An object's keys and unparsed values, in their order.
struct Members<'a>(Vec<(Text<'a>, &'a RawValue)>);

impl<'de> Deserialize<'de> for Members<'de> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Self(Vec::with_capacity(24)))
    }
}

impl<'de> Visitor<'de> for Members<'de> {
    type Value = Self;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<Self, A::Error> {
        while let Some(member) = map.next_entry()? {
            self.0.push(member);
        }
        Ok(self)
    }
}
