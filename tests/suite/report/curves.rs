//! What the panels of a run show.

use std::collections::HashSet;

use strsaga::algorithm::built_in;
use strsaga::experiment::results::{AlgorithmRecord, Measure, Quartiles, Results};
use strsaga::report::chart::{Scale, Style};
use strsaga::report::{Curves, Illustrated, algorithm_line};

use super::{TOLERANCE, against_als, decaying, exploding, read, results};

#[test]
fn lines_are_the_summarys_medians_and_quartiles() {
    let results = results(5, 30, decaying);
    for (algorithm, line) in Curves::all(&results)
        .panel_of(Measure::LATE_SUBOPTIMALITY)
        .unwrap()
        .lines
        .iter()
        .enumerate()
    {
        assert_eq!(line.points.len(), 30);
        for point in &line.points {
            let summary =
                Quartiles::of((0..5).map(|repeat| decaying(repeat, point.x as usize, algorithm)))
                    .unwrap();
            assert_eq!(point.heights(), [summary.lower, summary.median, summary.upper]);
        }
    }
}

#[test]
fn one_repeat_shows_its_own_values_and_bursts() {
    let results = results(5, 6, decaying);
    let curves = Curves::one(&results, 3).unwrap();
    assert_eq!(
        curves.panel_of(Measure::LATE_SUBOPTIMALITY).unwrap().lines[1].points[4].heights(),
        [decaying(3, 5, 1); 3]
    );
    let arrivals: Vec<_> = curves.arrivals().bars[0].points.iter().map(|point| point.y).collect();
    assert_eq!(arrivals, [40.0, 0.0, 0.0, 0.0, 40.0, 0.0]);
}

#[test]
fn divergence_is_noted_and_flattens_nothing() {
    let results = results(3, 50, exploding);
    let panel = Curves::all(&results).panel_of(Measure::LATE_SUBOPTIMALITY).unwrap();
    assert_eq!(panel.lines[2].note, "diverged in 3 of 3 repeats");
    assert!(panel.lines[2].points[19..].iter().all(|point| point.y == f64::INFINITY));
    assert!(panel.y_limits.unwrap().1 < 10.0);
    assert!(Curves::all(&results).panel_of(Measure::TEST_LOSS).unwrap().y_limits.unwrap().1 < 1.0);
}

#[test]
fn an_early_transient_flattens_nothing() {
    let early = |repeat, time, algorithm| match (time, algorithm) {
        (1, 0) => 1e12,
        (1, 1) => 0.0,
        _ => decaying(repeat, time, algorithm),
    };
    let (low, high) = Curves::all(&results(3, 50, early))
        .panel_of(Measure::LATE_SUBOPTIMALITY)
        .unwrap()
        .y_limits
        .unwrap();
    assert!((1e-6..2.4e-4).contains(&low) && (0.06..10.0).contains(&high), "{low} to {high}");
}

#[test]
fn values_under_the_tolerance_sit_on_the_floor() {
    let results = results(3, 10, |_, time, _| [0.0, -1e-12, 1e-13][time % 3]);
    let panel = Curves::all(&results).panel_of(Measure::LATE_SUBOPTIMALITY).unwrap();
    assert_eq!((&panel.y.scale, panel.rules[0].y), (&Scale::Log, TOLERANCE));
    assert!(panel.lines[0].points.iter().all(|point| point.heights() == [TOLERANCE; 3]));
}

#[test]
fn beating_the_reference_stays_negative() {
    let results =
        against_als(results(3, 50, |repeat, time, index| decaying(repeat, time, index) - 4e-4));
    let panel = Curves::all(&results).panel_of(Measure::LATE_SUBOPTIMALITY).unwrap();
    assert!(panel.y.label.contains("uncertified"));
    assert_eq!(panel.lines[1].note, "below the reference in 3 of 3 repeats");
    assert_eq!(panel.lines[2].note, "");
    let last = panel.lines[1].points[49].y;
    assert!(last < 0.0 && panel.y_limits.unwrap().0 <= last);
}

#[test]
fn every_algorithm_has_its_own_style_and_the_plain_one_is_fixed() {
    let record = |label: &str, kind| AlgorithmRecord {
        label: label.to_owned(),
        kind,
        ..AlgorithmRecord::default()
    };
    let mut algorithms = vec![record("variant", Some("strsaga".into())); 9];
    algorithms
        .extend(built_in()[..6].iter().map(|kind| record(kind.name(), Some(kind.name().into()))));
    algorithms.extend(vec![record("mine", None); 9]);
    let style = |index| algorithm_line(&algorithms, index, Vec::new()).style;
    assert_eq!((0..24).map(style).collect::<HashSet<_>>().len(), 24);
    assert_eq!(style(9), Style::of(0));
}

#[test]
fn degenerate_runs_are_drawn_and_say_what_happened() {
    let late_start = |repeat, time, algorithm| match time {
        ..8 => f64::NAN,
        _ => decaying(repeat, time, algorithm),
    };
    let cases = [
        (results(5, 1, decaying), "median and quartiles of 5 repeats"),
        (results(1, 20, decaying), "one repeat"),
        (results(3, 20, late_start), "10⁻²"),
        (results(3, 20, |_, _, _| 0.0), "floor"),
        (results(3, 20, |_, _, _| f64::INFINITY), "every algorithm diverged"),
        (results(3, 20, |_, _, _| f64::NAN), "nothing to measure"),
        (results(3, 50, exploding), "SGD: diverged in 3 of 3 repeats"),
        (results(2, 10_000, decaying), "10000"),
    ];
    for (results, words) in cases {
        let folder = tempfile::tempdir().unwrap();
        results.draw(folder.path()).unwrap();
        let svg = read(folder.path(), "suboptimality.svg");
        assert!(svg.contains(words), "{words}");
        assert!(svg.len() < 300_000 && svg.contains("<text"), "{words}");
    }
}

#[test]
fn next_error_is_pooled_over_short_ticks_and_joined_across_empty_ones() {
    let line = |ticks| {
        let plain = results(1, ticks, decaying);
        let mut curves = plain.curves().to_vec();
        // Of every five ticks one brings a wrong row, and one three right rows.
        for row in curves.iter_mut().filter(|row| row.time % 5 < 2) {
            (row.next.error, row.next_weight) = [(Some(1.0), 1.0), (Some(0.0), 3.0)][row.time % 5];
        }
        let results = Results::new(plain.record().clone(), curves, Vec::new()).unwrap();
        let panel = Curves::all(&results).panel_of("next_error".parse().unwrap()).unwrap();
        Vec::from_iter(panel.lines[0].points.iter().map(|point| (point.x, point.y)))
    };
    assert_eq!(line(10), [(1.0, 0.0), (5.0, 1.0), (6.0, 0.0), (10.0, 1.0)]);
    assert_eq!(line(1000), Vec::from_iter((1..=100).map(|span| (10.0 * f64::from(span), 0.25))));
}
