//! Numbers in words, for messages and tables.

/// At most three significant digits: in decimals where that is short, and otherwise like 1.5e-4.
pub fn short_number(value: f64) -> String {
    let rounded = three_digits(value);
    let decimal = rounded == 0.0 || (1e-3..1e6).contains(&rounded.abs());
    if decimal { format!("{rounded}") } else { format!("{rounded:e}") }
}

pub(crate) fn three_digits(value: f64) -> f64 {
    format!("{value:.2e}").parse().unwrap_or(value)
}

/// "1 repeat" or "5 repeats".
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
