//! CSV, TSV and their kin.

use std::ops::Range;

use memchr::{memchr_iter, memchr3, memmem};

use super::TableFault;
use super::record::{Quoting, Record, Split};
use crate::data::Excerpt;
use crate::data::limits::{MAX_COLUMNS, MAX_QUOTED_BYTES};
use crate::data::text::{BYTE_ORDER_MARK, first_line, lines};

/// Stands for MovieLens's `::`, which knows no quotes.
pub const DOUBLE_COLON: u8 = b':';

#[derive(Clone, Debug)]
pub struct Delimited {
    pub separator: u8,
    pub quote: u8,
    /// The header's line, which files that were joined end to end repeat.
    pub header: Vec<u8>,
    /// The fewest fields of a row, and the most that may be filled.
    pub width: (usize, usize),
}

impl Delimited {
    /// For rows of any width.
    pub fn new(separator: u8, quote: u8) -> Self {
        Self { separator, quote, header: Vec::new(), width: (0, usize::MAX) }
    }

    #[inline(always)]
    pub fn split(&self, text: &[u8], record: &mut Record) -> Result<Split, TableFault> {
        let start = if text.starts_with(BYTE_ORDER_MARK) { BYTE_ORDER_MARK.len() } else { 0 };
        let stop = memchr3(b'\n', b'\r', self.quote, text).unwrap_or(text.len());
        let (end, bytes) = match text[stop..] {
            [b'\n', ..] => (stop, stop + 1),
            [b'\r', b'\n', ..] => (stop, stop + 2),
            _ => (first_line(text).0.len(), first_line(text).1),
        };
        record.begin(bytes);
        let line = &text[start..end];
        let is_blank =
            line.iter().all(|byte| matches!(byte, b',' | b';' | b'|' | b' ' | b'\t' | b'"'));
        let content = line.trim_ascii_start();
        if is_blank
            || matches!(content, [b'#'] | [b'#', b' ', ..] | [b'`', b'`', b'`', ..])
            || line == self.header
        {
            return Ok(Split::Nothing);
        }
        match self.split_row(text, start..end, stop < end, record) {
            // A row may begin with #, but only one that fits the table.
            Err(_) if content.starts_with(b"#") => {
                record.begin(bytes);
                Ok(Split::Nothing)
            }
            result => result,
        }
    }

    #[inline(always)]
    fn split_row(
        &self,
        text: &[u8],
        line: Range<usize>,
        has_quote: bool,
        record: &mut Record,
    ) -> Result<Split, TableFault> {
        let row = &text[line.clone()];
        if row.len() > MAX_COLUMNS && memchr_iter(self.separator, row).nth(MAX_COLUMNS).is_some() {
            return Err(TableFault::TooManyColumns);
        }
        if self.separator == DOUBLE_COLON {
            let mut start = line.start as u32;
            for end in memmem::find_iter(row, b"::").map(|at| (line.start + at) as u32) {
                record.ranges.push([std::mem::replace(&mut start, end + 2), end]);
            }
            record.ranges.push([start, line.end as u32]);
        } else if !has_quote {
            record.cut(text, line, self.separator);
        } else if !self.cut_quoted(text, line.clone(), record)
            && self.unquote(text, line, record)? == Split::Unfinished
        {
            return Ok(Split::Unfinished);
        }
        // Spaces come in runs where they align the columns.
        if self.separator == b' ' {
            record.ranges.retain(|[start, end]| start < end);
        }
        let (cells, (expected, most)) = (record.cells(text), self.width);
        if cells.len() < expected || (cells.len() > most && cells.filled() > most) {
            return Err(TableFault::Fields {
                text: Excerpt::of(row),
                found: cells.len(),
                expected,
            });
        }
        Ok(Split::Row)
    }

    /// Cuts a row in place, if its quotes only wrap whole cells that would not need them.
    #[inline(never)]
    fn cut_quoted(&self, text: &[u8], line: Range<usize>, record: &mut Record) -> bool {
        let mut quotes = memchr_iter(self.quote, &text[line.clone()]).count();
        record.cut(text, line, self.separator);
        for [start, end] in &mut record.ranges {
            if let &[first, .., last] = &text[*start as usize..*end as usize]
                && [first, last] == [self.quote; 2]
            {
                (*start, *end, quotes) = (*start + 1, *end - 1, quotes - 2);
            }
        }
        // Between spaces, an empty cell would be lost with its quotes.
        let is_cut = quotes == 0 && self.separator != b' ';
        if !is_cut {
            record.ranges.clear();
        }
        is_cut
    }

    /// Copies the cells of a row that has quotes, and so may go on over several lines.
    #[inline(never)]
    fn unquote(
        &self,
        text: &[u8],
        line: Range<usize>,
        record: &mut Record,
    ) -> Result<Split, TableFault> {
        let unclosed = || TableFault::Quote(Excerpt::of(&text[line.clone()]));
        let limit = text.len().min(line.end + MAX_QUOTED_BYTES);
        let quoting = Quoting { quotes: &[self.quote], escapes: false };
        let mut rest = &text[line.start..limit];
        loop {
            let start = record.copy.len();
            let stops = [self.separator, b'\n', b'\r'];
            let Some((after, trailed)) = quoting.value(rest, &stops, &mut record.copy) else {
                return if limit < text.len() { Err(unclosed()) } else { Ok(Split::Unfinished) };
            };
            // A stray quote that a later row's opening quote closes must not swallow rows.
            let goes_on = limit - after.len() > line.end;
            if goes_on && (trailed || (after.is_empty() && limit < text.len())) {
                return Err(unclosed());
            }
            let range = record.end_copied(start);
            // Only a quoted cell is empty between spaces, and it must outlast their removal.
            let keeps_place =
                self.separator == b' ' && start == range[1] as usize && after.len() < rest.len();
            record.ranges.push([range[0], range[1] + u32::from(keeps_place)]);
            match after {
                [byte, next @ ..] if *byte == self.separator => rest = next,
                _ if goes_on => {
                    let end = limit - after.len();
                    record.bytes = end + first_line(&text[end..]).1;
                    record.lines = lines(&text[..record.bytes]).count() as u64;
                    return Ok(Split::Row);
                }
                _ => return Ok(Split::Row),
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::super::record::trial::{cells, lines};
    use super::*;

    #[test]
    fn a_quoted_row_that_is_cut_in_place_has_the_cells_of_a_copied_one() {
        let (format, mut quoted) = (Delimited::new(b',', b'"'), 0);
        for text in lines(b"\",a ") {
            let (mut cut, mut copied) = (Record::default(), Record::default());
            if format.cut_quoted(&text, 0..text.len(), &mut cut) {
                let split = format.unquote(&text, 0..text.len(), &mut copied);
                assert!(matches!(split, Ok(Split::Row)));
                assert_eq!(cells(&cut, &text), cells(&copied, &text), "{}", text.escape_ascii());
                quoted += usize::from(text.contains(&b'"'));
            }
        }
        assert!(quoted > 100);
    }
}
