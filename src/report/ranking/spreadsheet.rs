//! A ranking as CSV.

use super::entry::{Finding, Row};
use crate::sweep::{PAIRED, paired_fields};
use crate::text::{is_formula, printable};

const COLUMNS: [&str; 10] = [
    "algorithm",
    "title",
    "measure",
    "mean",
    "low",
    "high",
    "best",
    "repeats",
    "diverged",
    "versus",
];

/// `algorithms` are labels and names.
pub(super) fn table(
    headings: &[String],
    algorithms: &[(String, String)],
    versus: Option<&str>,
    rows: &[Row],
) -> String {
    let texts = |texts: &[String]| Vec::from_iter(texts.iter().map(|it| text(it)));
    let mut writer = csv::WriterBuilder::new().has_headers(false).from_writer(Vec::new());
    let mut write = || -> csv::Result<()> {
        writer.serialize((texts(headings), COLUMNS, PAIRED))?;
        for row in rows {
            for ((label, name), entry) in algorithms.iter().zip(&row.entries) {
                let Some(entry) = entry else { continue };
                let numbers = match entry.finding {
                    Finding::Mean(it) if it.high.is_finite() => {
                        [it.value, it.low, it.high].map(Some)
                    }
                    Finding::Mean(it) => [Some(it.value), None, None],
                    Finding::AtMost(high) => [None, Some(0.0), Some(high)],
                    Finding::Unresolved => [None; 3],
                    Finding::Diverged => [Some(f64::INFINITY), None, None],
                };
                writer.serialize((
                    texts(&row.place),
                    (text(label), text(name), row.measure.name(), numbers),
                    (entry.best, entry.repeats, entry.diverged, versus.map(text)),
                    paired_fields(entry.ratio),
                ))?;
            }
        }
        Ok(())
    };
    write().expect("the rows are equally long, and memory takes them");
    String::from_utf8(writer.into_inner().expect("memory takes them")).expect("the fields are text")
}

/// An apostrophe keeps a spreadsheet from running it.
fn text(text: &str) -> String {
    let text = printable(text);
    if is_formula(&text) && text.parse::<f64>().is_err() { format!("'{text}") } else { text }
}
