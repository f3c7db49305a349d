//! Panels of one run's measurements against time.

use std::ops::{Range, RangeInclusive};

use super::ReportError;
use super::chart::{Axis, Bars, Line, Markers, Panel, Point, Rule, Scale, Style};
use super::floor::floor_and_scale;
use super::limits::{limits, tamest_peak};
use super::pooling::spans;
use super::roster::Roster;
use crate::number::{counted, short_number};
use crate::results::{CurveRow, Measure, Quartiles, Results, Status};

/// A suboptimality this many times both the optimum and the tamest curve's peak has blown up.
const SUBOPTIMALITY_CEILING: f64 = 1e3;
/// So has a test loss this many times the tamest curve's peak.
const TEST_LOSS_CEILING: f64 = 10.0;
/// The label of a time axis.
pub(super) const TIME: &str = "time (ticks)";

impl Point {
    /// The median with a band between the quartiles, or a gap.
    pub fn of_quartiles(x: f64, quartiles: Option<Quartiles>) -> Self {
        quartiles.map_or(Self::new(x, f64::NAN), |Quartiles { lower, median, upper }| Self {
            x,
            y: median,
            band: Some((lower, upper)),
        })
    }
}

/// The repeats of a run that a panel shows: all of them, or one.
#[derive(Clone, Debug)]
pub struct Curves<'a> {
    results: &'a Results,
    repeats: Range<usize>,
    roster: Roster,
    time: Scale,
}

impl<'a> Curves<'a> {
    /// Medians and quartiles over all repeats.
    pub fn all(results: &'a Results) -> Self {
        let (repeats, roster) =
            (0..results.record.setting.repeats, Roster::of(&results.record.algorithms));
        Self { results, repeats, roster, time: Scale::Count }
    }

    /// One repeat, counted from 0.
    pub fn one(results: &'a Results, repeat: usize) -> Result<Self, ReportError> {
        let repeats = results.record.setting.repeats;
        if repeat >= repeats {
            return Err(ReportError::NoSuchRepeat { repeat, repeats });
        }
        Ok(Self { repeats: repeat..repeat + 1, ..Self::all(results) })
    }

    /// With time on a logarithmic axis.
    pub fn in_log_time(self) -> Self {
        Self { time: Scale::Log, ..self }
    }

    /// With the roster's choice of algorithms, names and styles.
    pub(super) fn among(self, roster: &Roster) -> Self {
        Self { roster: roster.clone(), ..self }
    }

    /// What the lines and bands are, for [`Figure::legend_note`](super::chart::Figure).
    pub fn legend_note(&self) -> String {
        match (self.repeats.len(), self.results.record.setting.repeats) {
            (_, 1) => "one repeat".to_owned(),
            (1, _) => format!("repeat {} alone", self.repeats.start),
            (count, _) => match self.results.measured_repeats() {
                all if all == count => format!("median and quartiles of {count} repeats"),
                some => {
                    format!("median and quartiles of the {some} of {count} repeats with arrivals")
                }
            },
        }
    }

    /// The panel of a measure, unless the run has nothing of it.
    pub fn panel_of(&self, measure: Measure) -> Option<Panel> {
        match measure {
            _ if measure.is_suboptimality() => Some(self.suboptimality()),
            _ if measure == Measure::SAMPLE_RATIO => self.sample_ratio(),
            _ => self.score(measure),
        }
    }

