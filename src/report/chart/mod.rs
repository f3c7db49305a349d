//! Figures as plain data, laid out once by plotters and saved as SVG, PDF or PNG.
//!
//! ```
//! use strsaga::report::chart::{Axis, Figure, Line, Panel, Point, Scale, Style};
//!
//! let points = [10.0, 100.0, 1000.0].map(|n| Point::new(n, 1.0 / n));
//! let mut panel = Panel::new(Axis::new("n", Scale::Log), Axis::new("error", Scale::Log));
//! panel.lines.push(Line::new("1/n", Style::spare(0), points));
//! let drawing = Figure::grid("Statistical error", 1, vec![panel]).draw_at("3.25in".parse()?)?;
//! assert!(drawing.svg().starts_with("<svg"));
//! assert!(drawing.pdf()?.starts_with(b"%PDF"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod backend;
mod drawing;
mod error;
mod figure;
mod frame;
mod geometry;
mod layout;
mod legend;
mod marks;
mod metrics;
mod pen;
mod ruler;
mod style;
mod text;
mod thinning;
mod ticks;
mod width;

use backend::{Area, Drawn, INCH, POINT};
pub use drawing::{Drawing, Format};
pub use error::ChartError;
pub use figure::{Axis, Bars, Figure, Line, Markers, Panel, Point, Row, Rule, Scale};
pub use style::{Dash, Shape, Style};
pub use width::{Width, WidthError};
