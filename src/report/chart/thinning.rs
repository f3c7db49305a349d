//! Makes a long series legible. A line through all of its noise would be a smear that hides its
//! own dashes and its band, so each narrow column of the panel is drawn at its median.

use super::Point;

/// A series of no more points than this is drawn as it is.
const FEW_POINTS: usize = 300;
/// A spike reaches this many times as far from its column's median as nine columns in ten do.
const SPIKE: f64 = 2.0;

/// Takes and returns points whose panel is the unit square, which has so many columns.
///
/// A column's band joins the medians of its points' bands or, if they have none, spans their
/// values. The first point, the rare spikes, divergences and gaps of a whole column are kept.
pub(super) fn thin(points: Vec<Point>, columns: f64) -> Vec<Point> {
    if points.len() <= FEW_POINTS {
        return points;
    }
    let column = |point: &Point| (point.x * columns) as i64;
    let columns: Vec<_> = points.chunk_by(|a, b| column(a) == column(b)).map(Column::new).collect();
    let reaches = columns.iter().filter_map(|column| {
        let y = column.middle?.y;
        Some(column.finite.iter().map(|point| (point.y - y).abs()).fold(0.0, f64::max))
    });
    let usual_reach = quantile(reaches, 0.9).unwrap_or(0.0);

    let mut kept = Vec::new();
    for (index, Column { finite, middle, odd }) in columns.iter().enumerate() {
        let start = kept.len();
        if let Some(middle) = middle {
            let by_height = |a: &&Point, b: &&Point| a.y.total_cmp(&b.y);
            let extremes = [finite.iter().min_by(by_height), finite.iter().max_by(by_height)];
            let is_spike = |point: &&Point| (point.y - middle.y).abs() > SPIKE * usual_reach;
            let first = finite.first().filter(|_| index == 0);
            let spikes = extremes.into_iter().flatten().filter(is_spike);
            let real = spikes.chain(first);
            kept.extend(real.map(|point| Point { band: point.band.or(middle.band), ..*point }));
            // The line reaches its last x, but one noisy value there would look like a trend.
            let is_last = index + 1 == columns.len();
            kept.push(Point {
                x: if is_last { finite[finite.len() - 1].x } else { middle.x },
                ..*middle
            });
        } else {
            kept.extend(finite);
        }
        kept.extend(odd);
        kept[start..].sort_by(|a, b| a.x.total_cmp(&b.x));
    }
    kept
}

struct Column {
    finite: Vec<Point>,
    /// What stands for the finite points, if there are three or more.
    middle: Option<Point>,
    /// Its first divergence or, if it has no value at all, its gap.
    odd: Option<Point>,
}

impl Column {
    fn new(points: &[Point]) -> Self {
        let finite: Vec<_> = points.iter().filter(|point| point.y.is_finite()).copied().collect();
        let heights = |share| quantile(finite.iter().map(|point| point.y), share);
        let ends = |end: fn((f64, f64)) -> f64| {
            quantile(finite.iter().filter_map(|point| point.band.map(end)), 0.5)
        };
        let middle = heights(0.5).filter(|_| finite.len() >= 3).map(|y| {
            let band = ends(|band| band.0).zip(ends(|band| band.1));
            let band = band.or_else(|| heights(0.0).zip(heights(1.0)));
            Point { x: finite[finite.len() / 2].x, y, band }
        });
        let divergence = points.iter().find(|point| point.y == f64::INFINITY);
        let odd = divergence.or(points.first().filter(|_| finite.is_empty())).copied();
        Self { finite, middle, odd }
    }
}

fn quantile(values: impl Iterator<Item = f64>, share: f64) -> Option<f64> {
    let mut values: Vec<_> = values.collect();
    let rank = (values.len().checked_sub(1)? as f64 * share).round() as usize;
    Some(*values.select_nth_unstable_by(rank, f64::total_cmp).1)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Goes 0.4, 0.5, 0.6 and round again.
    fn noise() -> Vec<Point> {
        let point = |step| Point::new(f64::from(step) / 9e3, 0.4 + 0.1 * f64::from(step % 3));
        (0..9_000).map(point).collect()
    }

    #[test]
    fn noise_becomes_its_median_and_range_but_spikes_stay() {
        let mut points = noise();
        points[4_321].y = 0.95;
        let thinned = thin(points.clone(), 100.0);
        let off: Vec<_> = thinned.iter().filter(|it| it.y != 0.5).map(|it| (it.x, it.y)).collect();
        assert_eq!(off, [0, 4_321].map(|index| (points[index].x, points[index].y)));
        assert_eq!(thinned.len(), 102);
        assert_eq!(thinned[101].x, points[8_999].x);
        assert_eq!(thinned[10].band, Some((points[0].y, points[2].y)));
        assert!(thinned.is_sorted_by_key(|point| point.x));
    }

    #[test]
    fn wide_gaps_and_divergences_stay_but_narrow_gaps_close() {
        let mut points = noise();
        points.iter_mut().step_by(2).for_each(|point| point.y = f64::NAN);
        points[3_000..4_000].iter_mut().for_each(|point| point.y = f64::NAN);
        points[8_001..].iter_mut().for_each(|point| point.y = f64::INFINITY);
        let thinned = thin(points.clone(), 100.0);
        assert_eq!(thinned.split(|it| !it.y.is_finite()).filter(|it| !it.is_empty()).count(), 2);
        assert_eq!(thinned.iter().find(|it| it.y == f64::INFINITY), Some(&points[8_001]));
    }
}