    /// Suboptimality on a log axis, which continues below zero if the reference is beaten.
    pub(super) fn suboptimality(&self) -> Panel {
        let reference = &self.results.record.reference;
        let floor = reference.floor();
        let mut lines = self.measured(Measure::LATE_SUBOPTIMALITY);
        for (algorithm, line) in self.shown().zip(&mut lines) {
            let beaten = self.tally("below the reference", self.beats_reference(algorithm).len());
            let notes = [std::mem::take(&mut line.note), beaten];
            line.note =
                notes.into_iter().filter(|note| !note.is_empty()).collect::<Vec<_>>().join(", ");
        }

        let scale =
            floor_and_scale(lines.iter_mut().flat_map(|line| &mut line.points).collect(), floor);
        let rule = if let Scale::SignedLog(_) = scale {
            Rule { y: 0.0, label: "reference".to_owned(), floor: true }
        } else {
            let label = format!("floor: the optimum's accuracy, {}", short_number(floor));
            Rule { y: floor, label, floor: true }
        };

        let label = match (reference.certified, reference.largest_gap) {
            (true, _) => "suboptimality",
            (false, Some(_)) => "suboptimality\n(uncertified optimum)",
            (false, None) => "suboptimality\n(uncertified ALS reference)",
        };
        let optima = self.results.curves.iter().filter_map(|row| row.optimum);
        let ordinary = optima.chain(tamest_peak(&lines)).fold(floor, f64::max);
        let mut panel = self.panel(Axis::new(label, scale), lines);
        panel.y_limits =
            limits(&panel.lines, [&self.time, &panel.y.scale], SUBOPTIMALITY_CEILING * ordinary);
        panel.rules.push(rule);
        if let Some(gap) = reference.largest_gap.filter(|_| !reference.certified) {
            panel.rules.push(Rule {
                y: gap,
                label: "weakest certificate".to_owned(),
                floor: false,
            });
        }
        panel
    }

    fn score(&self, measure: Measure) -> Option<Panel> {
        let setting = &self.results.record.setting;
        measure.applies(setting).then(|| {
            let lines = self.measured(measure);
            let ceiling = TEST_LOSS_CEILING * tamest_peak(&lines).unwrap_or(0.0);
            let wide = limits(&lines, [&self.time, &Scale::Linear], ceiling)
                .is_some_and(|(low, high)| low > 0.0 && high > 10.0 * low);
            let scale = if wide { Scale::Log } else { Scale::Linear };
            let y_limits = limits(&lines, [&self.time, &scale], ceiling);
            let rule = |&y| Rule { y, label: "constant predictor".to_owned(), floor: false };
            let rules = Vec::from_iter(setting.constant.get(measure.name()).map(rule));
            let axis = Axis::new(measure.title(setting.loss), scale);
            Panel { y_limits, rules, ..self.panel(axis, lines) }
        })
    }

    /// The sample-competitive ratio of the STRSAGA kinds, unless the run has none.
    fn sample_ratio(&self) -> Option<Panel> {
        let record = &self.results.record;
        let ratio = |row: &CurveRow| {
            row.sample_ratio(record.setting.budget).filter(|_| row.status != Status::Diverged)
        };
        let lines: Vec<_> = self
            .shown()
            .filter(|&index| record.algorithms[index].grows_a_sample())
            .map(|index| self.line(index, self.points(index, ratio)))
            .collect();
        let label = "sample-\ncompetitive\nratio";
        let axis = Axis { include: vec![0.0, 1.0], ..Axis::new(label, Scale::Linear) };
        (!lines.is_empty()).then(|| self.panel(axis, lines))
    }

    /// One stream's arrivals in each tick. For several streams it is the running total, because
    /// the median of bursts at different ticks is zero.
    pub fn arrivals(&self) -> Panel {
        let mut points = self.points(0, |row| Some(row.arrived as f64));
        let axis = |label| Axis { include: vec![0.0], ..Axis::new(label, Scale::Count) };
        if self.repeats.len() > 1 {
            let line = Line { markers: Markers::None, ..Line::new("", Style::NEUTRAL, points) };
            return self.panel(axis("points\narrived"), vec![line]);
        }
        let mut before = 0.0;
        for point in &mut points {
            point.y -= std::mem::replace(&mut before, point.y);
        }
        let bars = vec![Bars { label: String::new(), style: Style::NEUTRAL, points }];
        Panel { bars, ..self.panel(axis("arrivals"), Vec::new()) }
    }

