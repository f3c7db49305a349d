//! Time columns, and the ticks that they give.

use strsaga::data::{TickError, Ticks};

use super::*;

/// Each row's label is its place in the file.
fn timed(times: &[&str]) -> Result<Dataset, DataError> {
    let text = table("when;a;y", times.len(), |row| format!("{};1;{row}", times[row]));
    read_as(&text, Columns { time: named("when"), ..Columns::default() }, VALUES)
}

fn counts(times: &[&str], tick: &str) -> Result<Vec<usize>, TickError> {
    timed(times).unwrap().tick_counts(times.len(), tick.parse()?)
}

#[test]
fn dates_are_read_as_people_write_them() {
    let midnight = ["2024-01-31", "2024/01/31", "31.01.2024", "31/01/2024", "1/31/24", "20240131"];
    let named = ["31 January 2024", "Jan 31, 2024", "31-Jan-24", "2024013100"];
    for date in midnight.into_iter().chain(named) {
        assert_eq!(timed(&[date]).unwrap().times().unwrap(), [1_706_659_200.0], "{date}");
    }
    for time in [
        "1706711400",
        "202401311430",
        "20240131143000",
        "Wed Jan 31 14:30:00 2024",
        "Wed Jan 31 15:30:00 +0100 2024",
        "2024-01-31 14:30",
        "2024-01-31T14:30:00.000Z",
        "2024-01-31T15:30:00+01:00",
        "2024-01-31 14:30:00 UTC",
        "1/31/2024 2:30 PM",
        "Wed, 31 Jan 2024 14:30:00 GMT",
        "31/Jan/2024:09:30:00 -0500",
    ] {
        assert_eq!(timed(&[time]).unwrap().times().unwrap(), [1_706_711_400.0], "{time}");
    }
}

#[test]
fn the_day_and_the_month_are_never_guessed() {
    assert_refused(timed(&["01/01/2024", "01/02/2024"]), Some(3), &["day or the month"]);
    assert_refused(timed(&["13/02/2024", "02/13/2024"]), Some(3), &["some dates"]);
    assert_refused(timed(&["2024-01-31", "2024-02-30"]), Some(3), &["\"2024-02-30\""]);
    assert_refused(timed(&["24/01/30", "24/01/31"]), Some(2), &["day or the year"]);
    assert_eq!(counts(&["30/01/24", "31/01/24"], "1d").unwrap(), [1, 1]);
    assert_eq!(counts(&["2024-01", "2024-02"], "1d").unwrap().len(), 32);
    assert_refused(timed(&["5", ""]), Some(3), &["the time"]);
    assert_eq!(counts(&["01/02/2024", "13/02/2024"], "1d").unwrap().len(), 13);
    assert_eq!(counts(&["01/02/2024", "01/13/2024"], "1d").unwrap().len(), 12);
}

#[test]
fn rows_are_sorted_by_time_and_ties_keep_their_order() {
    let dataset = timed(&["9", "2", "9", "-1", "2"]).unwrap();
    assert_eq!(Vec::from_iter(plain(&dataset).iter().map(|row| row.0)), [3.0, 1.0, 4.0, 0.0, 2.0]);
    assert!(dataset.description().in_time_order);
    assert_eq!(dataset.description().features, 1);
}

#[test]
fn ticks_count_the_rows_of_each_stretch_of_time() {
    let dates = ["2024-01-01 23:00", "2024-01-02 01:00", "2024-01-02 02:00", "2024-01-04 00:00"];
    let seconds = ["1704150000", "1704157200", "1704160800", "1704326400"];
    let milliseconds = seconds.map(|it| format!("{it}000"));
    for times in [dates, seconds, milliseconds.each_ref().map(String::as_str)] {
        assert_eq!(counts(&times, "1d").unwrap(), [1, 2, 0, 1]);
        assert_eq!(counts(&times, "2w").unwrap(), [4]);
        let dataset = timed(&times).unwrap();
        assert_eq!(dataset.tick_counts(4, Ticks::Count(2)).unwrap(), [3, 1]);
        assert_eq!(dataset.tick_counts(3, "1d".parse().unwrap()).unwrap(), [1, 2]);
    }
    assert_eq!(counts(&["0", "0.1", "0.3"], "0.1").unwrap(), [1, 1, 0, 1]);
    assert_eq!(counts(&["1", "2"], "1d"), Err(TickError::UnknownUnit));
    assert!(matches!(counts(&dates, "1ms"), Err(TickError::Count(_))));
    for length in ["0", "-1d", "1M", "1 month", "soon", "inf"] {
        assert!(matches!(counts(&dates, length), Err(TickError::Length(_))), "{length}");
    }
}

#[test]
fn ratings_have_times_too() {
    let columns = Columns { time: Some(ColumnName::Number(4)), ..Columns::default() };
    let dataset = read_as("1::7::5::978400000\n2::7::3::978300000\n", columns, RATINGS).unwrap();
    assert_eq!(plain(&dataset)[0], (3.0, vec![(1, 1.0), (2, 1.0)]));
    assert_eq!(dataset.tick_counts(2, "1d".parse().unwrap()).unwrap(), [1, 0, 1]);
}
