//! What one cell holds.

use crate::data::encoding::boolean;
use crate::data::libsvm::finite;

/// The mark before a table's decimals. The other one may group thousands.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Decimal {
    Point,
    Comma,
    /// `1.234` has a decimal point, and `1,234` is refused.
    Unknown,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Value {
    Number(f64),
    /// A number whose comma could be either mark.
    Ambiguous,
    Missing,
    Text,
}

/// What exporters write for a missing value.
#[inline(always)]
pub fn is_missing(cell: &[u8]) -> bool {
    // Most cells are told by their first byte, which spares a branch on their length.
    matches!(cell, [] | [b'?' | b'N' | b'n' | b'#' | b'<' | b'\\', ..])
        && matches!(
            cell,
            b"" | b"?"
                | b"NA"
                | b"N/A"
                | b"n/a"
                | b"#N/A"
                | b"<NA>"
                | b"NaN"
                | b"nan"
                | b"null"
                | b"NULL"
                | b"None"
                | b"\\N"
        )
}

/// Whether the cell is a number in some spelling.
pub fn is_number(cell: &[u8]) -> bool {
    matches!(read(cell, Decimal::Unknown), Value::Number(_) | Value::Ambiguous)
}

pub fn read(cell: &[u8], decimal: Decimal) -> Value {
    match finite(cell) {
        Some(number) if decimal != Decimal::Comma => return Value::Number(number),
        None if is_missing(cell) => return Value::Missing,
        _ => {}
    }
    if let Some(word) = boolean(cell) {
        return Value::Number(f64::from(word == b"true"));
    }
    match (readings(cell), decimal) {
        ([_, Some(number)], Decimal::Comma) | ([Some(number), _], Decimal::Point) => {
            Value::Number(number)
        }
        ([Some(one), Some(other)], _) if one != other => Value::Ambiguous,
        ([Some(number), _], _) | ([_, Some(number)], Decimal::Unknown) => Value::Number(number),
        _ => finite(cell).map_or(Value::Text, Value::Number),
    }
}

/// The mark that a cell can only be read with.
pub fn evident_decimal(cell: &[u8]) -> Option<Decimal> {
    match readings(cell) {
        [Some(_), None] if cell.contains(&b'.') => Some(Decimal::Point),
        [None, Some(_)] => Some(Decimal::Comma),
        _ => None,
    }
}

/// Whether the cell is one number with a decimal point, and another with a decimal comma.
pub fn has_two_readings(cell: &[u8]) -> bool {
    matches!(readings(cell), [Some(one), Some(other)] if one != other)
}

/// The number with a decimal point, and with a decimal comma.
fn readings(cell: &[u8]) -> [Option<f64>; 2] {
    let Some(text) = str::from_utf8(cell).ok().filter(|text| text.len() < 64) else {
        return [None; 2];
    };
    let (sign, text) = match text.strip_prefix(['-', '−']) {
        Some(rest) => (-1.0, rest),
        None => (1.0, text.strip_prefix('+').unwrap_or(text)),
    };
    if !text.starts_with(|first: char| first.is_ascii_digit() || ".,".contains(first)) {
        return [None; 2];
    }
    [('.', ','), (',', '.')].map(|(point, thousands)| {
        let (whole, fraction) = text.split_once(point).unwrap_or((text, ""));
        let mut groups = whole.split([thousands, ' ', '\u{a0}', '\u{202f}', '\'']);
        let mut digits = groups.next()?.to_owned();
        let can_lead = (1..=3).contains(&digits.len()) && !digits.starts_with('0');
        for group in groups {
            let is_group = group.len() == 3 && group.bytes().all(|byte| byte.is_ascii_digit());
            digits += (can_lead && is_group).then_some(group)?;
        }
        if text.contains(point) {
            digits = format!("{digits}.{fraction}");
        }
        Some(sign * finite(digits.as_bytes())?)
    })
}

/// Whether the cell is a number with a currency, a unit or an accountant's sign.
pub fn is_quantity(cell: &[u8]) -> bool {
    let text = String::from_utf8_lossy(cell);
    let is_symbol = |letter: char| !letter.is_alphanumeric();
    let core = text.trim_start_matches(is_symbol).trim_end_matches(|it: char| !it.is_ascii_digit());
    is_number(core.as_bytes())
}
