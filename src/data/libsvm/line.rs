//! The parser of one line, for whole files and live streams alike.

use super::number::{self, ends_token, finite};
use super::start::{Colon, Start, tokens};
use crate::data::text::{BYTE_ORDER_MARK, first_line};
use crate::data::{DataFault, Excerpt, MAX_MAGNITUDE, MAX_WEIGHT, tidy_up};

/// All of a row but its entries.
#[derive(Clone, Copy)]
pub struct Head {
    /// NaN if a row that needs no label has none.
    pub label: f64,
    pub weight: f64,
}

/// Makes room for all the entries that `text` can hold, so that parsing never allocates.
pub(super) fn reserve(entries: &mut Vec<(u64, f64)>, text: &[u8]) -> Result<(), DataFault> {
    Ok(entries.try_reserve(text.len() / "1:1 ".len())?)
}

/// Parses the first line of `text`, which must have its line end, and appends the nonzero entries
/// in the order of their ids. Returns the rest of the row, unless the line is blank or a comment, and the
/// text after the line.
#[inline(always)]
pub(super) fn parse<'a>(
    text: &'a [u8],
    start: Start,
    entries: &mut Vec<(u64, f64)>,
) -> Result<(Option<Head>, &'a [u8]), DataFault> {
    let line = skip_indent(text);
    if let Some(next) = after_line_end(line) {
        return Ok((None, next));
    }
    let (label, mut weight, mut rest) = match number::value(line) {
        Some((label, rest)) => (label, 1.0, rest),
        None => unusual_start(text, start)?,
    };
    let first = entries.len();
    let (mut tidy, mut least_next) = (true, 0);
    let next = loop {
        if let [b' ', after @ ..] = rest {
            rest = after;
        }
        if let Some((id, after)) = number::id(rest)
            && let Some((value, after)) = number::value(after)
        {
            tidy &= (id >= least_next) & (value != 0.0) & (id < u64::MAX);
            least_next = id.wrapping_add(1);
            entries.push((id, value));
            rest = after;
        } else if let Some(next) = after_line_end(rest) {
            break next;
        } else if let [b' ' | b'\t', after @ ..] = rest {
            rest = after;
        } else if rest.starts_with(b"qid:") || rest.starts_with(b"sid:") {
            rest = &rest[token(rest).len()..];
        } else if let Some(cost) = token(rest).strip_prefix(b"cost:") {
            weight = checked_weight(weight * finite(cost).unwrap_or(f64::NAN), token(rest))?;
            rest = &rest[token(rest).len()..];
        } else {
            return Err(explain_pair(line, token(rest)));
        }
    };
    if !tidy {
        tidy_up(entries, first).map_err(DataFault::RepeatedId)?;
    }
    // Adding zero makes −0 and 0 the same label.
    Ok((Some(Head { label: label + 0.0, weight }), next))
}

/// The label, the weight and the rest of a row that does not begin with a plain number.
#[inline(never)]
fn unusual_start(text: &[u8], start: Start) -> Result<(f64, f64, &[u8]), DataFault> {
    let line = skip_indent(text);
    let (first, rest) = line.split_at(token(line).len());
    // Writers of multilabel data begin a row that has no label with a blank.
    let is_weighted = |colon: &Colon| colon.certain || (start.weighted && text[0] != b' ');
    match Colon::of(line) {
        Some(colon) if is_weighted(&colon) && colon.label.abs() > MAX_MAGNITUDE => {
            Err(DataFault::TooLarge(Excerpt::of(first)))
        }
        // Two features with one id are a fault, unless the input has weights.
        Some(colon) if is_weighted(&colon) && (start.weighted || number::id(first).is_none()) => {
            Ok((colon.label, checked_weight(colon.weight, first)?, rest))
        }
        _ if !start.unlabelled || as_table(line).is_some() => Err(explain_label(line)),
        _ if number::id(first).is_some() => Ok((f64::NAN, 1.0, line)),
        _ => Ok((f64::NAN, 1.0, rest)),
    }
}

