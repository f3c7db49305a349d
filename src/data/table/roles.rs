//! Gives each column its role, or finds the columns of an encoding that is known.

use std::collections::HashMap;

use super::arff::Declared;
use super::layout::Layout;
use super::splitter::Splitter;
use super::{Purpose, TableFault, Wishes, cell, kinds, ratings};
use crate::data::encoding::{Column, boolean};
use crate::data::excerpt::listed;
use crate::data::{ColumnName, Columns, Encoding, Excerpt, Role};

/// An encoding, and where its columns are in one input.
pub struct Binding {
    pub encoding: Encoding,
    /// Each column's field, unless it is absent.
    pub fields: Vec<Option<usize>>,
    /// Whether each column's role was guessed from its values.
    pub guessed: Vec<bool>,
    pub id: Option<usize>,
}

pub fn bind(layout: &Layout, wishes: Wishes) -> Result<Binding, TableFault> {
    let names = Names::new(&layout.names);
    let id = wishes.columns.id.as_ref().map(|column| names.field(column)).transpose()?;
    match wishes.known {
        Some(encoding) => {
            let fields = find_known(layout, &names, encoding, id, wishes.purpose)?;
            Ok(Binding {
                encoding: encoding.clone(),
                guessed: vec![false; fields.len()],
                fields,
                id,
            })
        }
        None => assign(layout, &names, wishes, id),
    }
}

impl Encoding {
    /// The first column that is chosen for something else than it is: its choice, and its role.
    pub(crate) fn contradiction<'a>(
        &self,
        columns: &'a Columns,
    ) -> Option<((&'a ColumnName, Role), Role)> {
        let names = Vec::from_iter(self.columns.iter().map(|column| column.name.clone()));
        let names = Names::new(&names);
        // A column that it lacks is ignored anyway.
        let role = |column| names.field(column).map_or(Role::Ignored, |it| self.columns[it].role);
        columns.choices().map(|it| (it, role(it.0))).find(|&((_, chosen), role)| match role {
            Role::Label | Role::TextLabel => !matches!(chosen, Role::Label | Role::Category),
            role => role != chosen,
        })
    }
}

struct Names<'a> {
    all: &'a [String],
    exact: HashMap<&'a str, usize>,
    /// In lower case, where that is one column's alone.
    folded: HashMap<String, Option<usize>>,
}

impl<'a> Names<'a> {
    fn new(all: &'a [String]) -> Self {
        let mut folded = HashMap::new();
        for (field, name) in all.iter().enumerate() {
            folded.entry(name.to_lowercase()).and_modify(|it| *it = None).or_insert(Some(field));
        }
        Self {
            all,
            exact: all.iter().map(String::as_str).zip(0..all.len()).rev().collect(),
            folded,
        }
    }

    fn find(&self, name: &str) -> Option<usize> {
        self.exact.get(name).copied().or_else(|| *self.folded.get(&name.trim().to_lowercase())?)
    }

    fn field(&self, column: &ColumnName) -> Result<usize, TableFault> {
        let at = |number: usize| number.checked_sub(1).filter(|&field| field < self.all.len());
        let field = match column {
            ColumnName::Number(number) => at(*number),
            ColumnName::Name(name) => self.find(name).or_else(|| at(name.parse().ok()?)),
        };
        field
            .ok_or_else(|| TableFault::UnknownColumn { name: column.clone(), names: self.listed() })
    }

    /// Refuses a name that two columns have.
    fn check(&self, field: usize) -> Result<(), TableFault> {
        let name = &self.all[field];
        if self.exact[name.as_str()] != field && !name.is_empty() {
            return Err(TableFault::RepeatedName(Excerpt::of(name.as_bytes())));
        }
        Ok(())
    }

    fn listed(&self) -> String {
        listed(&Vec::from_iter(self.all.iter().take(11).map(|name| Excerpt::of(name.as_bytes()))))
    }
}

fn assign(
    layout: &Layout,
    names: &Names,
    wishes: Wishes,
    id: Option<usize>,
) -> Result<Binding, TableFault> {
    let mut roles = chosen_roles(names, wishes)?;
    if let Some(id) = id {
        roles[id].get_or_insert(Role::Ignored);
    }
    let mut order: Vec<usize> = (0..roles.len()).collect();
    if wishes.purpose == Purpose::Ratings {
        let [user, item, rating] = find_ratings(layout, names, &roles)?;
        roles
            .iter_mut()
            .for_each(|role| *role = role.filter(|it| !it.is_feature()).or(Some(Role::Ignored)));
        (roles[user], roles[item], roles[rating]) =
            (Some(Role::User), Some(Role::Item), Some(Role::Label));
        // Every file of ratings then gives a user the same id, whatever its order of columns.
        order.sort_by_key(|&field| (field != user, field != item));
    } else {
        (0..roles.len()).try_for_each(|field| names.check(field))?;
        // pandas and R write the rows' numbers first, without a name.
        if ["", "Unnamed: 0"].contains(&layout.names.first().map_or("none", String::as_str)) {
            roles[0].get_or_insert(Role::Ignored);
        }
        // Keys that only later rows of JSON have are not its last column.
        let is_json = matches!(layout.splitter, Splitter::Json(_));
        let width = if is_json { layout.rows[0].cells.len() } else { roles.len() };
        let chosen = roles.iter().position(|role| *role == Some(Role::Label));
        let label = chosen.or_else(|| roles[..width].iter().rposition(Option::is_none));
        let label = label.ok_or(TableFault::TooFewColumns)?;
        let is_free = |field: usize| field != label && roles[field].is_none();
        if chosen.is_none() && names.find("label").is_some_and(is_free) {
            return Err(TableFault::LabelNotLast(Excerpt::of(layout.names[label].as_bytes())));
        }
        roles[label] = Some(label_role(layout, label, wishes.purpose));
    }
    let is_nominal = |field| matches!(layout.types.get(field), Some(Declared::Nominal(_)));
    let column = |&field: &usize| {
        let name = match layout.names[field].as_str() {
            "" => format!("column {}", field + 1),
            name => name.into(),
        };
        let role = roles[field].unwrap_or_else(|| match layout.types.get(field) {
            Some(Declared::Numeric) => Role::Number,
            Some(_) => Role::Category,
            None => kinds::infer(&layout.values(field)),
        });
        Column::new(name, role)
    };
    let columns: Vec<Column> = order.iter().map(column).collect();
    if !columns.iter().any(|column| column.role.is_feature()) {
        return Err(TableFault::TooFewColumns);
    }
    Ok(Binding {
        encoding: Encoding { columns, named: layout.named },
        guessed: order.iter().map(|&field| roles[field].is_none() && !is_nominal(field)).collect(),
        fields: order.into_iter().map(Some).collect(),
        id,
    })
}

