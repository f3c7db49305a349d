//! Finds the separator and the quote of delimited text.

use csv_nose::{Quote, Sniffer};

use super::delimited::{DOUBLE_COLON, Delimited};
use super::record::{Record, Split};
use crate::data::text::first_line;

/// Each is rarer inside values than those after it. So where two split the rows equally well,
/// as `;` and the decimal comma can, the earlier is the separator.
pub const SEPARATORS: [u8; 6] = [DOUBLE_COLON, b'\t', b';', b',', b'|', b' '];
/// How many rows are compared, and how much text the library gets.
const ROWS: usize = 60;
const SNIFFED_BYTES: usize = 16 << 10;

/// How well a dialect fits: the commonest number of fields, and the share of rows that have it.
#[derive(Clone, Copy)]
struct Fit {
    separator: u8,
    width: usize,
    share: f64,
}

/// The dialect that gives rows of at least `fewest` fields, and their usual number.
pub fn find(text: &[u8], fewest: usize, separators: &[u8]) -> Option<(Delimited, usize)> {
    let fits = |quote| -> Vec<Fit> {
        separators.iter().filter_map(|&it| fit(text, &Delimited::new(it, quote), fewest)).collect()
    };
    let (mut quote, mut candidates) = (b'"', fits(b'"'));
    // Spaces are common in text, so they count only where nothing else does.
    if candidates.iter().any(|fit| fit.separator != b' ' && fit.share > 0.5) {
        candidates.retain(|fit| fit.separator != b' ');
    }
    let mut best = candidates.iter().copied().max_by(|a, b| a.share.total_cmp(&b.share))?;
    let opens_field = |pair: &[u8]| pair[1] == b'\'' && [b'\n', best.separator].contains(&pair[0]);
    let sniffed = &text[..text.len().min(SNIFFED_BYTES)];
    let has_single_quotes = sniffed.windows(2).any(opens_field);
    if (candidates.len() > 1 || has_single_quotes)
        && let Ok(found) = Sniffer::new().sniff_bytes(sniffed)
    {
        if has_single_quotes && found.dialect.quote == Quote::Some(b'\'') {
            let quoted = fit(text, &Delimited::new(best.separator, b'\''), fewest);
            if let Some(quoted) = quoted.filter(|fit| fit.share >= best.share) {
                (quote, best, candidates) = (b'\'', quoted, vec![quoted]);
            }
        }
        let is_found = |fit: &&Fit| fit.separator == found.dialect.delimiter && fit.share > 0.5;
        best = candidates.iter().find(is_found).copied().unwrap_or(best);
    }
    let first = candidates.iter().find(|fit| fit.share >= best.share)?;
    Some((Delimited::new(first.separator, quote), first.width))
}

fn fit(mut text: &[u8], dialect: &Delimited, fewest: usize) -> Option<Fit> {
    let (mut record, mut widths) = (Record::default(), Vec::new());
    while !text.is_empty() && widths.len() < ROWS {
        let is_aside = text.starts_with(b"#") || first_line(text).0.starts_with(b"sep=");
        match dialect.split(text, &mut record) {
            Ok(Split::Row) if !is_aside => widths.push(record.ranges.len()),
            Ok(Split::Row | Split::Nothing) => {}
            _ => widths.push(0),
        }
        text = &text[record.bytes..];
    }
    let count = |width: &usize| widths.iter().filter(|other| *other == width).count();
    // Of equally common widths, a header's or a row's is more than a title's.
    let width =
        widths.iter().filter(|&&width| width >= fewest).max_by_key(|it| (count(it), **it))?;
    let share = count(width) as f64 / widths.len() as f64;
    Some(Fit { separator: dialect.separator, width: *width, share })
}

/// The format's name, for people.
pub fn name(separator: u8) -> &'static str {
    match separator {
        b',' => "CSV",
        b'\t' => "TSV",
        b';' => "CSV with semicolons",
        b'|' => "fields between bars",
        b' ' => "fields between spaces",
        _ => "fields between ::",
    }
}
