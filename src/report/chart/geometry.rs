//! Thinning and clipping of curves whose panel is the unit square.

pub(super) type Position = (f64, f64);

/// A panel is this many columns wide, each about as wide as a line.
pub(super) const COLUMNS: f64 = 400.0;

/// The lowest and the highest point in each column, so that thinning loses no spike.
pub(super) fn extremes(curve: &[Position]) -> impl Iterator<Item = [Position; 2]> {
    let column = |point: &Position| (point.0 * COLUMNS) as i64;
    curve.chunk_by(move |a, b| column(a) == column(b)).map(|points| {
        points.iter().fold([points[0]; 2], |[low, high], &point| {
            [if point.1 < low.1 { point } else { low }, if point.1 > high.1 { point } else { high }]
        })
    })
}

/// The curve's ends, and its extremes in each column.
pub(super) fn thin(curve: &[Position]) -> Vec<Position> {
    let inner = extremes(curve).flat_map(|[a, b]| if a.0 <= b.0 { [a, b] } else { [b, a] });
    let mut kept: Vec<_> =
        curve.first().copied().into_iter().chain(inner).chain(curve.last().copied()).collect();
    kept.dedup();
    kept
}

/// Adds a point wherever the curve crosses the top or the bottom edge.
fn with_crossings(curve: &[Position]) -> Vec<Position> {
    let mut points: Vec<_> = curve.first().copied().into_iter().collect();
    for &[(x0, y0), (x1, y1)] in curve.array_windows() {
        for edge in if y0 < y1 { [0.0, 1.0] } else { [1.0, 0.0] } {
            if y0.min(y1) < edge && edge < y0.max(y1) {
                points.push((x0 + (x1 - x0) * (edge - y0) / (y1 - y0), edge));
            }
        }
        points.push((x1, y1));
    }
    points
}

pub(super) fn is_inside(point: &Position) -> bool {
    (0.0..=1.0).contains(&point.1)
}

/// The parts of a line that lie in the panel.
pub(super) fn clip_line(curve: &[Position]) -> Vec<Vec<Position>> {
    let points = with_crossings(curve);
    points.split(|point| !is_inside(point)).filter(|part| part.len() > 1).map(Vec::from).collect()
}

/// The part of a polygon that lies in the panel.
pub(super) fn clip_polygon(corners: &[Position]) -> Vec<Position> {
    with_crossings(corners).into_iter().map(|(x, y)| (x, y.clamp(0.0, 1.0))).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_is_cut_where_it_leaves_the_panel() {
        let parts = clip_line(&[(0.0, 0.5), (0.5, 1.5), (1.0, -0.5)]);
        assert_eq!(parts, [[(0.0, 0.5), (0.25, 1.0)], [(0.625, 1.0), (0.875, 0.0)]]);
    }

    #[test]
    fn thinning_keeps_spikes_and_ends() {
        let mut curve: Vec<_> = (0..10_000).map(|step| (f64::from(step) / 1e4, 0.5)).collect();
        curve[4_321].1 = 0.9;
        curve[4_322].1 = 0.1;
        let thinned = thin(&curve);
        assert!(thinned.len() < 2 * COLUMNS as usize);
        assert!([0, 4_321, 4_322, 9_999].iter().all(|&index| thinned.contains(&curve[index])));
        assert!(thinned.is_sorted_by_key(|point| point.0));
    }
}
