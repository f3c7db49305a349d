//! The rows' times, and how many rows each tick of a clock brings.

use std::str::FromStr;

use jiff::{Span, SpanTotal, Timestamp, Unit};

const DAY: f64 = 86_400.0;

/// How the span of the rows' times is cut into ticks.
///
/// A length parses from text such as `1d`, `6h`, `1h30m` or `2w`, or from a plain number.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Ticks {
    /// Ticks of so many seconds, laid out from the midnight (UTC) before the first row.
    Seconds(f64),
    /// Ticks of this length in the time column's own unit, from the first row on.
    Length(f64),
    /// So many equal ticks, from the first row to the last.
    Count(usize),
}

/// Why rows cannot be counted in ticks.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[allow(missing_docs, reason = "the messages are the documentation")]
#[non_exhaustive]
pub enum TickError {
    #[error("the data has no times. Choose its time column")]
    NoTimes,
    #[error(
        "{0:?} is not a tick's length. Give a positive number, or weeks, days, hours, minutes or \
         seconds, such as \"1d\" or \"6h\""
    )]
    Length(String),
    #[error(
        "the times are neither dates nor counted from 1970, so their unit is not known. Give the \
         tick's length as a plain number, in that unit"
    )]
    UnknownUnit,
    #[error("that makes {0:.0} ticks, and there may be 1 to {max}. Make them longer", max = Ticks::MAX)]
    Count(f64),
}

impl Ticks {
    /// The most ticks.
    pub const MAX: usize = 1_000_000;
}

impl FromStr for Ticks {
    type Err = TickError;

    fn from_str(text: &str) -> Result<Self, TickError> {
        let seconds = || {
            let span: Span = text.trim().to_lowercase().parse().ok()?;
            // To pandas, 1M is a month.
            let is_clear = !text.trim().ends_with('M');
            span.total(SpanTotal::from(Unit::Second).days_are_24_hours()).ok().filter(|_| is_clear)
        };
        let is_length = |length: &f64| *length > 0.0 && length.is_finite();
        let plain = text.trim().parse().ok().filter(is_length).map(Self::Length);
        plain
            .or_else(|| seconds().filter(is_length).map(Self::Seconds))
            .ok_or_else(|| TickError::Length(text.into()))
    }
}

#[derive(Clone, Debug)]
pub(super) struct Times {
    /// In ascending order.
    values: Vec<f64>,
    /// How many of their unit make a second, if that is known.
    per_second: Option<f64>,
}

impl Times {
    /// Numbers count from 1970 if that puts most between 1973 and 2286, in seconds or in
    /// thousandths, millionths or billionths of one.
    pub fn new(values: Vec<f64>, dated: bool) -> Self {
        let middle = values.get(values.len() / 2).copied().unwrap_or_default();
        let fits = |unit: &f64| dated || (1e8..1e10).contains(&(middle / unit));
        Self { values, per_second: [1.0, 1e3, 1e6, 1e9].into_iter().find(fits) }
    }

    pub fn values(&self) -> &[f64] {
        &self.values
    }

    pub fn span(&self) -> Option<String> {
        let [first, last] = [self.values.first()?, self.values.last()?].map(|time| {
            let second = |unit: f64| Timestamp::from_second((time / unit).floor() as i64).ok();
            self.per_second.and_then(second).map_or(time.to_string(), |date| date.to_string())
        });
        Some(format!("{first} to {last}"))
    }

    pub fn counts(&self, rows: usize, ticks: Ticks) -> Result<Vec<usize>, TickError> {
        let times = &self.values[..rows.min(self.values.len())];
        let (Some(&first), Some(&last)) = (times.first(), times.last()) else {
            return Ok(Vec::new());
        };
        let (origin, length) = match ticks {
            Ticks::Seconds(seconds) => {
                let unit = self.per_second.ok_or(TickError::UnknownUnit)?;
                let midnight = first - first.rem_euclid(DAY * unit);
                (first - (first - midnight) % (seconds * unit), seconds * unit)
            }
            Ticks::Length(length) => (first, length),
            Ticks::Count(count) => (first, (last - first) / count as f64),
        };
        // Rounding must not put 0.3 before the end of three ticks of 0.1.
        let tick_of = |time: f64| ((time - origin) / length * (1.0 + 4.0 * f64::EPSILON)).floor();
        let count = match ticks {
            Ticks::Count(count) => count as f64,
            _ if length > 0.0 => tick_of(last) + 1.0,
            _ => return Err(TickError::Length(length.to_string())),
        };
        if !(1.0..=Ticks::MAX as f64).contains(&count) {
            return Err(TickError::Count(count));
        }
        let mut counts = vec![0; count as usize];
        times
            .iter()
            .for_each(|&time| counts[(tick_of(time) as usize).min(count as usize - 1)] += 1);
        Ok(counts)
    }
}
