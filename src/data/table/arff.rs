//! Weka's ARFF: declared attributes, then dense or sparse rows.

use memchr::{memchr, memchr3};

use super::TableFault;
use super::record::{Quoting, Record, Split};
use crate::data::error::Located;
use crate::data::libsvm::finite;
use crate::data::limits::MAX_COLUMNS;
use crate::data::text::{first_line, lines};
use crate::data::{Excerpt, MAX_WEIGHT};

const QUOTING: Quoting = Quoting { quotes: b"'\"", escapes: true };

/// An attribute's type.
#[derive(Clone, Debug, PartialEq)]
pub enum Declared {
    Numeric,
    Nominal(Vec<Vec<u8>>),
    /// A string or a date.
    Text,
}

#[derive(Clone, Debug)]
pub struct Arff {
    /// What a sparse row means by leaving an attribute out.
    defaults: Record,
}

#[derive(Default)]
pub struct Header {
    pub names: Vec<String>,
    pub types: Vec<Declared>,
    /// Its length, with the line of `@data`.
    pub bytes: usize,
}

impl Header {
    /// Gives none if `text` ends before `@data`.
    pub fn read(text: &[u8]) -> Result<Option<Self>, Located> {
        let mut header = Self::default();
        for (number, line) in (1..).zip(lines(text)) {
            header.bytes += first_line(&text[header.bytes..]).1;
            let line = line.trim_ascii();
            let fault = |cause| Located::at(number, invalid(line, cause));
            let (keyword, rest) = word(line).unwrap_or_default();
            match &keyword.to_ascii_lowercase()[..] {
                _ if is_filler(line) => {}
                b"@relation" => {}
                b"@data" => return Ok(Some(header)),
                b"@attribute" if header.names.len() == MAX_COLUMNS => {
                    return Err(Located::at(number, TableFault::TooManyColumns));
                }
                b"@attribute" => {
                    let (name, rest) = word(rest).ok_or_else(|| fault("close its quote"))?;
                    header.names.push(String::from_utf8_lossy(&name).into());
                    header.types.push(declared(rest).ok_or_else(|| {
                        fault("give it a name and the type numeric, string, date or {a,b,…}")
                    })?);
                }
                _ => return Err(fault("put @data above the rows, and start comments with %")),
            }
        }
        Ok(None)
    }
}

fn invalid(line: &[u8], cause: &'static str) -> TableFault {
    TableFault::Arff { text: Excerpt::of(line), cause }
}

fn is_filler(line: &[u8]) -> bool {
    matches!(line, [] | [b'%', ..] | [b'`', b'`', b'`', ..])
}

fn word(text: &[u8]) -> Option<(Vec<u8>, &[u8])> {
    let mut word = Vec::new();
    let (rest, _) = QUOTING.value(text.trim_ascii_start(), b" \t{", &mut word)?;
    Some((word, rest.trim_ascii_start()))
}

fn declared(text: &[u8]) -> Option<Declared> {
    let Some(mut rest) = text.strip_prefix(b"{") else {
        return match &word(text)?.0.to_ascii_lowercase()[..] {
            b"numeric" | b"real" | b"integer" => Some(Declared::Numeric),
            b"string" | b"date" => Some(Declared::Text),
            _ => None,
        };
    };
    let mut values = Vec::new();
    loop {
        let mut value = Vec::new();
        let (stop, after) = QUOTING.value(rest, b",}", &mut value)?.0.split_first()?;
        values.push(value.trim_ascii().to_vec());
        if *stop == b'}' {
            return Some(Declared::Nominal(values));
        }
        rest = after;
    }
}

impl Arff {
    pub fn new(types: &[Declared]) -> Self {
        let mut defaults = Record::default();
        let zero = defaults.copied(b"0");
        let default = |declared: &Declared| match declared {
            Declared::Numeric => zero,
            Declared::Nominal(values) => defaults.copied(&values[0]),
            Declared::Text => [0, 0],
        };
        Self { defaults: Record { ranges: types.iter().map(default).collect(), ..defaults } }
    }

