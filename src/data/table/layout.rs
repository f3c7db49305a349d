//! Finds a table's names and first rows, below any title.

use super::arff::{self, Arff, Declared};
use super::delimited::Delimited;
use super::dialect::{self, SEPARATORS};
use super::header;
use super::json::Json;
use super::splitter::{SampleRow, Splitter};
use super::wishes::Verdict;
use super::{Purpose, TableFault, Wishes, kinds, ratings};
use crate::data::error::Located;
use crate::data::text::lines;
use crate::data::{ColumnName, Excerpt};

/// How far below a title its header may be.
const MAX_TITLE_LINES: usize = 20;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Syntax {
    Delimited,
    Arff,
    Json,
}

pub struct Layout {
    pub splitter: Splitter,
    pub format: &'static str,
    /// The columns' names, which are made up unless it is `named`.
    pub names: Vec<String>,
    pub named: bool,
    /// The columns' types, where the format declares them.
    pub types: Vec<Declared>,
    /// The lines that were passed over as a title.
    pub title_lines: usize,
    /// Where the rows start in the sample.
    pub start: usize,
    pub rows: Vec<SampleRow>,
}

impl Layout {
    /// Gives none if `text` has no row, which more text may change unless it is the `last`.
    pub fn find(
        text: &[u8],
        syntax: Syntax,
        wishes: Wishes,
        last: bool,
    ) -> Result<Option<Self>, Located> {
        let last =
            last || (syntax != Syntax::Arff && lines(text).nth(3 * MAX_TITLE_LINES).is_some());
        let layout = match syntax {
            Syntax::Delimited => delimited(text, wishes, last)?,
            Syntax::Arff => arff::Header::read(text)?.map(|header| Self {
                start: header.bytes,
                ..Self::new(
                    Splitter::Arff(Arff::new(&header.types)),
                    "ARFF",
                    header.names,
                    header.types,
                )
            }),
            Syntax::Json => Some(json(wishes)),
        };
        let Some(mut layout) = layout else { return Ok(None) };
        let fault;
        (layout.rows, fault) = layout.splitter.sample(text, layout.start);
        if let Splitter::Json(json) = &layout.splitter {
            layout.names = json.keys.iter().cloned().collect();
        }
        match fault {
            Some((line, fault)) if last && layout.rows.is_empty() => Err(Located::at(line, fault)),
            _ => Ok(Some(layout).filter(|layout| !layout.rows.is_empty())),
        }
    }

    fn new(
        splitter: Splitter,
        format: &'static str,
        names: Vec<String>,
        types: Vec<Declared>,
    ) -> Self {
        Self {
            splitter,
            format,
            names,
            named: true,
            types,
            title_lines: 0,
            start: 0,
            rows: Vec::new(),
        }
    }

    /// A column's first values.
    pub fn values(&self, field: usize) -> Vec<&[u8]> {
        self.rows.iter().map(|row| row.get(field)).collect()
    }
}

fn json(wishes: Wishes) -> Layout {
    let mut json = Json::default();
    for column in &wishes.columns.ignore {
        if let ColumnName::Name(name) = column {
            json.opaque.push(name.clone());
        }
    }
    for (name, role) in wishes.known.iter().flat_map(|encoding| encoding.columns()) {
        json.keys.insert(name.into());
        json.opaque.extend((!role.is_feature()).then(|| name.into()));
    }
    Layout::new(Splitter::Json(json), "JSON Lines", Vec::new(), Vec::new())
}