fn chosen_roles(names: &Names, wishes: Wishes) -> Result<Vec<Option<Role>>, TableFault> {
    let mut roles = vec![None; names.all.len()];
    for (column, role) in wishes.columns.choices() {
        let field = names.field(column)?;
        match roles[field].replace(role) {
            Some(Role::Label) if role == Role::Category => roles[field] = Some(Role::Label),
            Some(other) if other != role => {
                return Err(TableFault::TwoUses(Excerpt::of(names.all[field].as_bytes())));
            }
            _ => {}
        }
    }
    Ok(roles)
}

fn label_role(layout: &Layout, field: usize, purpose: Purpose) -> Role {
    let is_text = |value: &[u8]| !cell::is_number(value) || boolean(value).is_some();
    let text = match layout.types.get(field) {
        _ if purpose == Purpose::Values => false,
        Some(Declared::Nominal(values)) => values.iter().any(|value| is_text(value)),
        Some(Declared::Numeric) => false,
        _ => {
            let values = layout.values(field);
            let distinct = kinds::distinct(values.into_iter().filter(|it| !cell::is_missing(it)));
            2 * distinct.iter().filter(|value| is_text(value)).count() > distinct.len()
        }
    };
    if text { Role::TextLabel } else { Role::Label }
}

fn find_ratings(
    layout: &Layout,
    names: &Names,
    roles: &[Option<Role>],
) -> Result<[usize; 3], TableFault> {
    let free: Vec<usize> =
        (0..roles.len()).filter(|&field| roles[field].is_none_or(Role::is_feature)).collect();
    let rating = roles.iter().position(|role| *role == Some(Role::Label));
    let found = match free[..] {
        _ if layout.named => ratings::columns(names.all, &free, rating),
        [user, item, ..] => rating.or(free.get(2).copied()).map(|rating| [user, item, rating]),
        _ => None,
    };
    found.ok_or_else(|| TableFault::RatingsHeader(names.listed()))
}

fn find_known(
    layout: &Layout,
    names: &Names,
    encoding: &Encoding,
    id: Option<usize>,
    purpose: Purpose,
) -> Result<Vec<Option<usize>>, TableFault> {
    let is_label = |role| matches!(role, Role::Label | Role::TextLabel);
    if !(encoding.named && layout.named) {
        let (found, expected) = (layout.names.len(), encoding.columns.len());
        let lacks_label = purpose == Purpose::Predictions && found + 1 == expected;
        let mut places = 0..found;
        let field = |(_, role)| if lacks_label && is_label(role) { None } else { places.next() };
        return (found == expected || lacks_label)
            .then(|| encoding.columns().map(field).collect())
            .ok_or(TableFault::OtherWidth { found, expected });
    }
    (0..names.all.len()).try_for_each(|field| names.check(field))?;
    let absent = |name: &str| TableFault::AbsentColumn {
        name: Excerpt::of(name.as_bytes()),
        names: names.listed(),
    };
    if let Splitter::Json(_) = layout.splitter {
        // Any key may be absent from a row, but rows that have none are of another table.
        let features = || encoding.columns().enumerate().filter(|(_, (_, role))| role.is_feature());
        let has_any =
            features().any(|(it, _)| layout.rows.iter().any(|row| !row.get(it).is_empty()));
        let has_others = (encoding.columns.len()..names.all.len()).any(|field| Some(field) != id);
        if let Some((_, (name, _))) = features().next().filter(|_| !has_any && has_others) {
            let names = Names::new(&names.all[encoding.columns.len()..]).listed();
            return Err(TableFault::AbsentColumn { name: Excerpt::of(name.as_bytes()), names });
        }
    }
    let field = |(place, (name, role)): (usize, (&str, Role))| {
        let is_needed = matches!(role, Role::Number | Role::Category)
            || (is_label(role) && purpose != Purpose::Predictions);
        let unnamed = || names.all.get(place).filter(|it| it.is_empty()).map(|_| place);
        match names.find(name).or_else(unnamed) {
            None if is_needed => Err(absent(name)),
            field => Ok(field),
        }
    };
    encoding.columns().enumerate().map(field).collect()
}
