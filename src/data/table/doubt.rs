//! What looks like a mistake in a column that can be read.

use std::collections::HashMap;

use super::kinds::{TELLING, distinct};
use super::{cell, date};
use crate::data::encoding::category;
use crate::data::{Excerpt, Role};

#[derive(Clone, Debug, PartialEq)]
pub enum Doubt {
    Id,
    Time,
    Code,
    /// Two categories that are nearly the same text.
    Spellings(Excerpt, Excerpt),
}

impl Doubt {
    /// What a column's name and first values suggest.
    pub fn of(name: &str, role: Role, values: &[&[u8]]) -> Option<Self> {
        let present = Vec::from_iter(values.iter().copied().filter(|it| !cell::is_missing(it)));
        let all_differ = || distinct(present.iter().copied()).len() == values.len();
        let is_whole = |value: &&[u8]| value.iter().all(u8::is_ascii_digit);
        match role {
            Role::Category if present.iter().all(|it| date::read(it).is_some()) => Some(Self::Time),
            Role::Category if values.len() >= TELLING / 4 && all_differ() => Some(Self::Id),
            Role::Category => spellings(&present),
            Role::Number if present.len() >= TELLING && present.iter().all(is_whole) => {
                let rises = present.is_sorted_by_key(|value| (value.len(), *value));
                let is_named_so = name.eq_ignore_ascii_case("id")
                    || ["_id", " id", "-id", ".id", "Id", "_ID"]
                        .iter()
                        .any(|it| name.ends_with(it));
                let has_digits = |fewest| present.iter().all(|value| value.len() >= fewest);
                let is_padded = |value: &&[u8]| value.len() > 2 && value[0] == b'0';
                if rises && has_digits(8) {
                    Some(Self::Time)
                } else if (is_named_so || rises || has_digits(15)) && all_differ() {
                    Some(Self::Id)
                } else {
                    (is_named_so || present.iter().any(is_padded)).then_some(Self::Code)
                }
            }
            _ => None,
        }
    }

    /// A sentence for the user, with the remedy.
    pub fn about(&self, name: &str) -> String {
        let text = match self {
            Self::Id => {
                "is different in every row looked at, like an id. If it is no feature, ignore it"
            }
            Self::Time => "looks like times. If it is no feature, choose it as the time",
            Self::Code => {
                "is taken as numbers, but looks like codes. If they are, list it as categorical"
            }
            Self::Spellings(one, other) => &format!(
                "has both {one} and {other}, which are two categories. If they are one, spell \
                 them alike"
            ),
        };
        format!("the column {name:?} {text}")
    }
}

/// Two values that differ only in case, spaces or a full stop.
fn spellings(values: &[&[u8]]) -> Option<Doubt> {
    let mut seen = HashMap::new();
    values.iter().map(|value| category(value)).find_map(|value| {
        let folded = String::from_utf8_lossy(value).to_lowercase();
        let folded = String::from_iter(folded.trim_end_matches('.').split_whitespace());
        let first = *seen.entry(folded).or_insert(value);
        (first != value).then(|| Doubt::Spellings(Excerpt::of(first), Excerpt::of(value)))
    })
}
