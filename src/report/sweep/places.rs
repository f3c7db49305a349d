//! Where a swept key's values lie on a horizontal axis.

use crate::report::chart::{Axis, Point, Scale};
use crate::report::words::{short_values, symbol};
use crate::sweep;

/// The share of the axis between neighbours that are drawn side by side.
const DODGE: f64 = 0.03;
/// The share of a word's place that its markers spread over.
const CATEGORY_WIDTH: f64 = 0.6;
/// The place of a word after numbers, as a share of their range.
const WORD_WIDTH: f64 = 0.3;
const MAX_LABELLED_VALUES: usize = 7;

pub(super) struct Places {
    pub axis: Axis,
    /// Each value's distance on the axis' scale, and for a word the width of its place.
    distances: Vec<(f64, Option<f64>)>,
    /// Of the numbers' distances.
    range: f64,
}

impl Places {
    /// Numbers stand where they belong, and words such as "auto" after them.
    pub fn of(swept: &sweep::Axis) -> Self {
        let label = symbol(&swept.key);
        let number = |value: &String| value.parse::<f64>().ok().filter(|it| it.is_finite());
        let mut numbers: Vec<f64> = swept.values.iter().filter_map(number).collect();
        numbers.sort_by(f64::total_cmp);
        if numbers.len() < swept.values.len().min(2) {
            let axis = Axis::new(label, Scale::Categories(short_values(swept)));
            let distances = (0..swept.values.len()).map(|at| (at as f64, Some(1.0))).collect();
            return Self { axis, distances, range: 0.0 };
        }
        let (low, high) = (numbers[0], numbers[numbers.len() - 1]);
        let scale = if low > 0.0 && high >= 8.0 * low { Scale::Log } else { Scale::Linear };
        let range = scale.distance(high) - scale.distance(low);
        let mut axis = Axis { include: numbers.clone(), ..Axis::new(label, scale.clone()) };
        let mut place = |value: &String| match number(value) {
            Some(number) => (scale.distance(number), None),
            None => {
                let width = WORD_WIDTH * range;
                let distance = scale.distance(high) + width * (axis.words.len() + 1) as f64;
                axis.words.push((scale.value(distance), value.clone()));
                axis.include.push(scale.value(distance + width / 3.0));
                (distance, Some(width))
            }
        };
        let distances = swept.values.iter().map(&mut place).collect();
        if numbers.len() <= MAX_LABELLED_VALUES || !axis.words.is_empty() {
            let stride = numbers.len().div_ceil(MAX_LABELLED_VALUES);
            axis.ticks = numbers.into_iter().step_by(stride).collect();
        }
        Self { axis, distances, range }
    }

    /// The places for one of `count` series. These stand side by side at a word and, if they are
    /// to `dodge`, at numbers too.
    pub fn of_series(&self, index: usize, count: usize, dodge: bool) -> Vec<f64> {
        let from_middle = index as f64 - (count - 1) as f64 / 2.0;
        let spacing = |width: Option<f64>| match width {
            Some(width) => CATEGORY_WIDTH * width / count as f64,
            None if dodge => self.range * DODGE.min(0.15 / count as f64),
            None => 0.0,
        };
        let place =
            |&(at, width): &(f64, _)| self.axis.scale.value(at + from_middle * spacing(width));
        self.distances.iter().map(place).collect()
    }

    /// A series' point for each value, from left to right and with a gap before each word.
    pub fn joined(&self, points: Vec<Point>) -> Vec<Point> {
        let gap = |point: &Point| Point::new(point.x, f64::NAN);
        let with_gap = |(point, (_, width)): (Point, &(f64, Option<f64>))| {
            width.map(|_| gap(&point)).into_iter().chain([point])
        };
        let mut points: Vec<_> =
            points.into_iter().zip(&self.distances).flat_map(with_gap).collect();
        points.sort_by(|one, other| one.x.total_cmp(&other.x));
        points
    }
}
