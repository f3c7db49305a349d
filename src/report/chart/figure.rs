//! What a figure shows.

use super::Style;

/// A title, one legend, and rows of panels. The legend lists each labelled series once, and
/// neighbouring panels with the same axis label show it once.
#[derive(Clone, Debug, Default)]
pub struct Figure {
    /// The first line, in bold. Any text in a figure may be empty, and then takes no room.
    pub title: String,
    /// Smaller text under the title.
    pub subtitle: String,
    /// The legend's last words, such as "median and quartiles of 5 repeats".
    pub legend_note: String,
    /// Leaves the legend out, with its note.
    pub hide_legend: bool,
    /// From top to bottom.
    pub rows: Vec<Row>,
}

impl Figure {
    /// Panels of one height, filled in row by row.
    pub fn grid(title: impl Into<String>, columns: usize, panels: Vec<Panel>) -> Self {
        let row = |panels: &[Panel]| Row { height: 1.0, panels: panels.to_vec() };
        let rows = panels.chunks(columns.max(1)).map(row).collect();
        Self { title: title.into(), rows, ..Self::default() }
    }

    pub(super) fn panels(&self) -> impl Iterator<Item = &Panel> {
        self.rows.iter().flat_map(|row| &row.panels)
    }

    /// Whether the legend can take the lines' notes: it can if they are all of one panel.
    pub(super) fn notes_in_legend(&self) -> bool {
        let is_one_stack = self.panels().filter(|panel| !panel.shares_x).count() == 1;
        is_one_stack && !self.hide_legend && self.panels().all(|panel| panel.title.is_empty())
    }
}

/// Panels side by side.
#[derive(Clone, Debug)]
pub struct Row {
    /// 1 for an ordinary panel, about 0.25 for a strip.
    pub height: f64,
    /// From left to right.
    pub panels: Vec<Panel>,
}

/// One pair of axes.
#[derive(Clone, Debug, Default)]
pub struct Panel {
    /// Stands above the panel.
    pub title: String,
    /// The horizontal axis, which always spans all the points.
    pub x: Axis,
    /// The vertical axis.
    pub y: Axis,
    /// The ends of the vertical axis; by default it spans all points and bands. What lies beyond
    /// is cut off, and arrowheads on the edge say so.
    pub y_limits: Option<(f64, f64)>,
    /// Has one horizontal axis with the panel below, and leaves its labels to that panel.
    pub shares_x: bool,
    /// The first is drawn on top.
    pub lines: Vec<Line>,
    /// Several series stand side by side.
    pub bars: Vec<Bars>,
    /// Shown where they fall within the vertical axis.
    pub rules: Vec<Rule>,
    /// Written across the middle, to say why the panel is empty.
    pub message: String,
}

impl Panel {
    /// An empty panel.
    pub fn new(x: Axis, y: Axis) -> Self {
        Self { x, y, ..Self::default() }
    }

    pub(super) fn points(&self) -> impl Iterator<Item = &Point> {
        let bars = self.bars.iter().flat_map(|bars| &bars.points);
        self.lines.iter().flat_map(|line| &line.points).chain(bars)
    }
}

/// One direction of a panel.
#[derive(Clone, Debug, Default)]
pub struct Axis {
    /// What is measured.
    pub label: String,
    /// How values become distances.
    pub scale: Scale,
    /// Values that the axis reaches even if no point does.
    pub include: Vec<f64>,
    /// The values to label; round ones if this is empty.
    pub ticks: Vec<f64>,
    /// Places beyond the last number that stand for words, such as "auto".
    pub words: Vec<(f64, String)>,
}

impl Axis {
    /// An axis that fits its data.
    pub fn new(label: impl Into<String>, scale: Scale) -> Self {
        Self { label: label.into(), scale, ..Self::default() }
    }
}

/// How values become distances.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Scale {
    /// In proportion.
    #[default]
    Linear,
    /// In proportion, and labelled at whole numbers only.
    Count,
    /// Logarithmic. A value that is not positive leaves a gap.
    Log,
    /// Logarithmic on both sides of zero, and linear within this power of ten of it.
    SignedLog(f64),
    /// These names, at 0, 1, 2, …
    Categories(Vec<String>),
}

/// One value of a series.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Point {
    /// The horizontal position.
    pub x: f64,
    /// NaN leaves a gap. Infinity means divergence: the line ends with a cross on the top edge.
    pub y: f64,
    /// The lower and upper end of a band around `y`.
    pub band: Option<(f64, f64)>,
}

impl Point {
    /// A point without a band.
    pub fn new(x: f64, y: f64) -> Self {
        Self { x, y, band: None }
    }

    /// The value and the ends of its band.
    pub fn heights(&self) -> [f64; 3] {
        let (lower, upper) = self.band.unwrap_or((self.y, self.y));
        [lower, self.y, upper]
    }
}

/// A curve and its band. If a panel has more than six bands, they become whiskers at the markers.
///
/// A curve of more than 300 points is drawn through their median in each 3 to 4 pt of its width,
/// and through its rare spikes. If it has no band, it gets one that spans the values left out.
#[derive(Clone, Debug)]
pub struct Line {
    /// Its name in the legend; empty to stay out of it.
    pub label: String,
    /// A caveat. It follows the label in the legend or, among several panels, its panel's title.
    pub note: String,
    /// Colour, dash and marker shape.
    pub style: Style,
    /// Which points get a marker.
    pub markers: Markers,
    /// In increasing order of x.
    pub points: Vec<Point>,
}

impl Line {
    /// A line with a few markers.
    pub fn new(
        label: impl Into<String>,
        style: Style,
        points: impl IntoIterator<Item = Point>,
    ) -> Self {
        let (label, points) = (label.into(), points.into_iter().collect());
        Self { label, note: String::new(), style, markers: Markers::Few, points }
    }

    pub(super) fn label_and_note(&self) -> String {
        let joint = if self.label.is_empty() || self.note.is_empty() { "" } else { ": " };
        format!("{}{joint}{}", self.label, self.note)
    }
}

/// Which points of a line get a marker. A point without neighbours always does.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Markers {
    /// For a fitted or theoretical curve.
    None,
    /// Enough to tell lines apart without colour.
    Few,
    /// For a handful of measurements.
    All,
}

/// Bars that rise from zero, or from the bottom of a logarithmic axis. Bands become whiskers.
#[derive(Clone, Debug)]
pub struct Bars {
    /// Its name in the legend; empty to stay out of it.
    pub label: String,
    /// Only the colour is used.
    pub style: Style,
    /// At whole values of x, in increasing order.
    pub points: Vec<Point>,
}

/// A horizontal reference line.
#[derive(Clone, Debug)]
pub struct Rule {
    /// Its height.
    pub y: f64,
    /// Written under it. A narrow panel shows only what precedes a colon.
    pub label: String,
    /// Shades what lies below, to mark a floor.
    pub floor: bool,
}
