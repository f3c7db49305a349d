//! An axis fitted to its data. Plotters sees only positions from 0 to 1, because its own
//! logarithmic axis hangs on infinity and draws zero and NaN on the bottom edge.

use std::ops::Range;

use plotters::coord::ranged1d::{KeyPointHint, NoDefaultFormatting, Ranged, ValueFormatter};

use super::{Axis, Panel, Scale, ticks};

/// Keeps differences of values finite.
const LARGEST: f64 = 1e300;
/// How far the bars at one value of x reach to either side of it.
pub(super) const BAR_REACH: f64 = 0.4;

impl Scale {
    /// The value's distance from the scale's origin; NaN if it has no place on the scale.
    pub fn distance(&self, value: f64) -> f64 {
        match self {
            Self::Log if value > 0.0 => value.log10(),
            Self::Log => f64::NAN,
            Self::SignedLog(linear) if value.abs() <= *linear => value / linear,
            Self::SignedLog(linear) => (1.0 + (value.abs() / linear).log10()).copysign(value),
            _ => value,
        }
    }

    /// The inverse of [`Self::distance`].
    pub fn value(&self, distance: f64) -> f64 {
        let value = match self {
            Self::Log => 10_f64.powf(distance).max(f64::MIN_POSITIVE),
            Self::SignedLog(linear) if distance.abs() <= 1.0 => distance * linear,
            Self::SignedLog(linear) => {
                linear * 10_f64.powf(distance.abs() - 1.0).copysign(distance)
            }
            _ => distance,
        };
        value.clamp(-LARGEST, LARGEST)
    }

    /// The least and the greatest finite distance of these values.
    pub fn extent(&self, values: impl IntoIterator<Item = f64>) -> Option<(f64, f64)> {
        let distances = values.into_iter().map(|value| self.distance(value));
        distances
            .filter(|distance| distance.abs() <= LARGEST)
            .map(|distance| (distance, distance))
            .reduce(|(low, high), (next, _)| (low.min(next), high.max(next)))
    }
}

#[derive(Clone)]
pub(super) struct Ruler {
    scale: Scale,
    low: f64,
    high: f64,
    /// Positions and their labels.
    pub ticks: Vec<(f64, String)>,
    minor_ticks: Vec<f64>,
    /// Whether the last label is one that no reader could guess.
    ends_in_words: bool,
}

impl Ruler {
    /// The horizontal axis, which spans all the `stack`'s panels, with about `room` labels at most.
    pub fn horizontal(panel: &Panel, stack: &[&Panel], room: usize) -> Self {
        let axis = &panel.x;
        let values = stack.iter().flat_map(|panel| {
            let bars = panel.bars.iter().flat_map(|bars| &bars.points);
            let sides = bars.flat_map(|point| [point.x - BAR_REACH, point.x + BAR_REACH]);
            panel.points().map(|point| point.x).chain(sides).chain(panel.x.include.iter().copied())
        });
        let extent = match (&axis.scale, axis.scale.extent(values)) {
            (Scale::Categories(names), _) => Some((-0.5, names.len() as f64 - 0.5)),
            // An axis that starts next to zero looks cut off without that label.
            (Scale::Count, Some((low, high))) if low > 0.0 && low < high / 40.0 => {
                Some((0.0, high + 0.5))
            }
            (Scale::Count, Some((low, high))) => Some((low - 0.5, high + 0.5)),
            (_, extent) => extent.map(|extent| widen(extent, 0.04, 0.04)),
        };
        Self::new(axis, extent, room)
    }

    /// The vertical axis, with about `room` labels at most. A line of text takes `label_share` of it.
    pub fn vertical(panel: &Panel, room: usize, label_share: f64) -> Self {
        let axis = &panel.y;
        let base = (!panel.bars.is_empty()).then_some(0.0);
        let extent = match panel.y_limits {
            Some((low, high)) => axis.scale.extent([low, high]),
            None => {
                let heights = panel.points().flat_map(|point| point.heights());
                axis.scale.extent(heights.chain(axis.include.iter().copied()).chain(base))
            }
        };
        let extent = extent.map(|(low, high)| {
            let ruled = panel.rules.iter().any(|rule| {
                axis.scale.distance(rule.y) <= low + 1e-9
                    && axis.scale.distance(rule.y) >= low - 1e-9
            });
            let grounded = low == 0.0 && matches!(axis.scale, Scale::Linear | Scale::Count);
            // A rule's label needs room beneath it.
            let below = if ruled {
                1.06 * label_share / (1.0 - label_share)
            } else if grounded {
                0.0
            } else {
                0.04
            };
            widen((low, high), below, 0.06)
        });
        Self::new(axis, extent, room)
    }

