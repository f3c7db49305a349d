//! Recorded arrivals: one count a line.

use super::ConfigError;
use super::keys::{MAX_COUNT, MAX_TICKS};
use crate::text::excerpt;

/// Skips blank lines, `#` comments and a header. `3.0` and `3e2` are whole numbers too.
pub(super) fn parse(text: &str, file: &str) -> Result<Vec<u64>, ConfigError> {
    let mut counts = Vec::new();
    for (index, line) in text.lines().enumerate() {
        let fault = |reason| {
            Err(ConfigError::Syntax { place: format!("{file}, line {}", index + 1), reason })
        };
        let uncommented = line.split('#').next().filter(|_| !is_spreadsheet_error(line.trim()));
        let cell = uncommented.unwrap_or(line).trim();
        let field = cell.trim_matches('"');
        match field.parse::<f64>() {
            Err(_) if cell.is_empty() || (index == 0 && is_header(field)) => {}
            Ok(_) if counts.len() == MAX_TICKS => {
                return fault(format!("a trace has at most {MAX_TICKS} ticks; add up neighbours"));
            }
            Ok(count) if count.fract() == 0.0 && (0.0..=MAX_COUNT as f64).contains(&count) => {
                counts.push(count as u64);
            }
            _ => {
                return fault(format!(
                    "expected one whole number from 0 to {MAX_COUNT:e}, the points that arrive \
                     in one tick, and found `{}`",
                    excerpt(field)
                ));
            }
        }
    }
    Ok(counts)
}

/// Such as `#N/A` and `#DIV/0!`, which stand for a tick and are no comments.
fn is_spreadsheet_error(cell: &str) -> bool {
    let shouted =
        cell.starts_with('#') && !cell.contains(|it: char| it == ' ' || it.is_lowercase());
    shouted && (cell.ends_with(['!', '?']) || cell.contains('/'))
}

/// A missing first count must not pass for a column's name, or every tick would shift.
fn is_header(field: &str) -> bool {
    let missing = ["na", "n/a", "null", "none"].contains(&field.to_lowercase().as_str());
    field.starts_with(char::is_alphabetic) && !field.contains(char::is_numeric) && !missing
}
