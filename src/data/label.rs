//! A label as a file or a user gives it.

use std::fmt;

use serde::{Deserialize, Serialize};

/// A label before it is mapped to a class. A row that is being read has a `Label<&str>`.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd, Serialize, Deserialize)]
#[cfg_attr(feature = "experiments", derive(schemars::JsonSchema))]
#[serde(untagged, expecting = "a number or text")]
pub enum Label<Text = String> {
    /// A class's number, or a value to predict.
    Number(f64),
    /// A class's name.
    Text(Text),
}

impl<Text> Label<Text> {
    /// The number, unless it is text.
    pub fn number(&self) -> Option<f64> {
        match self {
            Self::Number(number) => Some(*number),
            Self::Text(_) => None,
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
