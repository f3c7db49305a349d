//! How rows of named columns enter a learner.

use std::ptr;

use super::names::Names;
use super::table::Table;
use super::{BadRow, Example, Learner, LiveError, Prediction};
use crate::data::{Encoding, Field, Role};

/// The last row's fields, and the places of their columns.
type Located<'a> = (&'a [(&'a str, Field<'a>)], Vec<Option<usize>>);

impl Learner {
    /// [`Learner::learn_example`] for a row of named columns, as in a table.
    ///
    /// A column is numeric or categorical by its first value, and new ones may appear at any time.
    /// A column that a row leaves out counts as 0. The model then also reads tables that have
    /// these columns, with the label in a column called `label`.
    pub fn learn_named(
        &mut self,
        example: Example<(&str, Field)>,
    ) -> Result<Prediction, LiveError> {
        match self.learn_named_batch(&[example]) {
            Err(LiveError::InBatch { problem, .. }) => Err(problem.into()),
            predictions => Ok(predictions?[0]),
        }
    }

    /// [`Learner::learn_named`] for each row in turn, up to the first that is bad. It is fastest
    /// for rows that borrow the same names, in batches of some thousand fields.
    pub fn learn_named_batch(
        &mut self,
        examples: &[Example<(&str, Field)>],
    ) -> Result<Vec<Prediction>, LiveError> {
        match &mut self.table {
            Some(table) => table.prune_names(&self.features.ids),
            None if self.history.tally.rows > 0 => return Err(LiveError::NoNames),
            None => {}
        }
        let mut entries = Vec::with_capacity(examples.iter().map(|it| it.entries.len()).sum());
        let (mut ranges, mut located) = (Vec::with_capacity(examples.len()), Located::default());
        let encoded = examples.iter().enumerate().try_for_each(|(row, &example)| {
            let start = entries.len();
            let encoded = self.encode(example, &mut located, &mut entries);
            encoded.map_err(|problem| LiveError::InBatch { row, problem })?;
            ranges.push(start..entries.len());
            Ok(())
        });
        let predictions = self.learn_checked(ranges.len(), |row| {
            let Example { label, weight, .. } = examples[row];
            Example { label, weight, entries: &entries[ranges[row].clone()] }
        })?;
        encoded.map(|()| predictions)
    }

    /// Appends a row's entries. A bad row changes nothing.
    fn encode<'a>(
        &mut self,
        example: Example<'a, (&'a str, Field<'a>)>,
        (last, places): &mut Located<'a>,
        entries: &mut Vec<(u64, f64)>,
    ) -> Result<(), BadRow> {
        let Example { label, weight, entries: fields } = example;
        example.check_weight()?;
        let mut first = None;
        let table = match &mut self.table {
            Some(table) if weight == 0.0 => {
                return table.entries(fields).map(|it| entries.extend(it));
            }
            Some(table) => table,
            None if weight == 0.0 => return Ok(()),
            None => {
                let role = if label.number().is_some() { Role::Label } else { Role::TextLabel };
                first.insert(Table::new(Encoding::of_fields(fields, role), Names::default()))
            }
        };
        let is_same = |(one, other): (&(&str, _), &(&str, _))| ptr::eq(one.0, other.0);
        if last.len() != fields.len() || !last.iter().zip(fields).all(is_same) {
            (*last, *places) = (fields, table.locate(fields.iter().map(|&(name, _)| name))?);
        }
        places.iter().zip(fields).try_for_each(|(&place, &field)| table.check(place, field))?;
        self.labels.target(label)?;
        table.learn(places, fields, &self.features.ids, entries)?;
        if first.is_some() {
            self.table = first;
        }
        Ok(())
    }
}
