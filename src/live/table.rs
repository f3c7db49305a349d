//! What a model knows of the table that it was trained on.

use std::sync::OnceLock;

use super::BadRow;
use super::entries::within_range;
use super::names::Names;
use crate::data::{Encoding, Field, IdMap, Places, tidy_up};

#[derive(Clone, Debug)]
pub(super) struct Table {
    encoding: Encoding,
    /// A predictor's are sorted.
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
        self.encoding.name_of(id).or_else(|| self.names.find(id))
    }

    /// A copy for a predictor, with the names of these rising ids alone.
    pub fn of_ids(&self, ids: impl Iterator<Item = u64>) -> Self {
        let (mut ids, mut names) = (ids.peekable(), self.names.clone().sorted());
        names.retain(|id| {
            while ids.next_if(|&other| other < id).is_some() {}
            ids.peek() == Some(&id)
        });
        Self::new(self.encoding.clone(), names)
    }

    /// Once the names far outnumber the `known` ids, drops those that are not needed.
    pub fn prune_names(&mut self, known: &IdMap) {
        if self.names.len() > 2 * known.len() + 1000 {
            self.names.retain(|id| known.find(id).is_some());
            self.names = std::mem::take(&mut self.names).sorted().iter().collect();
        }
    }

    /// The place of each name's column, if it has one.
    pub fn locate<'a>(
        &self,
        names: impl Iterator<Item = &'a str> + Clone,
    ) -> Result<Vec<Option<usize>>, BadRow> {
        self.encoding.locate(self.places(), names).map_err(|name| BadRow::RepeatedName(name.into()))
    }

    /// Refuses a field that does not suit its column.
    #[inline(always)]
    pub fn check(&self, place: Option<usize>, (name, field): (&str, Field)) -> Result<(), BadRow> {
        match field {
            Field::Number(number) if !number.is_nan() => within_range(number).map(drop),
            Field::Text(text) if place.is_some_and(|it| self.encoding.is_misfit(it, field)) => {
                Err(BadRow::NotANumber { column: name.into(), text: text.into() })
            }
            _ => Ok(()),
        }
    }

    /// The entries of a row that is only predicted.
    pub fn entries(&self, fields: &[(&str, Field)]) -> Result<Vec<(u64, f64)>, BadRow> {
        let places = self.locate(fields.iter().map(|&(name, _)| name))?;
        let mut entries = Vec::with_capacity(fields.len());
        for (&place, &field) in places.iter().zip(fields) {
            self.check(place, field)?;
            if let Some(place) = place {
                self.encoding.encode_field(place, field.1, appender(&mut entries), |_, _| ());
            }
        }
        put_in_order(&mut entries, 0).map(|()| entries)
    }

    /// Appends the entries of a checked row. Its columns are known from now on, and so are the
    /// names of its ids, which the `known` ones have already.
    pub fn learn(
        &mut self,
        located: &mut [Option<usize>],
        fields: &[(&str, Field)],
        known: &IdMap,
        entries: &mut Vec<(u64, f64)>,
    ) -> Result<(), BadRow> {
        self.places();
        let Self { encoding, names, places } = self;
        let (places, start) = (places.get_mut().expect("it has been made"), entries.len());
        for (place, &field) in located.iter_mut().zip(fields) {
            encoding.learn_field(places, place, field);
            let Some(place) = *place else { continue };
            encoding.encode_field(place, field.1, appender(entries), |id, name| {
                if known.find(id).is_none() {
                    names.push(id, name);
                }
            });
        }
        put_in_order(entries, start)
    }

    fn places(&self) -> &Places {
        self.places.get_or_init(|| Places::of(&self.encoding))
    }
}

#[inline(always)]
fn appender(entries: &mut Vec<(u64, f64)>) -> impl FnMut(u64, f64) {
    |id, value| entries.extend((value != 0.0).then_some((id, value)))
}

/// Sorts the row that begins at `start`, which has no zeros.
fn put_in_order(entries: &mut Vec<(u64, f64)>, start: usize) -> Result<(), BadRow> {
    if entries[start..].is_sorted_by(|one, next| one.0 < next.0) {
        return Ok(());
    }
    tidy_up(entries, start).map_err(BadRow::RepeatedId)
}
