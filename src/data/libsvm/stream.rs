//! Reads rows one at a time.

use super::line;
use super::start::Start;
use crate::data::parsed_row::RowBuffer;
use crate::data::text::{Cursor, first_line};
use crate::data::{DataFault, Label};

/// So many lines show whether the rows have weights.
const SAMPLE_LINES: u64 = 100;

/// Puts the next row into `row`, or returns false at the end.
#[inline(always)]
pub fn next_row(
    cursor: &mut Cursor,
    start: &mut Start,
    row: &mut RowBuffer,
) -> Result<bool, DataFault> {
    loop {
        row.entries.clear();
        if cursor.rest().is_empty() {
            if !cursor.refill()? {
                return Ok(false);
            }
            if cursor.lines < SAMPLE_LINES {
                start.learn(cursor.rest());
            }
            line::reserve(&mut row.entries, cursor.rest())?;
        }
        let text = cursor.rest();
        let (bytes, head) = match line::parse(text, *start, &mut row.entries) {
            Ok((head, rest)) => (text.len() - rest.len(), Ok(head)),
            Err(fault) => (first_line(text).1, Err(fault)),
        };
        cursor.take(bytes, 1);
        let Some(head) = head? else { continue };
        row.set_label((!head.label.is_nan()).then_some(Label::Number(head.label)));
        row.weight = if start.unlabelled { 1.0 } else { head.weight };
        if start.unlabelled {
            row.set_name(line::name(cursor.row(), head));
        }
        return Ok(true);
    }
}
