//! From a sample of its first lines to a table that can be read.

use super::cell::{self, Decimal};
use super::doubt::Doubt;
use super::encoder::{Encoder, is_total};
use super::layout::{Layout, Syntax};
use super::record::{Record, Split};
use super::splitter::Splitter;
use super::{Purpose, TableFault, Wishes, date, kinds, roles};
use crate::data::error::Located;
use crate::data::text::lines;
use crate::data::{ColumnName, Excerpt, Role};

/// What reads rows, for whole files and for streams.
#[derive(Clone)]
pub struct Parser {
    splitter: Splitter,
    pub encoder: Encoder,
    /// How many of JSON's keys the encoder knows of.
    keys: usize,
}

pub struct Table {
    pub parser: Parser,
    pub outline: Outline,
    /// The text above the first row.
    pub bytes_above: usize,
    pub lines_above: u64,
}

/// What the first lines have shown.
#[derive(Clone, Default)]
pub struct Outline {
    pub format: &'static str,
    pub title_lines: usize,
    /// The columns that look like mistakes.
    pub doubts: Vec<(usize, Doubt)>,
    /// Whether the times are dates, and not numbers.
    pub dated: bool,
}

impl Table {
    /// Gives none if `text` has no row. It is the `last` if no more is to be had.
    pub fn open(
        text: &[u8],
        syntax: Syntax,
        wishes: Wishes,
        last: bool,
    ) -> Result<Option<Self>, Located> {
        let Some(mut layout) = Layout::find(text, syntax, wishes, last)? else { return Ok(None) };
        if let Splitter::Json(json) = &mut layout.splitter {
            // A key that is chosen may be in later rows alone.
            let is_partial = !last || layout.rows.last().is_some_and(|row| row.end < text.len());
            for column in wishes.columns.ignore.iter().chain(&wishes.columns.categorical) {
                if let ColumnName::Name(name) = column
                    && is_partial
                    && name.parse::<usize>().is_err()
                    && !json.keys.iter().any(|key| key.eq_ignore_ascii_case(name))
                {
                    json.keys.insert(name.clone());
                    layout.names.push(name.clone());
                }
            }
            json.closed = wishes.purpose == Purpose::Predictions;
        }
        let binding = roles::bind(&layout, wishes).map_err(|fault| match fault {
            TableFault::RatingsHeader(_) if layout.start > 0 => {
                Located::at(lines(&text[..layout.start]).count() as u64, fault)
            }
            fault => fault.into(),
        })?;
        let mut encoder = Encoder::new(binding, wishes.purpose);
        encoder.literal = syntax == Syntax::Arff;
        let outline = study(&layout, &mut encoder, syntax);
        refuse_ambiguity(&layout, &encoder)?;
        // The sample has given JSON's splitter keys that a known encoding lacks.
        let keys = wishes.known.map_or(layout.names.len(), |known| known.columns().len());
        Ok(Some(Self {
            parser: Parser { splitter: layout.splitter, encoder, keys },
            outline,
            bytes_above: layout.start,
            lines_above: lines(&text[..layout.start]).count() as u64,
        }))
    }
}

/// Tunes the encoder to the first rows.
fn study(layout: &Layout, encoder: &mut Encoder, syntax: Syntax) -> Outline {
    let mut outline =
        Outline { format: layout.format, title_lines: layout.title_lines, ..Outline::default() };
    let mut numbers = Vec::new();
    let mut first_is_chosen = false;
    for column in 0..encoder.encoding.columns.len() {
        let Some(field) = encoder.field_of(column) else { continue };
        let (values, role) = (layout.values(field), encoder.encoding.columns[column].role);
        if encoder.guessed[column] {
            let doubt = Doubt::of(&encoder.encoding.columns[column].name, role, &values);
            outline.doubts.extend(doubt.map(|doubt| (column, doubt)));
        }
        match role {
            Role::Number | Role::Label | Role::Weight => numbers.extend(values),
            Role::Time => {
                let is_date = |it: &[u8]| !cell::is_number(it) || date::read(it).is_some();
                let dates = values.iter().filter(|value| is_date(value)).count();
                let words = values.iter().filter(|value| !cell::is_number(value)).count();
                outline.dated = dates == values.len() || 2 * words > values.len();
            }
            Role::Category => {
                first_is_chosen |= field == 0 && !encoder.guessed[column];
                encoder.settle(column, kinds::distinct(values.into_iter()).len());
            }
            _ => {}
        }
    }
    let is_ratings = encoder.purpose == Purpose::Ratings;
    encoder.decimal = match syntax {
        Syntax::Delimited if is_ratings => Decimal::Unknown,
        Syntax::Delimited => kinds::decimal(numbers.into_iter()),
        Syntax::Arff | Syntax::Json => Decimal::Unknown,
    };
    let totals = layout.rows.iter().filter(|row| is_total(row.get(0))).count();
    encoder.refuses_totals =
        syntax == Syntax::Delimited && !is_ratings && !first_is_chosen && totals < 2;
    outline
}

/// Refuses a column whose values can be read, but probably not as they were meant.
fn refuse_ambiguity(layout: &Layout, encoder: &Encoder) -> Result<(), Located> {
    let may_group = encoder.decimal == Decimal::Unknown
        && matches!(&layout.splitter, Splitter::Delimited(it) if it.separator == b';');
    for (column, (_, role)) in encoder.encoding.columns().enumerate() {
        let Some(field) = encoder.field_of(column) else { continue };
        let (found, fault): (_, fn(Excerpt) -> TableFault) = match role {
            Role::Number | Role::Label | Role::Weight if may_group => {
                (kinds::grouped_by_points(&layout.values(field)), TableFault::AmbiguousPoint)
            }
            Role::Time => (date::with_year_first(&layout.values(field)), TableFault::AmbiguousYear),
            _ => continue,
        };
        if let Some(row) = layout.rows.iter().find(|row| Some(row.get(field)) == found) {
            return Err(Located::at(row.line, fault(Excerpt::of(row.get(field)))));
        }
    }
    Ok(())
}

impl Parser {
    /// Cuts the row at the start of `text`, which is whole lines.
    #[inline(always)]
    pub fn split(&mut self, text: &[u8], record: &mut Record) -> Result<Split, TableFault> {
        let split = self.splitter.split(text, record)?;
        if let Splitter::Json(json) = &self.splitter
            && !json.closed
        {
            for field in self.keys..json.keys.len() {
                if Some(field) != self.encoder.id {
                    self.encoder.add_column(&json.keys[field], field);
                }
            }
            self.keys = json.keys.len();
        }
        if self.encoder.purpose == Purpose::Ratings && split == Split::Row {
            return self.rating_or_comment(text, record);
        }
        Ok(split)
    }

    fn rating_or_comment(&self, text: &[u8], record: &Record) -> Result<Split, TableFault> {
        if !text.trim_ascii_start().starts_with(b"#") {
            return Ok(Split::Row);
        }
        match self.encoder.label(record.cells(text)) {
            Ok(_) => {
                Err(TableFault::CommentOrRating(Excerpt::of(text[..record.bytes].trim_ascii())))
            }
            Err(_) => Ok(Split::Nothing),
        }
    }
}
