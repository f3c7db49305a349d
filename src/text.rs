//! Users' text, made safe to show.

/// [`printable`] text as the content of an element of SVG or HTML.
pub(crate) fn in_markup(text: &str) -> String {
    printable(text).replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}

/// The text with spaces for the characters that XML forbids or that a terminal would obey.
pub(crate) fn printable(text: &str) -> String {
    text.replace(|c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}'), " ")
}

/// The most characters that a message quotes.
pub(crate) const QUOTED: usize = 60;

/// The start of some text, with an ellipsis if there is more.
pub(crate) fn shortened(text: &str) -> String {
    text.chars().take(QUOTED).chain(text.chars().nth(QUOTED).map(|_| '…')).collect()
}

/// The start of some text, safe to show on a terminal without quotes.
pub(crate) fn excerpt(text: &str) -> String {
    printable(&shortened(text))
}

/// Whether a spreadsheet would run a cell with this text.
pub(crate) fn is_formula(text: &str) -> bool {
    text.trim_start().starts_with(['=', '+', '-', '@'])
}
