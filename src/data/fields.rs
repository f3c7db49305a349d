//! Rows that a program gives by the names of their columns, as entries of an [`Encoding`].

use std::borrow::Cow;
use std::collections::HashMap;

use foldhash::fast::RandomState;

use super::MAX_MAGNITUDE;
use super::encoding::{Column, Encoding, Role, category, mark_id};

/// One value of a row that is given by name.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Field<'a> {
    /// A number. NaN is a missing one.
    Number(f64),
    /// A category. Empty text is a missing one.
    Text(&'a str),
    /// Not known. In a numeric column, the mean so far stands in for it.
    Missing,
}

impl<'a> Field<'a> {
    #[inline]
    fn is_missing(self) -> bool {
        match self {
            Self::Number(number) => number.is_nan(),
            Self::Text(text) => text.is_empty(),
            Self::Missing => true,
        }
    }

    #[inline]
    fn number(self) -> Option<f64> {
        let number = match self {
            Self::Number(number) => number,
            Self::Text(text) => text.trim().parse().ok()?,
            Self::Missing => return None,
        };
        (number.abs() <= MAX_MAGNITUDE).then_some(number)
    }

    fn text(self) -> Cow<'a, str> {
        match self {
            Self::Number(number) => number.to_string().into(),
            Self::Text(text) => text.into(),
            Self::Missing => "".into(),
        }
    }
}

/// The place of each column of one encoding, by its name.
#[derive(Clone, Debug)]
pub(crate) struct Places(HashMap<String, usize, RandomState>);

impl Places {
    pub fn of(encoding: &Encoding) -> Self {
        Self(encoding.columns().map(|(name, _)| name.to_owned()).zip(0..).collect())
    }
}

impl Encoding {
    /// Has a column for each of these fields, and then one for the label.
    pub(crate) fn of_fields(fields: &[(&str, Field)], label: Role) -> Self {
        let mut name = "label".to_owned();
        while fields.iter().any(|field| field.0 == name) {
            name.push('_');
        }
        let columns =
            fields.iter().map(|field| (field.0.into(), Role::Empty)).chain([(name, label)]);
        Self { columns: columns.map(|(name, role)| Column::new(name, role)).collect(), named: true }
    }

    /// The place of each name's column, if it has one. A name that repeats is the error.
    pub(crate) fn locate<'a>(
        &self,
        places: &Places,
        names: impl Iterator<Item = &'a str> + Clone,
    ) -> Result<Vec<Option<usize>>, &'a str> {
        let (mut next, mut in_order) = (0, true);
        // Names usually come in the order of their columns, and then need no hashing.
        let locate = |name: &str| {
            let is_next =
                in_order && self.columns.get(next).is_some_and(|column| column.name == name);
            let place = if is_next { Some(next) } else { places.0.get(name).copied() };
            in_order &= place.is_none_or(|place| place >= next);
            next = place.map_or(next, |place| place + 1);
            place
        };
        let found = Vec::from_iter(names.clone().map(locate));
        if !in_order
            && let Some(place) = repeated(found.iter().flatten())
            && let Some((_, name)) =
                found.iter().zip(names.clone()).find(|it| *it.0 == Some(*place))
        {
            return Err(name);
        }
        let unknown = found.iter().zip(names).filter(|(place, _)| place.is_none());
        if let Some(name) = repeated(unknown.map(|(_, name)| name)) {
            return Err(name);
        }
        Ok(found)
    }

    /// Whether the field is a word, in a column of numbers.
    #[inline]
    pub(crate) fn is_misfit(&self, place: usize, field: Field) -> bool {
        self.columns[place].role == Role::Number && !field.is_missing() && field.number().is_none()
    }

    /// Gives the field a column if its `place` is none, and counts a number in its column's mean.
    #[inline(always)]
    pub(crate) fn learn_field(
        &mut self,
        places: &mut Places,
        place: &mut Option<usize>,
        (name, field): (&str, Field),
    ) {
        if field.is_missing() {
            return;
        }
        let place = *place.get_or_insert_with(|| {
            places.0.insert(name.into(), self.columns.len());
            self.columns.push(Column::new(name.into(), Role::Empty));
            self.columns.len() - 1
        });
        let column = &mut self.columns[place];
        if column.role == Role::Empty {
            column.role = if let Field::Text(_) = field { Role::Category } else { Role::Number };
        }
        if column.role == Role::Number
            && let Some(number) = field.number()
        {
            (column.sum, column.count) = (column.sum + number, column.count + 1);
        }
    }

    /// Gives `add` the entries of a field. Each id that is a hash is also shown to `mark`, with a
    /// way to append its name to some text.
    #[inline(always)]
    pub(crate) fn encode_field(
        &self,
        place: usize,
        field: Field,
        mut add: impl FnMut(u64, f64),
        mark: impl FnOnce(u64, &dyn Fn(&mut String)),
    ) {
        let (column, id) = (&self.columns[place], place as u64 + 1);
        let text = match column.role {
            Role::Number if let Some(number) = field.number() => return add(id, number),
            Role::Number => {
                column.mean().into_iter().for_each(|mean| add(id, mean));
                "".into()
            }
            Role::Category if !field.is_missing() => field.text(),
            _ => return,
        };
        let text = category(text.as_bytes());
        let id = mark_id(place, text);
        add(id, 1.0);
        mark(id, &|name| column.name_mark(text, name));
    }
}

fn repeated<T: Copy + Ord>(items: impl Iterator<Item = T>) -> Option<T> {
    let mut sorted = Vec::from_iter(items);
    sorted.sort_unstable();
    sorted.windows(2).find(|pair| pair[0] == pair[1]).map(|pair| pair[0])
}
