//! A user's text, shortened for a message.

use std::fmt;

use crate::text::{QUOTED, shortened};

/// The start of some offending text, shown in quotes with invisible characters escaped.
#[derive(Clone, Debug, PartialEq)]
pub struct Excerpt(String);

impl Excerpt {
    pub(super) fn of(text: &[u8]) -> Self {
        // No character takes more than four bytes, and one beyond them shows that there is more.
        let start = &text[..text.len().min(4 * (QUOTED + 1))];
        Self(shortened(&String::from_utf8_lossy(start)))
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
