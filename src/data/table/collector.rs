//! Numbers a table's categories and labels as its rows are stored, and orders its features.

use std::collections::HashMap;

use foldhash::fast::RandomState;
use indexmap::IndexSet;

use super::TableFault;
use super::doubt::Doubt;
use super::encoder::{Encoder, Mark};
use super::kinds::TELLING;
use super::open::Outline;
use super::timeline::Timeline;
use crate::data::builder::{Batch, Builder};
use crate::data::dataset::NumericFeature;
use crate::data::encoding::mark_id;
use crate::data::error::Located;
use crate::data::limits::{MAX_CLASSES, MAX_COLUMNS};
use crate::data::{ColumnSummary, DataFault, Encoding, IdMap, Label, Role, Rows, TableSummary};

/// Numeric columns' ids are their keys, and marks' keys follow them.
const FIRST_MARK: u32 = MAX_COLUMNS as u32 + 2;
/// A mark's share of its table while that doubles, and of the lists beside it.
const BYTES_PER_MARK: usize = 96;

type Names = IndexSet<Box<[u8]>, RandomState>;

/// The rows of one block.
#[derive(Default)]
pub struct Piece {
    pub batch: Batch,
    pub marks: Vec<Mark>,
    pub times: Timeline,
    /// Columns that had their first number, and in which row.
    pub newly_numeric: Vec<(usize, usize)>,
    labels: Names,
}

impl Piece {
    pub fn clear(&mut self) {
        self.batch.clear();
        self.marks.clear();
        self.times.clear();
        self.newly_numeric.clear();
        self.labels.clear();
    }

    /// A text label's number within this piece.
    pub fn label_number(&mut self, name: &[u8]) -> f64 {
        number(&mut self.labels, name) as f64
    }
}

fn number(names: &mut Names, name: &[u8]) -> usize {
    names.get_index_of(name).unwrap_or_else(|| names.insert_full(name.into()).0)
}

#[derive(Clone, Copy, Default)]
struct Tally {
    /// The rows that have a mark in this column, and the different marks.
    marked: usize,
    marks: usize,
    /// The rows that came before its first number.
    rows_before: usize,
}

/// What the training file and then the test file have given.
#[derive(Default)]
pub struct Collector {
    marks: IdMap,
    /// Each mark's column, in the order of first appearance.
    owners: Vec<u32>,
    tallies: Vec<Tally>,
    labels: Names,
    timeline: Timeline,
    times: Vec<f64>,
    /// The latest file's encoding, and the first file's.
    latest: Option<Encoding>,
    first: Option<(Encoding, Outline)>,
}

/// All that is known of a table beside its rows.
pub struct Collected {
    pub summary: TableSummary,
    pub numeric: Vec<NumericFeature>,
    /// The text labels, in order. A row's label is its place here.
    pub label_names: Vec<String>,
    /// The rows' times, as far as they have any, and whether those were dates.
    pub times: Vec<f64>,
    pub dated: bool,
}

impl Collector {
    /// The encoding that a further file must follow.
    pub fn encoding(&self) -> Option<&Encoding> {
        self.latest.as_ref()
    }

    pub(super) fn append(
        &mut self,
        piece: &mut Piece,
        lines_above: u64,
        builder: &mut Builder,
    ) -> Result<(), DataFault> {
        let known = self.owners.len();
        self.owners.try_reserve(piece.marks.len())?;
        for &Mark { entry, column } in &piece.marks {
            let id = &mut piece.batch.entries[entry].0;
            *id = self.key(*id, column)?.into();
            self.tallies[column].marked += 1;
        }
        for &(column, row) in &piece.newly_numeric {
            self.tally(column).rows_before = builder.len() + row;
        }
        let mut bytes = (self.owners.len() - known) * BYTES_PER_MARK;
        if !piece.labels.is_empty() {
            let known = self.labels.len();
            let numbers =
                Vec::from_iter(piece.labels.iter().map(|it| number(&mut self.labels, it)));
            piece.batch.map_labels(|label| numbers[label as usize] as f64);
            bytes += self.labels[known..].iter().map(|name| 2 * name.len()).sum::<usize>();
            if self.labels.len() > MAX_CLASSES {
                return Err(TableFault::TooManyLabels.into());
            }
        }
        builder.charge(bytes + self.timeline.append(&piece.times, lines_above)?)?;
        builder.append_keyed(&piece.batch)
    }

    #[inline(always)]
    fn key(&mut self, id: u64, column: usize) -> Result<u32, DataFault> {
        let index = self.marks.key(id)? - 1;
        if index as usize == self.owners.len() {
            self.owners.push(column as u32);
            self.tally(column).marks += 1;
        }
        match FIRST_MARK.checked_add(index) {
            Some(key) if key < u32::MAX => Ok(key),
            _ => Err(DataFault::TooManyNonzeros),
        }
    }

