//! The sizes of type, lines and gaps, which shrink with a figure's columns.

use super::POINT;
use super::text::Font;

#[derive(Clone, Copy)]
pub(super) struct Metrics {
    pub title: Font,
    pub body: Font,
    /// Never under 7 pt.
    pub small: Font,
    pub margin: i32,
    pub gap: i32,
    pub tick: i32,
    pub line_width: u32,
    pub thin_width: u32,
    pub marker_radius: i32,
    /// The distance between a line's few markers.
    pub marker_spacing: i32,
}

impl Metrics {
    /// For a figure that is seen alone, and may be scaled down.
    pub fn screen() -> Self {
        Self { margin: 8 * POINT, ..Self::blend(1.0) }
    }

    /// For a figure that is printed as it is, on a page that has margins of its own.
    pub fn print(column_width: i32) -> Self {
        Self::blend((f64::from(column_width / POINT - 150) / 250.0).clamp(0.0, 1.0))
    }

    /// `roominess` goes from 0 for the smallest legible sizes to 1 for the largest.
    fn blend(roominess: f64) -> Self {
        let points = |least: f64, most: f64| least + (most - least) * roominess;
        let length = |least, most| (points(least, most) * f64::from(POINT)).round() as i32;
        let font = |least, most, bold| Font {
            size: (2.0 * points(least, most)).round() as i32 * POINT / 2,
            bold,
        };
        Self {
            title: font(8.5, 11.0, true),
            body: font(7.0, 9.0, false),
            small: font(7.0, 8.0, false),
            margin: 3 * POINT / 2,
            gap: length(2.5, 4.0),
            tick: length(1.6, 2.5),
            line_width: length(0.85, 1.3) as u32,
            thin_width: length(0.5, 0.7) as u32,
            marker_radius: length(1.75, 2.4),
            marker_spacing: length(32.0, 55.0),
        }
    }
}
