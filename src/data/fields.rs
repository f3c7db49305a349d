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
    fn is_missing(self) -> bool {
        match self {
            Self::Number(number) => number.is_nan(),
            Self::Text(text) => text.is_empty(),
            Self::Missing => true,
        }
    }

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

    /// The first field that is a word, in a column of numbers.
    pub(crate) fn misfit<'a>(
        &self,
        places: &Places,
        fields: &[(&'a str, Field<'a>)],
    ) -> Option<(&'a str, &'a str)> {
        let is_numeric =
            |name| places.0.get(name).is_some_and(|&it| self.columns[it].role == Role::Number);
        fields.iter().find_map(|&(name, field)| match field {
            Field::Text(text) if !field.is_missing() && is_numeric(name) => {
                field.number().is_none().then_some((name, text))
            }
            _ => None,
        })
    }

    /// Adds the columns that are new, and counts the numbers in their columns' means.
    pub(crate) fn learn_fields(&mut self, places: &mut Places, fields: &[(&str, Field)]) {
        for &(name, field) in fields.iter().filter(|(_, field)| !field.is_missing()) {
            let place = places.0.get(name).copied().unwrap_or_else(|| {
                places.0.insert(name.into(), self.columns.len());
                self.columns.push(Column::new(name.into(), Role::Empty));
                self.columns.len() - 1
            });
            let column = &mut self.columns[place];
            if column.role == Role::Empty {
                column.role =
                    if let Field::Text(_) = field { Role::Category } else { Role::Number };
            }
            if let (Role::Number, Some(number)) = (column.role, field.number()) {
                (column.sum, column.count) = (column.sum + number, column.count + 1);
            }
        }
    }

    /// Appends the fields' entries, in no order. Each id that is a hash is shown to `mark`, with a
    /// way to name it. A column that is unknown, or no feature, gives none.
    pub(crate) fn encode_fields(
        &self,
        places: &Places,
        fields: &[(&str, Field)],
        entries: &mut Vec<(u64, f64)>,
        mut mark: impl FnMut(u64, &dyn Fn() -> String),
    ) {
        for &(name, field) in fields {
            let Some(&place) = places.0.get(name) else { continue };
            let (Column { role, sum, count, .. }, id) = (&self.columns[place], place as u64 + 1);
            match role {
                Role::Number if let Some(number) = field.number() => entries.push((id, number)),
                Role::Number => {
                    entries.extend((*count > 0).then(|| (id, sum / *count as f64)));
                    entries.push((mark_id(place, b""), 1.0));
                    mark(mark_id(place, b""), &|| format!("{name} is missing"));
                }
                Role::Category if !field.is_missing() => {
                    let text = field.text();
                    let text = category(text.as_bytes());
                    entries.push((mark_id(place, text), 1.0));
                    mark(mark_id(place, text), &|| {
                        format!("{name}={}", String::from_utf8_lossy(text))
                    });
                }
                _ => {}
            }
        }
    }
}

impl Column {
    fn new(name: String, role: Role) -> Self {
        Self { name, role, sum: 0.0, count: 0 }
    }
}
