//! Dates as people write them.

use std::collections::HashSet;

use jiff::Timestamp;
use jiff::civil::{Date, DateTime, Time};
use jiff::fmt::strtime::BrokenDownTime;
use jiff::tz::Offset;

/// Seconds since 1970 if the day comes first, and if the month does. NaN stands for neither.
pub type Readings = [f64; 2];

/// Each form of a date: with the day first, and with the month first where that is in use too.
const DATES: [[&str; 2]; 14] = [
    ["%Y-%m-%d"; 2],
    ["%Y/%m/%d"; 2],
    ["%Y.%m.%d"; 2],
    ["%d/%m/%Y", "%m/%d/%Y"],
    ["%d-%m-%Y", "%m-%d-%Y"],
    ["%d.%m.%Y"; 2],
    ["%d %B %Y", "%B %d, %Y"],
    ["%d %b %Y", "%b %d, %Y"],
    ["%d-%b-%Y", "%b %d %Y"],
    ["%a, %d %b %Y", "%B %d %Y"],
    ["%d/%b/%Y"; 2],
    ["%d/%m/%y", "%m/%d/%y"],
    ["%d.%m.%y"; 2],
    ["%d-%b-%y"; 2],
];
/// As C's `ctime` and Twitter write them.
const YEAR_LAST: [&str; 2] = ["%a %b %e %H:%M:%S %Y", "%a %b %e %H:%M:%S %z %Y"];
const CLOCKS: [&str; 4] = ["%I:%M:%S%.f %p", "%I:%M %p", "%H:%M:%S%.f", "%H:%M"];

/// A time without an offset is taken as UTC.
pub fn read(cell: &[u8]) -> Option<Readings> {
    let text = str::from_utf8(cell).ok()?;
    if cell.iter().all(u8::is_ascii_digit) {
        return compact(text).map(|seconds| [seconds; 2]);
    }
    if cell.get(4) == Some(&b'-') {
        if text.len() == "2024-01".len() {
            return read(format!("{text}-01").as_bytes());
        }
        let civil = || seconds(text.parse::<DateTime>().ok()?, Offset::UTC);
        let has_offset = text.len() > 10 && cell[10..].iter().any(|it| b"Zz+-".contains(it));
        let iso = if has_offset { text.parse().ok().map(since_1970) } else { civil() };
        if let Some(seconds) = iso {
            return Some([seconds; 2]);
        }
    }
    let by_date = DATES.iter().find_map(|&[day_first, month_first]| {
        let one = with_form(day_first, text);
        let other = if month_first == day_first { one } else { with_form(month_first, text) };
        let either = one.or(other)?;
        // A month's name leaves no doubt.
        let is_plain = day_first.contains(['b', 'B']);
        Some(
            [one, other].map(|reading| reading.unwrap_or(if is_plain { either } else { f64::NAN })),
        )
    });
    by_date.or_else(|| {
        let time = YEAR_LAST.iter().find_map(|form| BrokenDownTime::parse(form, text).ok())?;
        Some([seconds(time.to_datetime().ok()?, time.offset().unwrap_or(Offset::UTC))?; 2])
    })
}

/// `20240131`, with up to three more pairs of digits for the time of day. A count of seconds
/// since 1970 has ten digits too, and begins with 1 until the year 2033.
fn compact(digits: &str) -> Option<f64> {
    let is_date =
        matches!((digits.len(), digits.get(..2)?), (8 | 12 | 14, "19" | "20") | (10, "20"));
    let full = is_date.then(|| format!("{digits:0<14}"))?;
    seconds(DateTime::strptime("%Y%m%d%H%M%S", full).ok()?, Offset::UTC)
}

/// A date like `24/01/31`, if the column's last pairs of digits vary more than its first, as days
/// do beside years.
pub fn with_year_first<'a>(values: &[&'a [u8]]) -> Option<&'a [u8]> {
    let ends = |value: &&'a [u8]| match **value {
        [a, b, b'/' | b'.', _, _, b'/' | b'.', y, z, ref rest @ ..]
            if !rest.first().is_some_and(u8::is_ascii_digit) =>
        {
            Some(([a, b], [y, z]))
        }
        _ => None,
    };
    let (first, last): (HashSet<_>, HashSet<_>) = values.iter().map(ends).collect::<Option<_>>()?;
    (last.len() > first.len()).then(|| values[0])
}

fn with_form(form: &str, text: &str) -> Option<f64> {
    let (date, length) = BrokenDownTime::parse_prefix(form, text).ok()?;
    let date: Date = date.to_date().ok().filter(|date| date.year() >= 1000)?;
    let rest = text.get(length..)?;
    if rest.is_empty() {
        return seconds(date.to_datetime(Time::MIN), Offset::UTC);
    }
    let rest = rest.strip_prefix([' ', 'T', ',', ':'])?.trim_start();
    let (clock, length) =
        CLOCKS.iter().find_map(|it| BrokenDownTime::parse_prefix(it, rest).ok())?;
    let offset = match rest.get(length..)?.trim_start() {
        "" | "Z" | "UTC" | "GMT" => Offset::UTC,
        zone => {
            ["%:z", "%z"].iter().find_map(|it| BrokenDownTime::parse(it, zone).ok())?.offset()?
        }
    };
    seconds(date.to_datetime(clock.to_time().ok()?), offset)
}

fn seconds(time: DateTime, offset: Offset) -> Option<f64> {
    offset.to_timestamp(time).ok().map(since_1970)
}

fn since_1970(time: Timestamp) -> f64 {
    time.as_second() as f64 + f64::from(time.subsec_nanosecond()) / 1e9
}
