//! One row, cut into cells.

use std::ops::Range;

use super::plain::READ_AHEAD;

/// What the start of some text turned out to be.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Split {
    Row,
    /// A blank line, a comment or a repeated header.
    Nothing,
    /// A quote is still open where the text ends.
    Unfinished,
}

/// Where a row's cells lie: in its own text or, if they had to be unquoted, in a copy.
#[derive(Clone, Debug, Default)]
pub struct Record {
    pub ranges: Vec<[u32; 2]>,
    pub copy: Vec<u8>,
    /// A weight that the format itself gives.
    pub weight: f64,
    /// How much text it takes. After a fault, that is one line.
    pub bytes: usize,
    pub lines: u64,
}

impl Record {
    #[inline(always)]
    pub fn begin(&mut self, line_bytes: usize) {
        self.ranges.clear();
        self.copy.clear();
        (self.weight, self.bytes, self.lines) = (1.0, line_bytes, 1);
    }

    /// Ends a cell that was appended to the copy from `start` on, and returns its range.
    pub fn end_copied(&mut self, start: usize) -> [u32; 2] {
        self.copy.push(b'\n');
        [start as u32, self.copy.len() as u32 - 1]
    }

    pub fn copied(&mut self, cell: &[u8]) -> [u32; 2] {
        self.copy.extend_from_slice(cell);
        self.end_copied(self.copy.len() - cell.len())
    }

    /// Lets the last cells of the copy be read as fast as the others.
    pub fn pad(&mut self) {
        self.copy.extend_from_slice(&[b'\n'; READ_AHEAD]);
    }

    /// `text` starts with the row.
    #[inline(always)]
    pub fn cells<'a>(&'a self, text: &'a [u8]) -> Cells<'a> {
        let text = if self.copy.is_empty() { text } else { &self.copy };
        Cells { text, ranges: &self.ranges, weight: self.weight }
    }

    /// Cuts `text[line]` at each separator, 64 bytes at a time.
    #[inline(always)]
    pub fn cut(&mut self, text: &[u8], line: Range<usize>, separator: u8) {
        let mut start = line.start as u32;
        for base in line.clone().step_by(64) {
            let mut found = match text[base..].first_chunk() {
                Some(chunk) => places_of(separator, chunk),
                None => {
                    let mut padded = [0; 64];
                    padded[..text.len() - base].copy_from_slice(&text[base..]);
                    places_of(separator, &padded)
                }
            };
            found &= !u64::MAX.unbounded_shl((line.end - base) as u32);
            self.ranges.extend((0..found.count_ones()).map(|_| {
                let end = base as u32 + found.trailing_zeros();
                found &= found - 1;
                [std::mem::replace(&mut start, end + 1), end]
            }));
        }
        self.ranges.push([start, line.end as u32]);
    }
}

/// One bit for each byte that is `wanted`. The comparisons compile to vector instructions.
#[inline(always)]
fn places_of(wanted: u8, chunk: &[u8; 64]) -> u64 {
    let mut flags = [0; 64];
    for (flag, &byte) in flags.iter_mut().zip(chunk) {
        *flag = u8::from(byte == wanted);
    }
    // The product gathers the lowest bits of eight bytes in its top byte.
    let gather = |bytes: &[u8; 8]| u64::from_le_bytes(*bytes).wrapping_mul(0x0102_0408_1020_4080);
    flags.as_chunks().0.iter().fold(0, |bits, bytes| bits >> 8 | gather(bytes) & 0xff << 56)
}

#[derive(Clone, Copy)]
pub struct Cells<'a> {
    text: &'a [u8],
    ranges: &'a [[u32; 2]],
    pub weight: f64,
}

impl<'a> Cells<'a> {
    pub fn len(self) -> usize {
        self.ranges.len()
    }

    /// The number of cells up to the last that is not empty.
    pub fn filled(self) -> usize {
        (0..self.len()).rfind(|&field| !self.get(field).is_empty()).map_or(0, |last| last + 1)
    }

    /// A cell, trimmed. One beyond the last is empty.
    #[inline(always)]
    pub fn get(self, field: usize) -> &'a [u8] {
        let (text, length) = self.onwards(field);
        text[..length].trim_ascii()
    }

    /// The text from a cell's start on, and the cell's length.
    #[inline(always)]
    pub fn onwards(self, field: usize) -> (&'a [u8], usize) {
        let [start, end] = self.ranges.get(field).copied().unwrap_or_default();
        (&self.text[start as usize..], (end - start) as usize)
    }
}

/// How values may be quoted.
#[derive(Clone, Copy)]
pub struct Quoting<'a> {
    pub quotes: &'a [u8],
    /// A backslash takes the next byte as it is.
    pub escapes: bool,
}

impl Quoting<'_> {
    /// Appends the value that `text` starts with to `out`, up to a byte in `stops` outside quotes.
    /// Returns the text from that byte on, and whether something trailed a closing quote; or
    /// nothing if a quote is not closed.
    pub fn value<'t>(
        self,
        mut text: &'t [u8],
        stops: &[u8],
        out: &mut Vec<u8>,
    ) -> Option<(&'t [u8], bool)> {
        while let [blank @ (b' ' | b'\t'), rest @ ..] = text
            && !stops.contains(blank)
        {
            text = rest;
        }
        let quote = text.first().copied().filter(|byte| self.quotes.contains(byte));
        if let Some(quote) = quote {
            text = &text[1..];
            loop {
                let escape = if self.escapes { b'\\' } else { quote };
                let (plain, rest) = text.split_at(memchr::memchr2(quote, escape, text)?);
                out.extend_from_slice(plain);
                if rest[0] == quote && rest.get(1) != Some(&quote) {
                    text = &rest[1..];
                    break;
                }
                out.push(*rest.get(1)?);
                text = &rest[2..];
            }
        }
        let end = text.iter().position(|byte| stops.contains(byte)).unwrap_or(text.len());
        out.extend_from_slice(&text[..end]);
        Some((&text[end..], quote.is_some() && !text[..end].trim_ascii().is_empty()))
    }
}

/// For tests that set a quick way to cut rows against the general one.
#[cfg(test)]
pub mod trial {
    use super::Record;

    /// Every line of up to six of these bytes.
    pub fn lines(bytes: &[u8]) -> impl Iterator<Item = Vec<u8>> {
        let base = bytes.len();
        (1..=6).flat_map(move |length| {
            let digits =
                move |number| (0..length).map(move |place| number / base.pow(place) % base);
            (0..base.pow(length))
                .map(move |number: usize| digits(number).map(|it| bytes[it]).collect())
        })
    }

    pub fn cells(record: &Record, text: &[u8]) -> Vec<Vec<u8>> {
        let cells = record.cells(text);
        (0..cells.len()).map(|field| cells.get(field).to_vec()).collect()
    }
}
