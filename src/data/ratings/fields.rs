//! Splits a line of a table into fields.

use std::ops::Range;

use csv_core::{ReadFieldResult, Reader, ReaderBuilder};

use crate::data::DataFault;

/// In the order in which they are tried.
pub(super) const SEPARATORS: [&[u8]; 6] = [b"::", b"\t", b";", b",", b"|", b" "];
/// Far more than a table of ratings has. Any further fields are not looked at.
const MAX_FIELDS: usize = 1000;

/// The fields of the latest line, unquoted and trimmed.
pub(super) struct Fields {
    separator: &'static [u8],
    unquoter: Reader,
    text: Vec<u8>,
    ranges: Vec<Range<usize>>,
}

impl Fields {
    pub fn new(separator: &'static [u8]) -> Self {
        let unquoter = ReaderBuilder::new().delimiter(separator[0]).build();
        Self { separator, unquoter, text: Vec::new(), ranges: Vec::new() }
    }

    pub fn split(&mut self, line: &[u8]) -> Result<(), DataFault> {
        self.ranges.clear();
        self.text.clear();
        self.text.try_reserve(line.len() + 1)?;
        match self.separator {
            b"::" => self.split_at_double_colons(line),
            _ => self.split_as_csv(line),
        }
        Ok(())
    }

    fn split_at_double_colons(&mut self, line: &[u8]) {
        self.text.extend_from_slice(line);
        let mut start = 0;
        for (end, pair) in line.windows(2).enumerate() {
            if pair == b"::" && end >= start && self.ranges.len() < MAX_FIELDS {
                self.ranges.push(start..end);
                start = end + 2;
            }
        }
        self.ranges.push(start..line.len());
    }

    fn split_as_csv(&mut self, mut line: &[u8]) {
        self.text.resize(line.len() + 1, 0);
        self.unquoter.reset();
        let (mut start, mut end) = (0, 0);
        while self.ranges.len() < MAX_FIELDS {
            let (result, read, written) = self.unquoter.read_field(line, &mut self.text[end..]);
            line = &line[read..];
            end += written;
            match result {
                ReadFieldResult::InputEmpty => {}
                // Spaces come in runs where they align the columns.
                ReadFieldResult::Field { .. } if start == end && self.separator == b" " => {}
                ReadFieldResult::Field { .. } => {
                    self.ranges.push(std::mem::replace(&mut start, end)..end)
                }
                ReadFieldResult::OutputFull | ReadFieldResult::End => break,
            }
        }
    }

    pub fn len(&self) -> usize {
        self.ranges.len()
    }

    /// The number of fields up to the last that is not empty.
    pub fn filled(&self) -> usize {
        (0..self.len()).rfind(|&index| !self.get(index).is_empty()).map_or(0, |last| last + 1)
    }

    /// A field beyond the last is empty.
    pub fn get(&self, index: usize) -> &[u8] {
        self.ranges.get(index).map_or(&[], |range| self.text[range.clone()].trim_ascii())
    }

    pub fn iter(&self) -> impl Iterator<Item = &[u8]> {
        (0..self.len()).map(|index| self.get(index))
    }
}
