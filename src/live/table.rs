//! What a model knows of the table that it was trained on.

use std::collections::HashMap;
use std::sync::OnceLock;

use foldhash::fast::RandomState;

use super::BadRow;
use super::entries::within_range;
use crate::data::{Encoding, Field, Places, tidy_up};

/// The name of each id that is a hash, such as `city=Oslo`.
pub(super) type Names = HashMap<u64, Box<str>, RandomState>;

#[derive(Clone, Debug)]
pub(super) struct Table {
    encoding: Encoding,
    pub names: Names,
    /// Only rows that are given by name need it.
    places: OnceLock<Places>,
}

impl Table {
    pub fn new(encoding: Encoding, names: Names) -> Self {
        Self { encoding, names, places: OnceLock::new() }
    }

    pub fn encoding(&self) -> &Encoding {
        &self.encoding
    }

    pub fn name_of(&self, id: u64) -> Option<&str> {
        self.encoding.name_of(id).or_else(|| self.names.get(&id).map(|name| &**name))
    }

    /// A copy with the names of these ids alone.
    pub fn of_ids(&self, ids: impl Iterator<Item = u64>) -> Self {
        let names = ids.filter_map(|id| Some((id, self.names.get(&id)?.clone())));
        Self::new(self.encoding.clone(), names.collect())
    }

    /// Refuses fields that do not make a row of this table.
    pub fn check(&self, fields: &[(&str, Field)]) -> Result<(), BadRow> {
        let mut names = Vec::from_iter(fields.iter().map(|&(name, _)| name));
        names.sort_unstable();
        if let Some(pair) = names.windows(2).find(|pair| pair[0] == pair[1]) {
            return Err(BadRow::RepeatedName(pair[0].into()));
        }
        if let Some((column, text)) = self.encoding.misfit(self.places(), fields) {
            return Err(BadRow::NotANumber { column: column.into(), text: text.into() });
        }
        fields.iter().try_for_each(|(_, field)| match *field {
            Field::Number(number) if !number.is_nan() => within_range(number).map(drop),
            _ => Ok(()),
        })
    }

    /// The entries of a row that is only predicted.
    pub fn entries(&self, fields: &[(&str, Field)]) -> Result<Vec<(u64, f64)>, BadRow> {
        self.check(fields)?;
        let mut entries = Vec::with_capacity(fields.len());
        self.encoding.encode_fields(self.places(), fields, &mut entries, |_, _| ());
        tidy_up(&mut entries, 0).map_err(BadRow::RepeatedId)?;
        Ok(entries)
    }

    /// The entries, in no order, of a checked row whose columns and names are known from now on.
    pub fn learn(&mut self, fields: &[(&str, Field)]) -> Vec<(u64, f64)> {
        self.places();
        let Self { encoding, names, places } = self;
        let (places, mut entries) = (places.get_mut().expect("it has been made"), Vec::new());
        encoding.learn_fields(places, fields);
        encoding.encode_fields(places, fields, &mut entries, |id, name| {
            names.entry(id).or_insert_with(|| name().into());
        });
        entries
    }

    fn places(&self) -> &Places {
        self.places.get_or_init(|| Places::of(&self.encoding))
    }
}
