//! A user's text, shortened for a message.

use std::fmt;

/// The start of some offending text, shown in quotes with invisible characters escaped.
#[derive(Clone, Debug, PartialEq)]
pub struct Excerpt(String);

impl Excerpt {
    pub(super) fn of(text: &[u8]) -> Self {
        const SHOWN: usize = 60;
        let start = String::from_utf8_lossy(&text[..text.len().min(SHOWN)]);
        Self(format!("{start}{}", if text.len() > SHOWN { "…" } else { "" }))
    }
}

impl fmt::Display for Excerpt {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{:?}", self.0)
    }
}

/// The first few of some items, between commas.
pub(super) fn listed(items: &[impl ToString]) -> String {
    const SHOWN: usize = 10;
    let shown: Vec<String> = items.iter().take(SHOWN).map(ToString::to_string).collect();
    shown.join(", ") + if items.len() > SHOWN { ", …" } else { "" }
}
