//! The width of a printed figure.

use std::fmt::{self, Display, Formatter};
use std::str::FromStr;

use super::{INCH, POINT};

/// Each unit's length in inches.
const UNITS: [(&str, f64); 4] =
    [("in", 1.0), ("cm", 1.0 / 2.54), ("mm", 1.0 / 25.4), ("pt", 1.0 / 72.0)];
const NARROWEST: i32 = 3 * INCH / 2;
const WIDEST: i32 = 20 * INCH;

/// A width from 1.5 to 20 inches, parsed from text such as `3.25in`, `8.5cm`, `85mm` or `240pt`.
/// A point is 1/72 inch, as in PDF and SVG.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Width(pub(super) i32);

/// Why some text is no [`Width`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum WidthError {
    /// It is not a number followed by a unit.
    #[error("{0:?} is not a width: write a number and a unit, as in 3.25in, 8.5cm, 85mm or 240pt")]
    Malformed(String),
    /// It is too narrow or too wide.
    #[error("a figure cannot be {0} wide: choose from 1.5in to 20in (3.81cm to 50.8cm)")]
    OutOfRange(String),
}

impl Width {
    /// In points, of which 72 make an inch.
    pub fn points(self) -> f64 {
        f64::from(self.0) / f64::from(POINT)
    }

    /// The greater widths, in quarters of an inch.
    pub(super) fn wider(self) -> impl Iterator<Item = Self> {
        let step = INCH / 4;
        (self.0 / step + 1..=WIDEST / step).map(move |steps| Self(steps * step))
    }
}

impl FromStr for Width {
    type Err = WidthError;

    fn from_str(text: &str) -> Result<Self, WidthError> {
        let plain = text.trim().to_ascii_lowercase();
        let in_inches = |(unit, inches): &(&str, f64)| {
            Some(plain.strip_suffix(unit)?.trim_end().parse::<f64>().ok()? * inches)
        };
        let inches = UNITS.iter().find_map(in_inches).filter(|inches| !inches.is_nan());
        let inches = inches.ok_or_else(|| WidthError::Malformed(text.to_owned()))?;
        match (inches * f64::from(INCH)).round() as i32 {
            length @ NARROWEST..=WIDEST => Ok(Self(length)),
            _ => Err(WidthError::OutOfRange(plain)),
        }
    }
}

impl Display for Width {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        write!(out, "{}in", (self.points() / 0.72).round() / 100.0)
    }
}
