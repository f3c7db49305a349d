//! The vertical range of a panel of curves over time, such that no outlier flattens the rest.

use super::chart::{Line, Point, Scale};

/// What lies in this first share of the time axis is a curve's transient.
const TRANSIENT: f64 = 0.1;
/// Transients and diverging curves may stretch each end of the range by this share.
const STRETCH: f64 = 0.5;

fn settled<'a>(line: &'a Line, time: &Scale) -> impl Iterator<Item = &'a Point> + use<'a> {
    let start = line.points.iter().take_while(|point| point.y.is_nan()).count();
    let measured = &line.points[start..];
    let length = measured.len() as f64;
    let transient =
        if *time == Scale::Log { length.powf(TRANSIENT) - 0.5 } else { length * TRANSIENT };
    measured[transient as usize..].iter()
}

fn diverges(line: &Line) -> bool {
    line.points.iter().any(|point| point.y == f64::INFINITY)
}

/// The lowest of the curves' peaks: how large a value is that has not blown up.
pub(super) fn tamest_peak(lines: &[Line]) -> Option<f64> {
    let peak = |line: &Line| line.points.iter().map(|point| point.y).fold(f64::NAN, f64::max);
    let first = |line: &Line| line.points.iter().map(|point| point.y).find(|y| y.is_finite());
    let peaks = lines.iter().map(peak).filter(|peak| peak.is_finite());
    peaks.reduce(f64::min).or_else(|| lines.iter().filter_map(first).reduce(f64::min))
}

/// The range of the settled curves up to `ceiling`, stretched a little towards everything else.
pub(super) fn limits(
    lines: &[Line],
    [time, scale]: [&Scale; 2],
    ceiling: f64,
) -> Option<(f64, f64)> {
    let heights = || lines.iter().flat_map(|line| &line.points).flat_map(Point::heights);
    let (lowest, highest) = scale.extent(heights())?;
    let core = lines.iter().filter(|line| !diverges(line)).flat_map(|line| settled(line, time));
    let core = scale.extent(core.map(|point| point.y).filter(|&y| y <= ceiling));
    let (low, high) = core.or_else(|| scale.extent(heights().filter(|&y| y <= ceiling)))?;
    // Flat curves have no detail to lose.
    let slack = if high > low { STRETCH * (high - low) } else { f64::INFINITY };
    let top = highest.min(high + slack).min(scale.distance(ceiling).max(high));
    Some((scale.value(lowest.max(low - slack)), scale.value(top)))
}
