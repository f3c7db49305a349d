//! What stands at the start of a row. `3:1` may be a label with a weight, or a first feature.

use super::number::{self, ends_token, finite};
use crate::data::text::lines;

/// How the rows of one input begin.
#[derive(Clone, Copy, Debug, Default)]
pub struct Start {
    /// A row may have a name in its label's place, or nothing.
    pub unlabelled: bool,
    /// The input has shown that it writes `label:weight`.
    pub weighted: bool,
}

/// A row that begins with `number:number`.
pub(super) struct Colon {
    pub label: f64,
    pub weight: f64,
    /// It cannot be a feature: its id is not a whole number, or comes again in the row.
    pub certain: bool,
    /// The other ids ascend, and as a feature it would break their order.
    out_of_order: bool,
}

impl Colon {
    pub fn of(line: &[u8]) -> Option<Self> {
        let mut tokens = tokens(line);
        let first = tokens.next()?;
        let colon = first.iter().position(|&byte| byte == b':')?;
        let (label, weight) = (finite(&first[..colon])?, finite(&first[colon + 1..])?);
        let mut ids = tokens.filter_map(number::id).map(|(id, _)| id);
        let id = number::id(first).map(|(id, _)| id);
        let certain = id.is_none_or(|id| ids.clone().any(|other| other == id));
        let out_of_order =
            ids.clone().is_sorted() && ids.next().is_some_and(|next| id > Some(next));
        Some(Self { label, weight, certain, out_of_order })
    }
}

impl Start {
    /// Looks for weights in some whole lines.
    pub fn learn(&mut self, text: &[u8]) {
        let rows = lines(text).filter(|line| tokens(line).next().is_some());
        let colons: Vec<Colon> = rows.clone().filter_map(Colon::of).collect();
        self.weighted |= colons.iter().any(|colon| colon.certain)
            || (!self.unlabelled && colons.len() == rows.count() && are_labels(&colons));
    }
}

/// Whether rows that all begin with a colon have labels: more than half would be out of order as
/// features, or they are two classes with weights other than 1.
fn are_labels(rows: &[Colon]) -> bool {
    /// So few rows may be of one class by chance.
    const FEW: usize = 10;
    let has = |label: &f64| rows.iter().any(|row| row.label == *label);
    let are = |classes: &[f64; 2]| {
        rows.iter().all(|row| classes.contains(&row.label))
            && (rows.len() < FEW || classes.iter().all(has))
    };
    2 * rows.iter().filter(|row| row.out_of_order).count() > rows.len()
        || ([[0.0, 1.0], [1.0, 2.0]].iter().any(are) && rows.iter().any(|row| row.weight != 1.0))
}

/// The words of a line, up to its end or its comment.
pub(super) fn tokens(line: &[u8]) -> impl Iterator<Item = &[u8]> + Clone {
    let end = memchr::memchr3(b'\n', b'\r', b'#', line).unwrap_or(line.len());
    line[..end].split(|&byte| ends_token(byte)).filter(|token| !token.is_empty())
}

/// Whether a line is a row of LIBSVM, perhaps a faulty one, and not of a table.
pub fn resembles(line: &[u8]) -> bool {
    let mut tokens = tokens(line);
    let Some(first) = tokens.next() else { return false };
    let has_colon = |token: &[u8]| token.contains(&b':');
    let is_pair = |token| number::id(token).is_some_and(|(_, value)| finite(value).is_some());
    let is_numeric = |mark: u8| first.split(|&byte| byte == mark).all(|it| finite(it).is_some());
    match tokens.clone().next() {
        None => is_numeric(b':'),
        Some(second) if is_numeric(b':') => has_colon(second) && !is_time(second, line),
        Some(_) => {
            (is_numeric(b',') || !first.iter().any(|byte| b",;|".contains(byte)))
                && tokens.clone().all(has_colon)
                && tokens.any(is_pair)
        }
    }
}

/// Whether a word with a colon is rather a clock's time or an address, in a row between tabs.
fn is_time(word: &[u8], line: &[u8]) -> bool {
    line.contains(&b'\t')
        && (number::id(word).is_none() || !tokens(line).skip(1).all(|it| it.contains(&b':')))
        && !word.starts_with(b"qid:")
}