    /// The lowest suboptimality of each repeat in which the algorithm got below the reference.
    pub(super) fn beats_reference(&self, algorithm: usize) -> Vec<f64> {
        let record = &self.results.record;
        let lowest = |repeat| {
            let rows =
                (1..=record.setting.ticks).map(|time| self.results.row(repeat, time, algorithm));
            rows.filter_map(|row| row.suboptimality).fold(0.0, f64::min)
        };
        self.repeats.clone().map(lowest).filter(|&low| low < -record.reference.floor()).collect()
    }

    fn panel(&self, y: Axis, lines: Vec<Line>) -> Panel {
        let ticks = self.results.record.setting.ticks;
        let first = if ticks < 10 || self.time == Scale::Log { 1.0 } else { 0.5 };
        let x = Axis { include: vec![first, ticks as f64], ..Axis::new(TIME, self.time.clone()) };
        let heights = || lines.iter().flat_map(|line| &line.points).map(|point| point.y);
        let message = if lines.is_empty() || heights().any(f64::is_finite) {
            ""
        } else if heights().any(f64::is_infinite) {
            "every algorithm diverged"
        } else {
            "nothing to measure"
        };
        Panel { message: message.to_owned(), lines, ..Panel::new(x, y) }
    }

    /// A line for each algorithm, in which a diverged repeat counts as infinitely bad.
    fn measured(&self, measure: Measure) -> Vec<Line> {
        let record = &self.results.record;
        let line = |algorithm| {
            let points = match measure.is_test_then_train() {
                true => self.pooled_points(algorithm, measure),
                false => self.points(algorithm, |row| measure.at(row, &record.setting)),
            };
            let last = |repeat| self.results.row(repeat, record.setting.ticks, algorithm);
            let diverged = self.repeats.clone().filter(|&at| last(at).status == Status::Diverged);
            let note = self.tally("diverged", diverged.count());
            Line { note, ..self.line(algorithm, points) }
        };
        self.shown().map(line).collect()
    }

    /// The places in the run's record of the algorithms that the roster shows.
    fn shown(&self) -> impl Iterator<Item = usize> {
        let own = &self.results.record.algorithms;
        self.roster.shown().filter_map(|shown| own.iter().position(|it| it.label == shown.label))
    }

    fn line(&self, algorithm: usize, points: Vec<Point>) -> Line {
        self.roster.line(&self.results.record.algorithms[algorithm].label, points)
    }

    fn points(&self, algorithm: usize, measure: impl Fn(&CurveRow) -> Option<f64>) -> Vec<Point> {
        let point =
            |time| self.point(time, |repeat| measure(self.results.row(repeat, time, algorithm)));
        (1..=self.results.record.setting.ticks).map(point).collect()
    }

    /// A tick that brings no row has no test-then-train score, and the line runs across it.
    fn pooled_points(&self, algorithm: usize, measure: Measure) -> Vec<Point> {
        let setting = &self.results.record.setting;
        let point = |span: RangeInclusive<usize>| {
            self.point(*span.end(), |repeat| {
                let rows = span.clone().map(|time| self.results.row(repeat, time, algorithm));
                measure.pooled(rows, setting)
            })
        };
        let points = spans(setting.ticks, &self.time).into_iter().map(point);
        points.filter(|point| !point.y.is_nan()).collect()
    }

    fn point(&self, time: usize, of_repeat: impl Fn(usize) -> Option<f64>) -> Point {
        let spread = Quartiles::of(self.repeats.clone().filter_map(of_repeat));
        let point = Point::of_quartiles(time as f64, spread);
        Point { band: point.band.filter(|_| self.repeats.len() > 1), ..point }
    }

    /// Says in how many of the repeats something happened, if in any.
    fn tally(&self, event: &str, count: usize) -> String {
        match (count, self.repeats.len()) {
            (0, _) => String::new(),
            (_, 1) => event.to_owned(),
            (_, repeats) => format!("{event} in {count} of {}", counted(repeats, "repeat")),
        }
    }
}
