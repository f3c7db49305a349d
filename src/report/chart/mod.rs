//! Figures as plain data, laid out once by plotters and saved as both PNG and SVG.
//!
//! ```
//! use strsaga::report::chart::{Axis, Figure, Line, Panel, Point, Scale, Style};
//!
//! let points = [10.0, 100.0, 1000.0].map(|n| Point::new(n, 1.0 / n));
//! let mut panel = Panel::new(Axis::new("n", Scale::Log), Axis::new("error", Scale::Log));
//! panel.lines.push(Line::new("1/n", Style::spare(0), points));
//! let drawing = Figure::grid("Statistical error", 1, vec![panel]).draw()?;
//! assert!(drawing.svg().starts_with("<svg"));
//! # Ok::<(), strsaga::report::ReportError>(())
//! ```

mod backend;
mod drawing;
mod figure;
mod geometry;
mod layout;
mod legend;
mod marks;
mod ruler;
mod style;
mod text;
mod ticks;

pub use drawing::Drawing;
pub use figure::{Axis, Bars, Figure, Line, Markers, Panel, Point, Row, Rule, Scale};
pub use style::{Dash, Shape, Style};

/// Plotters' coordinates are whole numbers, so they count hundredths of a typographic point.
const POINT: i32 = 100;

type Area<'a> = plotters::prelude::DrawingArea<backend::Recorder<'a>, plotters::coord::Shift>;
type Drawn<T = ()> = Result<T, plotters::prelude::DrawingAreaErrorKind<std::convert::Infallible>>;
