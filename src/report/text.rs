//! Users' text, made safe to show.

/// [`printable`] text as the content of an element of SVG or HTML.
pub(super) fn in_markup(text: &str) -> String {
    printable(text).replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}

/// The text with spaces for the characters that XML forbids or that a terminal would obey.
pub(super) fn printable(text: &str) -> String {
    text.replace(|c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}'), " ")
}
