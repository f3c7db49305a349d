//! Knows an input's format by its content.

use super::DataFault;
use super::error::Located;
use super::libsvm::{self, Start};
use super::table::{Purpose, Syntax, Table, TableFault, Wishes};
use super::text::{Blocks, first_line, lines};

/// The text that is looked at first, where that means no waiting.
const SAMPLE_BYTES: usize = 256 << 10;
/// The sample of a wide table grows to hold this many lines, within the limit below.
const SAMPLE_LINES: usize = 30;
const MAX_SAMPLE_BYTES: usize = 8 << 20;

pub(super) enum Format {
    Libsvm(Start),
    Table(Box<Table>),
}

/// Leaves `blocks` at the first row. Unless it is `patient`, it waits for no more than that row.
pub(super) fn recognise(
    blocks: &mut Blocks,
    wishes: Wishes,
    patient: bool,
) -> Result<Format, Located> {
    let mut wanted = if patient { SAMPLE_BYTES } else { 1 };
    loop {
        let mut text = blocks.peek(wanted);
        let last = text.len() < wanted || wanted >= MAX_SAMPLE_BYTES;
        if patient && text.len() > wanted {
            // The sample must not depend on how much each read happened to give.
            text = &text[..wanted - 1 + first_line(&text[wanted - 1..]).1];
        }
        wanted = if patient { 2 * wanted } else { text.len() + 1 };
        if patient && !last && lines(text).nth(SAMPLE_LINES).is_none() {
            continue;
        }
        match of_sample(text, wishes, last) {
            Ok(None) if !last => {}
            Ok(Some(Format::Table(table))) => {
                blocks.skip(table.bytes_above);
                return Ok(Format::Table(table));
            }
            Ok(Some(format)) => return Ok(format),
            Ok(None) => {
                // There is no row to read, whatever stands above where the rows would be.
                blocks.skip(usize::MAX);
                return Ok(Format::Libsvm(Start::default()));
            }
            Err(located) => return Err(blocks.take_read_fault().map_or(located, Located::from)),
        }
    }
}

/// The format, unless the sample has no row yet.
fn of_sample(text: &[u8], wishes: Wishes, last: bool) -> Result<Option<Format>, Located> {
    let is_content = |(_, line): &(u64, &[u8])| !matches!(line, [] | [b'#' | b'%' | b'`', ..]);
    let mut content = (1..).zip(lines(text).map(<[u8]>::trim_ascii)).filter(is_content).peekable();
    let first = content.peek().copied();
    let (number, line) = first.unwrap_or((1, b""));
    let is_libsvm = || {
        let votes = content.clone().take(SAMPLE_LINES).map(|(_, line)| libsvm::resembles(line));
        let lead: i32 = votes.map(|vote| if vote { 1 } else { -1 }).sum();
        let has_fields = |(_, line): (u64, &[u8])| line.iter().any(|it| b",;|: \t".contains(it));
        lead > 0 || (lead == 0 && libsvm::resembles(line)) || !content.clone().any(has_fields)
    };
    // Below a title, objects must not be taken for fields between commas.
    let is_json = || {
        let is_object = |(_, line): &(u64, &[u8])| line.starts_with(b"{\"") && line.ends_with(b"}");
        let lines = content.clone().take(SAMPLE_LINES);
        2 * lines.clone().filter(is_object).count() >= lines.count().max(1)
    };
    let syntax = match line {
        _ if wishes.libsvm_only => None,
        [b'['] | [b'[', b'{' | b' ', ..] => return Err(Located::at(number, TableFault::JsonArray)),
        _ if line.starts_with(b"{") || is_json() => Some(Syntax::Json),
        _ if line.get(..9).is_some_and(|it| it.eq_ignore_ascii_case(b"@relation")) => {
            Some(Syntax::Arff)
        }
        _ if wishes.purpose == Purpose::Ratings => Some(Syntax::Delimited),
        _ if wishes.known.is_some() && !(line.contains(&b':') && is_libsvm()) => {
            Some(Syntax::Delimited)
        }
        _ if !is_libsvm() => Some(Syntax::Delimited),
        // A line of one word may yet prove to be a table's title.
        _ if !last && !libsvm::resembles(line) && content.clone().nth(1).is_none() => {
            return Ok(None);
        }
        _ => None,
    };
    if let Some(syntax) = syntax {
        let table = Table::open(text, syntax, wishes, last)?;
        return Ok(table.map(|table| Format::Table(Box::new(table))));
    }
    let chosen = wishes.columns.mentioned().find(|&name| Some(name) != wishes.columns.id.as_ref());
    if first.is_some() && wishes.known.is_some() {
        return Err(Located::at(number, DataFault::NotLikeTraining));
    } else if let (Some(name), Some(_)) = (chosen, first) {
        return Err(TableFault::NoColumns(name.clone()).into());
    }
    let mut start = Start { unlabelled: wishes.purpose == Purpose::Predictions, weighted: false };
    start.learn(text);
    Ok(Some(Format::Libsvm(start)))
}