    fn new(axis: &Axis, extent: Option<(f64, f64)>, room: usize) -> Self {
        let scale = axis.scale.clone();
        let (mut low, mut high) = extent.unwrap_or((0.0, 1.0));
        if high - low <= 1e-9 * high.abs().max(1.0 / LARGEST) {
            let reach = if scale == Scale::Linear && high != 0.0 { 0.1 * high.abs() } else { 1.0 };
            let reach = reach.max(1e-3 * high.abs()).max(1.0 / LARGEST);
            (low, high) =
                (if low == 0.0 && scale != Scale::Log { low } else { low - reach }, high + reach);
        }
        let (ticks, minor_ticks, ends_in_words) = (Vec::new(), Vec::new(), !axis.words.is_empty());
        let mut ruler = Self { scale, low, high, ticks, minor_ticks, ends_in_words };
        if extent.is_some() {
            let scale = &axis.scale;
            let (mut major, minor) = match axis.ticks.as_slice() {
                [] => ticks::choose(scale, scale.value(low), scale.value(high), room),
                chosen => (chosen.to_vec(), Vec::new()),
            };
            major.retain(|&value| (-1e-9..=1.0 + 1e-9).contains(&ruler.position(value)));
            let positions = major.iter().map(|&value| ruler.position(value));
            let words = axis.words.iter().map(|(at, word)| (ruler.position(*at), word.clone()));
            ruler.ticks = positions.zip(ticks::labels(scale, &major)).chain(words).collect();
            ruler.minor_ticks = minor.iter().map(|&value| ruler.position(value)).collect();
        }
        ruler
    }

    pub fn labels(&self) -> impl Iterator<Item = &str> {
        self.ticks.iter().map(|(_, label)| label.as_str())
    }

    pub fn relabel(&mut self, new: impl Fn(&str) -> String) {
        self.ticks.iter_mut().for_each(|(_, label)| *label = new(label));
    }

    /// `size` gives the share of the axis that a label takes.
    pub fn labels_collide(&self, size: impl Fn(&str) -> f64) -> bool {
        self.collide_at_stride(1, &size)
    }

    /// Keeps only every second, third, … label, if they would otherwise collide.
    pub fn drop_colliding_labels(&mut self, size: impl Fn(&str) -> f64) {
        let stride = (1..).find(|&stride| !self.collide_at_stride(stride, &size)).unwrap_or(1);
        let first = self.first_kept(stride);
        let dropped = self.ticks.iter_mut().enumerate().filter(|(at, _)| at % stride != first);
        dropped.for_each(|(_, (_, label))| label.clear());
    }

    fn first_kept(&self, stride: usize) -> usize {
        if self.ends_in_words { self.ticks.len().saturating_sub(1) % stride } else { 0 }
    }

    fn collide_at_stride(&self, stride: usize, size: &impl Fn(&str) -> f64) -> bool {
        let ticks = || self.ticks.iter().skip(self.first_kept(stride)).step_by(stride);
        let collide = |(a, b): (&(f64, String), &(f64, String))| {
            (b.0 - a.0).abs() < size(&a.1).midpoint(size(&b.1))
        };
        ticks().zip(ticks().skip(1)).any(collide)
    }

    /// 0 at one end of the axis and 1 at the other; NaN for a value that has no place on it.
    pub fn position(&self, value: f64) -> f64 {
        ((self.scale.distance(value) - self.low) / (self.high - self.low)).clamp(-1e6, 1e6)
    }
}

/// Adds shares of the extent's length at each end.
fn widen((low, high): (f64, f64), below: f64, above: f64) -> (f64, f64) {
    (low - below * (high - low), high + above * (high - low))
}

impl Ranged for Ruler {
    type FormatOption = NoDefaultFormatting;
    type ValueType = f64;

    fn map(&self, position: &f64, (start, end): (i32, i32)) -> i32 {
        start + (position.clamp(0.0, 1.0) * f64::from(end - start)).round() as i32
    }

    fn key_points<Hint: KeyPointHint>(&self, hint: Hint) -> Vec<f64> {
        if hint.weight().allow_light_points() {
            self.minor_ticks.clone()
        } else {
            self.ticks.iter().map(|(position, _)| *position).collect()
        }
    }

    fn range(&self) -> Range<f64> {
        0.0..1.0
    }
}

impl ValueFormatter<f64> for Ruler {
    fn format_ext(&self, position: &f64) -> String {
        let tick = self.ticks.iter().find(|(at, _)| at == position);
        tick.map(|(_, label)| label.clone()).unwrap_or_default()
    }
}
