//! A document's `[sweep]`: its lists, its cases, and the document of each cell.

use std::collections::HashSet;
use std::path::Path;

use toml::Value;

use super::document::{Assignment, Axis};
use super::entrants::{SAFE_TEXT, is_safe_in_tables};
use super::key::Key;
use super::origin::{Layer, Origin};
use super::schema::{self, Fault};
use super::{ConfigError, Document};
use crate::text::excerpt;

const MAX_CELLS: usize = 100_000;
/// The key of `[[sweep.case]]`, and its column in tables.
const CASE: &str = "case";

impl Document {
    /// The swept keys, each with its values. There are none without a `[sweep]`.
    pub fn grid(&self) -> impl Iterator<Item = (String, &[Value])> {
        self.axes.iter().map(|axis| (axis.key.to_string(), axis.values.as_slice()))
    }

    /// The document of one cell, given the position of its value in each list of the grid.
    pub(crate) fn cell(&self, positions: &[usize]) -> Self {
        let mut cell = self.without_axes();
        for (axis, &position) in self.axes.iter().zip(positions) {
            match axis.cases.get(position) {
                Some(case) => {
                    case.iter().for_each(|(key, value, origin)| cell.assign(key, value, origin))
                }
                None => cell.assign(&axis.key, &axis.values[position], &axis.origin),
            }
        }
        cell
    }

    /// Takes the lists at or below `written`, which is `sweep` or a key inside it.
    pub(super) fn add_axes(&mut self, written: &Key, grid: Value) -> Result<(), ConfigError> {
        let values = match grid {
            Value::Table(table) => {
                let add = |(name, grid)| self.add_axes(&written.child(name), grid);
                return table.into_iter().try_for_each(add);
            }
            _ if written.0.len() == 1 => return Err(self.error("sweep", "must be a [table]")),
            Value::Array(values) if !values.is_empty() => values,
            _ => return Err(self.error(written.clone(), "must be a list, such as [1, 2, 5]")),
        };
        let (key, origin) = (swept_key(written), self.cell_origin(written));
        let mut axis = Axis { key, values, origin, cases: Vec::new() };
        if axis.key.0 == [CASE] {
            let cases = axis
                .values
                .iter()
                .zip(1_usize..)
                .map(|(case, number)| self.case(&written.child(number), case));
            (axis.values, axis.cases) = cases.collect::<Result<_, _>>()?;
        } else {
            for value in &mut axis.values {
                *value = self.checked(axis.key.clone(), value.clone(), axis.origin.clone())?.1;
            }
        }
        let clashes = |other: &Axis| {
            !other.origin.in_file && axis.key.alternative().as_ref() == Some(&other.key)
        };
        if !axis.origin.in_file && !self.axes.iter().any(clashes) {
            self.remove_axes(&axis.key);
        }
        self.admit(&axis).map_err(|fault| axis.origin.blame(fault))?;
        self.axes.push(axis);
        Ok(())
    }

    /// Refuses a list that repeats itself or another, or that makes the grid too large.
    fn admit(&self, axis: &Axis) -> Result<(), Fault> {
        let refuse = |reason: String| Err(Fault(axis.key.clone(), reason));
        for (key, other) in axis
            .keys()
            .flat_map(|key| self.axes.iter().flat_map(Axis::keys).map(move |it| (key, it)))
        {
            if key.covers(other) || other.covers(key) || key.alternative().as_ref() == Some(other) {
                return Err(Fault(key.clone(), format!("cannot be swept together with {other}")));
            }
        }
        let cells = self.axes.iter().map(|axis| axis.values.len()).product::<usize>();
        if cells.saturating_mul(axis.values.len()) > MAX_CELLS {
            return refuse(format!("takes the sweep past the limit of {MAX_CELLS} cells"));
        }
        let whole = schema::of(&self.kinds.schema, &axis.key).is_ok_and(schema::is_whole);
        let mut seen = HashSet::new();
        for value in &axis.values {
            let as_float = value.as_integer().filter(|_| !whole);
            if !seen.insert(as_float.map_or(value.clone(), |it| (it as f64).into()).to_string()) {
                let remedy =
                    if axis.cases.is_empty() { "" } else { "; give each case its own `name`" };
                return refuse(format!("lists {} twice{remedy}", excerpt(&value.to_string())));
            }
        }
        Ok(())
    }

    /// A case's name, which is its data's unless it has one, and what it sets.
    fn case(&self, written: &Key, case: &Value) -> Result<(Value, Vec<Assignment>), ConfigError> {
        let Some(mut keys) = case.as_table().cloned() else {
            return Err(self.error(written.clone(), "must be a [[sweep.case]] table"));
        };
        let (given, mut assignments) = (keys.remove("name"), Vec::new());
        let mut pending = Vec::from_iter(
            keys.into_iter().map(|(name, value)| (written.child(&name), Key::from(&*name), value)),
        );
        while let Some((place, key, value)) = pending.pop() {
            match value {
                Value::Table(table) if !table.is_empty() => {
                    pending.extend(
                        table
                            .into_iter()
                            .map(|(name, value)| (place.child(&name), key.child(&name), value)),
                    );
                }
                value => assignments.push(self.checked(key, value, self.cell_origin(&place))?),
            }
        }
        assignments.reverse();
        let source = assignments
            .iter()
            .find(|(key, ..)| ["data.name", "data.path"].contains(&&*key.to_string()));
        let of_data = || Some(Path::new(source?.1.as_str()?).file_name()?.to_str()?.into());
        match given.or_else(of_data) {
            Some(name) if name.as_str().is_some_and(is_safe_in_tables) => Ok((name, assignments)),
            _ => Err(self.error(written.child("name"), format!("must be text of {SAFE_TEXT}"))),
        }
    }

    fn checked(
        &self,
        key: Key,
        mut value: Value,
        origin: Origin,
    ) -> Result<Assignment, ConfigError> {
        if ["sweep", "check", "slurm"].contains(&key.0[0].as_str()) {
            return Err(
                origin.blame(Fault(key, "cannot be swept, since it changes no result".into()))
            );
        }
        let check = |schema| schema::check(&mut value, schema, &key);
        schema::of(&self.kinds.schema, &key)
            .and_then(check)
            .map_err(|fault| origin.blame(fault))?;
        Ok((key, value, origin))
    }

    fn cell_origin(&self, written: &Key) -> Origin {
        Origin { layer: Layer::Cell, ..self.origin(written).clone() }
    }

    /// Takes a key out of the lists, and out of every case.
    pub(super) fn remove_axes(&mut self, key: &Key) {
        let alternative = key.alternative();
        let stays = |other: &Key| !key.covers(other) && alternative.as_ref() != Some(other);
        self.axes.retain(|axis| stays(&axis.key));
        for case in self.axes.iter_mut().flat_map(|axis| &mut axis.cases) {
            case.retain(|(other, ..)| stays(other));
        }
    }
}

/// The key that `sweep."budget.ratio"` or `sweep.budget.ratio` sweeps.
pub(super) fn swept_key(written: &Key) -> Key {
    match &written.0[1..] {
        [dotted] => dotted.as_str().into(),
        names => Key(names.to_vec()),
    }
}
