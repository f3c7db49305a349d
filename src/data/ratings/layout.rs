//! A table's separator and the places of its user, item and rating.

use super::fields::{Fields, SEPARATORS};
use super::header;
use crate::data::MAX_MAGNITUDE;
use crate::data::libsvm::finite;
use crate::data::{DataFault, Excerpt};

/// User, item and rating.
pub(super) type Rating<'a> = (&'a [u8], &'a [u8], f64);

pub(super) struct Layout {
    fields: Fields,
    /// Where the user, the item and the rating are.
    columns: [usize; 3],
    /// The first line's number of fields, without and with empty ones at the end.
    width: (usize, usize),
    header: Option<Vec<u8>>,
    explicit: bool,
}

impl Layout {
    /// The layout of a table that begins with this line.
    /// One without a header takes its columns from `legend`, if that has as many fields.
    pub fn infer(line: &[u8], legend: Option<&Self>) -> Result<Self, DataFault> {
        let mut first_fault = None;
        for separator in SEPARATORS {
            let mut fields = Fields::new(separator);
            fields.split(line)?;
            if fields.filled() >= 3 {
                match Self::with_fields(fields, line, legend) {
                    Ok(layout) => return Ok(layout),
                    Err(fault) => first_fault.get_or_insert(fault),
                };
            }
        }
        Err(first_fault.unwrap_or_else(|| DataFault::NotRatings(Excerpt::of(line))))
    }

    fn with_fields(fields: Fields, line: &[u8], legend: Option<&Self>) -> Result<Self, DataFault> {
        let width = (fields.filled(), fields.len());
        let columns = legend.filter(|it| it.width.0 == width.0).map_or([0, 1, 2], |it| it.columns);
        let mut layout = Self { fields, columns, width, header: None, explicit: false };
        let is_pair =
            |field: &[u8]| field.splitn(2, |&byte| byte == b':').filter_map(finite).count() == 2;
        if is_pair(layout.fields.get(1)) && is_pair(layout.fields.get(2)) {
            return Err(DataFault::LibsvmAsRatings(Excerpt::of(line)));
        }
        if layout.fields.iter().any(|field| number(field).is_some()) {
            layout.parse(line)?;
        } else {
            let columns = header::columns(&layout.fields);
            layout.columns = columns.ok_or_else(|| DataFault::Header(Excerpt::of(line)))?;
            let rating = layout.fields.get(layout.columns[2]);
            if !header::is_name(rating) && !header::is_explicit(&layout.fields) {
                return Err(DataFault::Rating(Excerpt::of(rating)));
            }
            layout.header = Some(line.to_vec());
            layout.explicit = header::is_explicit(&layout.fields);
        }
        Ok(layout)
    }

    pub fn has_header(&self) -> bool {
        self.header.is_some()
    }

    /// Whether a header names all three columns.
    pub fn is_explicit(&self) -> bool {
        self.explicit
    }

    pub fn is_header(&self, line: &[u8]) -> bool {
        self.header.as_deref() == Some(line)
    }

    pub fn parse(&mut self, line: &[u8]) -> Result<Rating<'_>, DataFault> {
        self.fields.split(line)?;
        let (found, (expected, most)) = (self.fields.len(), self.width);
        if found < expected || (found > most && self.fields.filled() > most) {
            return Err(DataFault::Fields { text: Excerpt::of(line), found, expected });
        }
        let [user, item, rating] = self.columns.map(|column| self.fields.get(column));
        if user.is_empty() || item.is_empty() {
            return Err(DataFault::MissingId(Excerpt::of(line)));
        }
        match number(rating) {
            Some(number) if number.abs() <= MAX_MAGNITUDE => Ok((user, item, number + 0.0)),
            Some(_) => Err(DataFault::TooLarge(Excerpt::of(rating))),
            None => Err(DataFault::Rating(Excerpt::of(rating))),
        }
    }
}

/// A number, with a decimal point or a decimal comma. "1,234" could be either, and so is none.
fn number(field: &[u8]) -> Option<f64> {
    finite(field).or_else(|| {
        let comma = field.iter().position(|&byte| byte == b',')?;
        let (whole, decimals) = (&field[..comma], &field[comma + 1..]);
        finite(&[whole, b".", decimals].concat()).filter(|_| decimals.len() != 3)
    })
}
