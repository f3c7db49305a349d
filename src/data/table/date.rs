//! Dates as people write them.

use jiff::Timestamp;
use jiff::civil::{Date, DateTime, Time};
use jiff::fmt::strtime::BrokenDownTime;
use jiff::tz::Offset;

/// Seconds since 1970 if the day comes first, and if the month does. NaN stands for neither.
pub type Readings = [f64; 2];

/// Each form of a date: with the day first, and with the month first where that is in use too.
const DATES: [[&str; 2]; 15] = [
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
    ["%Y%m%d"; 2],
    ["%d/%m/%y", "%m/%d/%y"],
    ["%d.%m.%y"; 2],
    ["%d-%b-%y"; 2],
];
const CLOCKS: [&str; 4] = ["%I:%M:%S%.f %p", "%I:%M %p", "%H:%M:%S%.f", "%H:%M"];

/// A time without an offset is taken as UTC.
pub fn read(cell: &[u8]) -> Option<Readings> {
    let text = str::from_utf8(cell).ok()?;
    if text.as_bytes().get(4) == Some(&b'-') {
        let civil = || seconds(text.parse::<DateTime>().ok()?, Offset::UTC);
        let has_offset = text.len() > 10 && cell[10..].iter().any(|it| b"Zz+-".contains(it));
        let iso = if has_offset { text.parse().ok().map(since_1970) } else { civil() };
        if let Some(seconds) = iso {
            return Some([seconds; 2]);
        }
    }
    DATES.iter().find_map(|&[day_first, month_first]| {
        let one = with_form(day_first, text);
        let other = if month_first == day_first { one } else { with_form(month_first, text) };
        let either = one.or(other)?;
        // A month's name leaves no doubt.
        let is_plain = day_first.contains(['b', 'B']);
        Some(
            [one, other].map(|reading| reading.unwrap_or(if is_plain { either } else { f64::NAN })),
        )
    })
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
