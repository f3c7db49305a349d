//! A label as a file or a user gives it.

use std::cmp::Ordering;
use std::fmt;

use serde::{Deserialize, Serialize};

use super::encoding::boolean;

/// A label before it is mapped to a class. A row that is being read has a `Label<&str>`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "experiments", derive(schemars::JsonSchema))]
#[serde(untagged, expecting = "a number or text")]
pub enum Label<Text = String> {
    /// A class's number, or a value to predict.
    Number(f64),
    /// A class's name.
    Text(Text),
}

impl<Text> Label<Text> {
    /// The same label with its text in another form.
    pub fn map_text<Other>(self, convert: impl FnOnce(Text) -> Other) -> Label<Other> {
        match self {
            Self::Number(number) => Label::Number(number),
            Self::Text(text) => Label::Text(convert(text)),
        }
    }

    /// The number, unless it is text.
    pub fn number(&self) -> Option<f64> {
        match self {
            Self::Number(number) => Some(*number),
            Self::Text(_) => None,
        }
    }
}

impl<Text: AsRef<str>> Label<Text> {
    /// The same label, borrowed.
    #[inline(always)]
    pub fn borrowed(&self) -> Label<&str> {
        match self {
            Self::Number(number) => Label::Number(*number),
            Self::Text(text) => Label::Text(text.as_ref()),
        }
    }

    /// The same label, owned.
    pub fn owned(&self) -> Label {
        self.borrowed().map_text(str::to_owned)
    }

    /// Numbers by size, and then text by the alphabet. Of two classes, the later is the positive.
    pub(crate) fn order(&self, other: &Self) -> Ordering {
        match (self.borrowed(), other.borrowed()) {
            (Label::Number(one), Label::Number(other)) => one.total_cmp(&other),
            (Label::Number(_), Label::Text(_)) => Ordering::Less,
            (Label::Text(_), Label::Number(_)) => Ordering::Greater,
            (Label::Text(one), Label::Text(other)) => {
                let [folded, other_folded] =
                    [one, other].map(|text| text.chars().flat_map(char::to_lowercase));
                folded.cmp(other_folded).then(one.cmp(other))
            }
        }
    }
}

impl Label {
    /// A label as a user types it: a number if it spells one, and otherwise text.
    pub fn parse(text: &str) -> Self {
        let number = text.trim().parse().ok().filter(|number: &f64| number.is_finite());
        number.map_or_else(|| Self::Text(text.trim().into()), Self::Number)
    }

    /// Whether a label that a user has written means one that was read. The number 1 and the text
    /// "1" are one label, and so are `true` and `TRUE`. Among numbers, `true` means 1.
    #[inline(always)]
    pub fn matches(&self, found: Label<&str>) -> bool {
        match (self, found) {
            (Self::Text(text), Label::Text(found)) if boolean(found.as_bytes()).is_some() => {
                text.trim().eq_ignore_ascii_case(found)
            }
            (Self::Text(text), Label::Text(found)) => text.trim() == found,
            (Self::Text(text), Label::Number(found)) => {
                let truth = boolean(text.trim().as_bytes()).map(|word| f64::from(word == b"true"));
                truth.or_else(|| text.trim().parse().ok()) == Some(found)
            }
            (Self::Number(number), Label::Text(found)) => found.parse() == Ok(*number),
            (Self::Number(number), Label::Number(found)) => *number == found,
        }
    }
}

impl<Text: fmt::Display> fmt::Display for Label<Text> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Number(number) => number.fmt(formatter),
            Self::Text(text) => text.fmt(formatter),
        }
    }
}