    pub fn split(&self, text: &[u8], record: &mut Record) -> Result<Split, TableFault> {
        record.begin(first_line(text).1);
        let line = lines(text).next().unwrap_or_default().trim_ascii();
        if is_filler(line) {
            return Ok(Split::Nothing);
        }
        let rest = match line.strip_prefix(b"{") {
            Some(pairs) => self.sparse(pairs, record),
            None if cut_plain(text, line, record) => Ok(&[][..]),
            None => self.dense(line, record),
        };
        let rest = rest.map_err(|cause| invalid(line, cause))?;
        let (found, expected) = (record.ranges.len(), self.defaults.ranges.len());
        if found < expected || record.cells(text).filled() > expected {
            return Err(TableFault::Fields { text: Excerpt::of(line), found, expected });
        }
        let rest = rest.split(|&byte| byte == b'%').next().unwrap_or_default();
        let rest = rest.trim_ascii().strip_prefix(b",").unwrap_or(rest).trim_ascii();
        if !rest.is_empty() {
            let inner = rest.strip_prefix(b"{").and_then(|rest| rest.strip_suffix(b"}"));
            let weight = inner.and_then(|inner| finite(inner.trim_ascii()));
            record.weight = weight
                .filter(|weight| (0.0..=MAX_WEIGHT).contains(weight))
                .ok_or_else(|| TableFault::Weight(Excerpt::of(rest)))?;
        }
        Ok(Split::Row)
    }

    /// Returns what follows the values.
    fn dense<'t>(&self, mut text: &'t [u8], record: &mut Record) -> Result<&'t [u8], &'static str> {
        let stops: &[u8] = if memchr(b',', text).is_some() { b",%" } else { b" \t%" };
        loop {
            let (range, rest) = value(text, stops, record)?;
            record.ranges.push(range);
            match rest {
                [] | [b'%', ..] => return Ok(rest),
                [_, next @ ..] => text = next.trim_ascii_start(),
            }
            if record.ranges.len() >= self.defaults.ranges.len()
                && matches!(text, [b'{' | b'%', ..])
            {
                return Ok(text);
            } else if record.ranges.len() > MAX_COLUMNS {
                return Ok(&[]);
            }
        }
    }

    fn sparse<'t>(
        &self,
        mut text: &'t [u8],
        record: &mut Record,
    ) -> Result<&'t [u8], &'static str> {
        const FORM: &str = "write a sparse row as {index value, …}, with rising indices from 0";
        record.copy.extend_from_slice(&self.defaults.copy);
        loop {
            text = text.trim_ascii_start();
            let ended = text.strip_prefix(b"}");
            let digits = text.iter().take_while(|byte| byte.is_ascii_digit()).count();
            let index = match ended {
                Some(_) => self.defaults.ranges.len(),
                None => finite(&text[..digits]).ok_or(FORM)? as usize,
            };
            record.ranges.extend(self.defaults.ranges.get(record.ranges.len()..index).ok_or(FORM)?);
            if let Some(rest) = ended {
                record.pad();
                return Ok(rest);
            }
            let after = text[digits..].strip_prefix(b" ").or(text[digits..].strip_prefix(b"\t"));
            let (range, rest) = value(after.ok_or(FORM)?, b",}", record)?;
            record.ranges.push(range);
            text = rest.strip_prefix(b",").unwrap_or(rest);
        }
    }
}

/// Cuts a `line` of `text` in place, if it has commas, and no quote, comment or weight.
fn cut_plain(text: &[u8], line: &[u8], record: &mut Record) -> bool {
    let is_plain = line.len() <= MAX_COLUMNS
        && memchr(b',', line).is_some()
        && memchr3(b'\'', b'"', b'%', line).or(memchr(b'{', line)).is_none();
    if is_plain {
        let start = line.as_ptr().addr() - text.as_ptr().addr();
        record.cut(text, start..start + line.len(), b',');
        if memchr(b'?', line).is_some() {
            for [start, end] in &mut record.ranges {
                if text[*start as usize..*end as usize].trim_ascii() == b"?" {
                    *end = *start;
                }
            }
        }
    }
    is_plain
}

/// A missing value becomes an empty cell.
fn value<'t>(
    text: &'t [u8],
    stops: &[u8],
    record: &mut Record,
) -> Result<([u32; 2], &'t [u8]), &'static str> {
    let start = record.copy.len();
    let (rest, _) = QUOTING.value(text, stops, &mut record.copy).ok_or("close its quote")?;
    if text[..text.len() - rest.len()].trim_ascii() == b"?" {
        record.copy.truncate(start);
    }
    Ok((record.end_copied(start), rest))
}

#[cfg(test)]
mod tests {
    use super::super::record::trial::{cells, lines};
    use super::*;

    #[test]
    fn a_row_that_is_cut_in_place_has_the_cells_of_a_copied_one() {
        let (format, mut plain) = (Arff::new(&[Declared::Numeric, Declared::Text]), 0);
        for text in lines(b",1? '%") {
            let (line, mut cut, mut copied) =
                (text.trim_ascii(), Record::default(), Record::default());
            if cut_plain(&text, line, &mut cut) {
                assert_eq!(format.dense(line, &mut copied), Ok(&[][..]));
                assert_eq!(cells(&cut, &text), cells(&copied, &text), "{}", text.escape_ascii());
                plain += 1;
            }
        }
        assert!(plain > 100);
    }
}