    fn tally(&mut self, column: usize) -> &mut Tally {
        self.tallies.resize(self.tallies.len().max(column + 1), Tally::default());
        &mut self.tallies[column]
    }

    pub(super) fn end_file(
        &mut self,
        encoder: Encoder,
        outline: Outline,
        rows: usize,
    ) -> Result<(), Located> {
        self.times.extend(self.timeline.resolve()?);
        for (column, (_, role)) in encoder.encoding.columns().enumerate() {
            let Tally { marked, marks, .. } = *self.tally(column);
            let all_differ = marks == marked && marks >= TELLING && 2 * marks > rows;
            if role == Role::Category && encoder.guessed[column] && all_differ {
                return Err(TableFault::AllDifferent(encoder.name(column)).into());
            }
        }
        self.first.get_or_insert_with(|| (encoder.encoding.clone(), outline));
        self.latest = Some(encoder.encoding);
        Ok(())
    }

    /// Gives the features their columns: in the table's order, and a column's categories in the
    /// order of their first appearance.
    pub fn finish(mut self, rows: &mut Rows) -> Result<Collected, DataFault> {
        let (Some((first, outline)), Some(latest)) = (self.first.take(), self.latest.take()) else {
            return Err(DataFault::Empty);
        };
        // A test file of ratings has columns of its own, and any other continues the first.
        let is_ratings = first.columns[0].role == Role::User;
        let encoding = if is_ratings { first } else { latest };
        let late: Vec<(usize, usize)> = (0..encoding.columns.len())
            .map(|column| (column, self.tallies[column].rows_before))
            .filter(|&(_, rows)| rows > 0)
            .collect();
        for &(column, rows) in &late {
            self.key(mark_id(column, b""), column)?;
            self.tallies[column].marked += rows;
        }

        let (mut starts, mut numeric, mut features) = (Vec::new(), Vec::new(), 0);
        for ((_, role), tally) in encoding.columns().zip(&self.tallies) {
            starts.push(features);
            if role == Role::Number {
                let missing = (tally.marks > 0).then_some(features + 1);
                numeric.push(NumericFeature { column: features, missing });
            }
            features += u32::from(role == Role::Number) + tally.marks as u32;
        }
        let mut next = starts.clone();
        let mut of_marks = std::mem::take(&mut self.owners);
        for owner in &mut of_marks {
            let column = *owner as usize;
            *owner = next[column] + u32::from(encoding.columns[column].role == Role::Number);
            next[column] += 1;
        }
        rows.renumber(|key| match key.checked_sub(FIRST_MARK) {
            Some(mark) => of_marks[mark as usize],
            None => starts[key as usize - 1],
        });
        rows.widen(features as usize);
        if !late.is_empty() {
            let marks =
                Vec::from_iter(late.iter().map(|&(column, rows)| (starts[column] + 1, rows)));
            *rows = rows.try_rebuild(0..rows.view().len(), |index, entries| {
                entries.extend(marks.iter().filter(|it| index < it.1).map(|it| (it.0, 1.0)));
                entries.sort_by_key(|&(column, _)| column);
            })?;
        }
        Ok(Collected {
            summary: self.summary(&encoding, &outline, rows.view().len()),
            numeric,
            label_names: self.order_labels(rows),
            times: self.times,
            dated: outline.dated,
        })
    }

    /// Puts text labels in alphabetical order.
    fn order_labels(&self, rows: &mut Rows) -> Vec<String> {
        let names = self.labels.iter().map(|name| String::from_utf8_lossy(name).into_owned());
        let mut names: Vec<(String, usize)> = names.zip(0..).collect();
        names.sort_by(|(one, _), (other, _)| Label::Text(one).order(&Label::Text(other)));
        let mut places = vec![0.0; names.len()];
        for (place, (_, number)) in names.iter().enumerate() {
            places[*number] = place as f64;
        }
        if !names.is_empty() {
            rows.map_labels(|label| places[label as usize]);
        }
        names.into_iter().map(|(name, _)| name).collect()
    }

    fn summary(&self, encoding: &Encoding, outline: &Outline, rows: usize) -> TableSummary {
        let doubts: HashMap<usize, Doubt> = outline.doubts.iter().cloned().collect();
        let column = |(place, (name, role)): (usize, (&str, Role))| {
            let Tally { marked, marks, .. } = self.tallies[place];
            let is_text = role.is_feature() && role != Role::Number;
            // The whole file knows better than its first rows whether a value comes again.
            let stands = |doubt: &&Doubt| **doubt != Doubt::Id || !is_text || marks == marked;
            ColumnSummary {
                name: name.into(),
                role,
                categories: if is_text { marks } else { 0 },
                missing: if is_text { rows - marked } else { marked },
                doubt: doubts.get(&place).filter(stands).map(|doubt| doubt.about(name)),
            }
        };
        TableSummary {
            format: outline.format.into(),
            header: encoding.named,
            title_lines: outline.title_lines,
            columns: encoding.columns().enumerate().map(column).collect(),
        }
    }
}
