//! How each algorithm's score depends on its step size, from what tuning tried.

use super::chart::{Axis, Line, Markers, Panel, Point, Scale};
use super::roster::Roster;
use crate::algorithm::{Choice, STEP_SIZE};
use crate::results::{Candidate, Measure, Results};

pub(super) const LEGEND_NOTE: &str = "on the pilot streams; tuning chose each line's lowest point";
/// A suboptimality this many times the worst algorithm's best is off the scale.
const SUBOPTIMALITY_CEILING: f64 = 100.0;
/// So is a loss this many times that.
const LOSS_CEILING: f64 = 1.5;

/// The panel, unless no step size was tuned.
pub(super) fn panel(results: &Results, roster: &Roster) -> Option<Panel> {
    let line = |label: &str| {
        Some(Line { markers: Markers::All, ..roster.line(label, points(&results.tuning, label)?) })
    };
    let lines: Vec<Line> = roster.shown().filter_map(|it| line(&it.label)).collect();
    lines.first()?;

    let setting = &results.record.setting;
    let measure = Measure::lead(setting);
    let (scale, ceiling) = match measure.is_suboptimality() {
        true => (Scale::Log, SUBOPTIMALITY_CEILING),
        false => (Scale::Linear, LOSS_CEILING),
    };
    let best = |line: &Line| line.points.iter().map(|it| it.y).fold(f64::INFINITY, f64::min);
    let worst_best = lines.iter().map(best).filter(|y| y.is_finite()).fold(0.0, f64::max);
    let heights = lines.iter().flat_map(|line| &line.points).map(|point| point.y);
    let extent = scale.extent(heights.filter(|&y| y <= ceiling * worst_best));
    let y_limits = extent.map(|(low, high)| (scale.value(low), scale.value(high)));
    let axes = (Axis::new("step size", Scale::Log), Axis::new(measure.title(setting.loss), scale));
    Some(Panel { lines, y_limits, ..Panel::new(axes.0, axes.1) })
}

/// The candidates that differ from the chosen one in their step size alone.
fn points(tuning: &[Candidate], label: &str) -> Option<Vec<Point>> {
    let own = || tuning.iter().filter(|candidate| candidate.algorithm == label);
    let chosen = &own().find(|candidate| candidate.chosen)?.settings;
    let point = |Candidate { settings, score, .. }: &Candidate| {
        let alike =
            chosen.iter().all(|(name, it)| name == STEP_SIZE || settings.get(name) == Some(it));
        match settings.get(STEP_SIZE)? {
            Choice::Number(step) if alike => Some(Point::new(*step, *score)),
            _ => None,
        }
    };
    let mut points: Vec<Point> = own().filter_map(point).collect();
    points.sort_by(|one, other| one.x.total_cmp(&other.x));
    (!points.is_empty()).then_some(points)
}
