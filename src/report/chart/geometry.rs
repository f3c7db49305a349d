//! Clipping of curves whose panel is the unit square.

pub(super) type Position = (f64, f64);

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
}