fn delimited(text: &[u8], wishes: Wishes, last: bool) -> Result<Option<Layout>, Located> {
    let is_ratings = wishes.purpose == Purpose::Ratings;
    let features =
        wishes.known.map(|it| it.columns().filter(|(_, role)| role.is_feature()).count());
    let found = match (is_ratings, features) {
        (true, _) => dialect::find(text, 3, &SEPARATORS),
        // One feature without its label has no separator, and its values may have spaces.
        (_, Some(1)) => dialect::find(text, 2, &SEPARATORS[..5]),
        _ => dialect::find(text, 2, &SEPARATORS),
    };
    let usual_width = found.as_ref().map_or(1, |(_, width)| *width);
    let is_found = found.is_some() || features == Some(1);
    let mut dialect = found.map_or(Delimited::new(b',', b'"'), |(dialect, _)| dialect);
    let (mut rows, _) = Splitter::Delimited(dialect.clone()).sample(text, 0);
    // Excel's note of the separator is as good as a comment.
    rows.retain(|row| match row.text(text) {
        [b'#', ..] => row.cells.len() == usual_width && is_found,
        line => !line.starts_with(b"sep="),
    });
    let Some(first) = rows.first() else { return Ok(None) };
    let header = find_header(&rows, usual_width, wishes).filter(|_| is_found);
    if header.is_none() && (!is_found || (is_ratings && first.filled() < 3)) {
        let fault = if is_ratings { TableFault::NotRatings } else { TableFault::NoFields };
        let fault = Located::at(first.line, fault(Excerpt::of(first.text(text))));
        return if last { Err(fault) } else { Ok(None) };
    }
    if is_ratings && header.is_none() {
        ratings::refuse_libsvm(first, text)?;
    }

    if header == Some(0) && has_row_names(&rows, usual_width, text) {
        rows[0].cells.insert(0, Vec::new());
    }
    let top = &rows[header.unwrap_or(0)];
    let alike =
        || rows[header.unwrap_or(0)..].iter().filter(|row| row.cells.len() == top.cells.len());
    dialect.width = match header {
        _ if is_ratings => (top.filled(), top.cells.len()),
        Some(_) => (top.filled(), alike().map(SampleRow::filled).max().unwrap_or(0)),
        // A title above rows without a header is refused, since it could be a damaged row.
        None => {
            let usual = rows.iter().filter(|row| row.cells.len() == usual_width);
            let filled = usual.map(SampleRow::filled).max().unwrap_or(usual_width);
            // A row to predict may lack its last values.
            let known = wishes.known.is_some_and(|it| usual_width <= it.columns().len());
            [if known { usual_width } else { filled }; 2].into()
        }
    };
    let width = if is_ratings { dialect.width.0 } else { dialect.width.1 };
    let names = match header {
        Some(_) => {
            dialect.header = top.text(text).to_vec();
            let mut names = header::names(top);
            names.truncate(width);
            // NumPy begins a header with #.
            if let Some(name) = names[0].strip_prefix('#').filter(|name| !name.is_empty()) {
                names[0] = name.into();
            }
            Some(names)
        }
        None => legend(&text[..top.start], &dialect, width, &rows, wishes),
    };
    let (format, named) = (dialect::name(dialect.separator), names.is_some());
    let names = names.unwrap_or_else(|| (1..=width).map(|it| format!("column {it}")).collect());
    Ok(Some(Layout {
        named,
        title_lines: header.unwrap_or(0),
        start: if header.is_some() { top.end } else { top.start },
        ..Layout::new(Splitter::Delimited(dialect), format, names, Vec::new())
    }))
}

/// R's `write.table` begins each row with its quoted name, and has no field for it in the header.
fn has_row_names(rows: &[SampleRow], width: usize, text: &[u8]) -> bool {
    rows[0].cells.len() + 1 == width
        && rows.iter().all(|row| row.text(text).starts_with(b"\""))
        && rows[1..].iter().all(|row| row.cells.len() == width)
        && kinds::distinct(rows.iter().map(|row| row.get(0))).len() == rows.len()
}

/// The place of a header that no row of data comes before. Whatever does is a title.
fn find_header(rows: &[SampleRow], width: usize, wishes: Wishes) -> Option<usize> {
    let mut likely = None;
    for (place, row) in rows.iter().enumerate().take(MAX_TITLE_LINES + 1) {
        let values = row.cells.iter().filter(|cell| !cell.is_empty()).count();
        let next = rows.get(place + 1).map_or(width, SampleRow::filled);
        // A header may lack the separator that ends each row, or have one that they lack.
        let fits = row.cells.len() == width || (row.filled() <= width && row.filled() == next);
        let widest = rows[place..].iter().take(MAX_TITLE_LINES).map(SampleRow::filled).max();
        let is_full = Some(2 * values) > widest.map(|widest| widest.min(width));
        match header::judge(row, &rows[place + 1..], wishes) {
            Verdict::Certain if is_full => return Some(place),
            Verdict::Likely if is_full && (fits || place == 0 && values + 1 >= width) => {
                // A first line that does not fit is a header only if no better one follows.
                likely = likely.filter(|&(_, fitted)| fitted || !fits).or(Some((place, fits)));
            }
            Verdict::Row if is_full && row.cells.len() == width => break,
            _ => {}
        }
    }
    likely.map(|(place, _)| place)
}

/// The names in a comment above the rows, as NumPy writes a header.
fn legend(
    above: &[u8],
    dialect: &Delimited,
    width: usize,
    rows: &[SampleRow],
    wishes: Wishes,
) -> Option<Vec<String>> {
    let comments = lines(above).filter_map(|line| line.trim_ascii().strip_prefix(b"# "));
    let legends = comments.flat_map(|comment| {
        SEPARATORS.into_iter().filter_map(move |separator| {
            let mut splitter = Splitter::Delimited(Delimited::new(separator, dialect.quote));
            let row = splitter.sample(comment, 0).0.pop().filter(|row| row.filled() == width)?;
            let is_alike = separator == dialect.separator && wishes.purpose != Purpose::Ratings;
            let verdict = header::judge(&row, rows, wishes);
            (verdict == Verdict::Certain || (verdict == Verdict::Likely && is_alike))
                .then(|| header::names(&row)[..width].to_vec())
        })
    });
    legends.last()
}
