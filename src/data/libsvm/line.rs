//! The parser of one line, for whole files and live streams alike.

use super::number::{self, ends_token, finite};
use crate::data::text::{BYTE_ORDER_MARK, first_line};
use crate::data::{Excerpt, Problem};

/// Makes room for all the entries that `text` can hold, so that parsing never allocates.
pub(super) fn reserve(entries: &mut Vec<(u64, f64)>, text: &[u8]) -> Result<(), Problem> {
    Ok(entries.try_reserve(text.len() / "1:1 ".len())?)
}

/// Parses the first line of `text`, which must have its line end, and appends the nonzero entries
/// in the order of their ids. Returns the label, unless the line is blank or a comment, and the
/// text after the line.
#[inline(always)]
pub(super) fn parse<'a>(
    text: &'a [u8],
    entries: &mut Vec<(u64, f64)>,
) -> Result<(Option<f64>, &'a [u8]), Problem> {
    let line = skip_indent(text);
    if let Some(next) = after_line_end(line) {
        return Ok((None, next));
    }
    let (label, mut rest) = number::value(line).ok_or_else(|| explain_label(line))?;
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
        } else if rest.starts_with(b"qid:") {
            rest = &rest[token(rest).len()..];
        } else {
            return Err(explain_pair(line, token(rest)));
        }
    };
    if !tidy {
        tidy_up(entries, first).map_err(Problem::RepeatedId)?;
    }
    // Adding zero makes −0 and 0 the same label.
    Ok((Some(label + 0.0), next))
}

/// Whether `text` is only blank lines and comments.
pub(super) fn has_no_rows(mut text: &[u8]) -> bool {
    while let Some(next) = after_line_end(skip_indent(text)) {
        text = next;
    }
    text.is_empty()
}

/// Sorts the row that starts at `first`, and drops its zeros. An id that repeats is the error.
pub(crate) fn tidy_up(entries: &mut Vec<(u64, f64)>, first: usize) -> Result<(), u64> {
    let row = &mut entries[first..];
    row.sort_unstable_by_key(|&(id, _)| id);
    if let Some(pair) = row.windows(2).find(|pair| pair[0].0 == pair[1].0) {
        return Err(pair[0].0);
    }
    entries.extract_if(first.., |(_, value)| *value == 0.0).for_each(drop);
    Ok(())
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
fn explain_label(line: &[u8]) -> Problem {
    let label = token(line);
    let excerpt = Excerpt::of(label);
    let is_list = || label.split(|&byte| byte == b',').all(|part| finite(part).is_some());
    match as_table(line) {
        _ if finite(label).is_some() => Problem::TooLarge(excerpt),
        Some(table) => table,
        None if label.contains(&b':') => Problem::NoLabel(excerpt),
        None if is_list() => Problem::Multilabel(excerpt),
        None => Problem::Label(excerpt),
    }
}

#[cold]
fn explain_pair(line: &[u8], pair: &[u8]) -> Problem {
    let excerpt = Excerpt::of(pair);
    match number::id(pair) {
        Some((_, [])) => Problem::Pair(excerpt),
        Some((_, value)) if finite(value).is_some() => Problem::TooLarge(excerpt),
        Some(_) => Problem::Value(excerpt),
        None if pair.contains(&b':') => Problem::Id(excerpt),
        None => as_table(line).unwrap_or(Problem::Pair(excerpt)),
    }
}

/// Recognises a row of a table: fields between separators, and no `id:value` after a blank.
fn as_table(text: &[u8]) -> Option<Problem> {
    let line = first_line(text).0.trim_ascii();
    let words = || line.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty());
    let is_pair = |word| number::id(word).is_some_and(|(_, value)| finite(value).is_some());
    let separated = line.iter().any(|byte| b",;\t".contains(byte))
        || line.windows(2).any(|two| two == b"::")
        || (words().count() > 2 && words().all(|word| finite(word).is_some()));
    (separated && !words().any(is_pair)).then(|| Problem::Table(Excerpt::of(line)))
}