/// What stands in the label's place in the first line of `text`, unless the features begin there.
pub(super) fn name(text: &[u8], head: Head) -> Option<&[u8]> {
    Some(token(skip_indent(text))).filter(|name| !head.label.is_nan() || number::id(name).is_none())
}

fn checked_weight(weight: f64, token: &[u8]) -> Result<f64, DataFault> {
    let valid = (0.0..=MAX_WEIGHT).contains(&weight);
    valid.then_some(weight).ok_or_else(|| DataFault::Weight(Excerpt::of(token)))
}

/// Whether `text` is only blank lines and comments.
#[inline(always)]
pub fn has_no_rows(mut text: &[u8]) -> bool {
    while let Some(next) = after_line_end(skip_indent(text)) {
        text = next;
    }
    text.is_empty()
}

/// The next line, if nothing but a comment is left of this one.
#[inline(always)]
fn after_line_end(text: &[u8]) -> Option<&[u8]> {
    match text {
        [b'\n', next @ ..] | [b'\r', b'\n', next @ ..] | [b'\r', next @ ..] => Some(next),
        [b'#', ..] => Some(&text[first_line(text).1..]),
        _ => None,
    }
}

#[inline(always)]
fn skip_indent(line: &[u8]) -> &[u8] {
    let mut text = line.strip_prefix(BYTE_ORDER_MARK).unwrap_or(line);
    while let [b' ' | b'\t', rest @ ..] = text {
        text = rest;
    }
    text
}

fn token(text: &[u8]) -> &[u8] {
    text.split(|&byte| ends_token(byte)).next().unwrap_or_default()
}

#[cold]
fn explain_label(line: &[u8]) -> DataFault {
    let label = token(line);
    let excerpt = Excerpt::of(label);
    let is_list = || label.split(|&byte| byte == b',').all(|part| finite(part).is_some());
    let is_word = || {
        let has_pairs = tokens(line).skip(1).any(|token| number::id(token).is_some());
        has_pairs && fast_float2::parse::<f64, _>(label).is_err() && label[0].is_ascii_alphabetic()
    };
    match as_table(line) {
        _ if finite(label).is_some() => DataFault::TooLarge(excerpt),
        Some(table) => table,
        None if label.contains(&b':') => DataFault::NoLabel(excerpt),
        None if is_list() => DataFault::Multilabel(excerpt),
        None if is_word() => DataFault::TextLabel(excerpt),
        None => DataFault::Label(excerpt),
    }
}

#[cold]
fn explain_pair(line: &[u8], pair: &[u8]) -> DataFault {
    let excerpt = Excerpt::of(pair);
    match number::id(pair) {
        Some((_, [])) => DataFault::Pair(excerpt),
        Some((_, value)) if finite(value).is_some() => DataFault::TooLarge(excerpt),
        Some(_) => DataFault::Value(excerpt),
        None if pair.contains(&b':') => DataFault::Id(excerpt),
        None if is_counts(line) => DataFault::Counts(Excerpt::of(first_line(line).0)),
        None => as_table(line).unwrap_or(DataFault::Pair(excerpt)),
    }
}

/// Two or three whole numbers between spaces, as some collections put above their rows.
fn is_counts(text: &[u8]) -> bool {
    let line = first_line(text).0;
    (2..=3).contains(&tokens(line).count())
        && line.iter().all(|&byte| byte.is_ascii_digit() || byte == b' ')
}

/// Recognises a row of a table: fields between separators, and no `id:value` after a blank.
fn as_table(text: &[u8]) -> Option<DataFault> {
    let line = first_line(text).0.trim_ascii();
    let words = || line.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty());
    let is_pair = |word| number::id(word).is_some_and(|(_, value)| finite(value).is_some());
    let separated = line.iter().any(|byte| b",;\t".contains(byte))
        || line.windows(2).any(|two| two == b"::")
        || (words().count() > 2 && words().all(|word| finite(word).is_some()));
    (separated && !words().any(is_pair)).then(|| DataFault::TableRow(Excerpt::of(line)))
}
