//! Tables, plots and HTML, from saved results only.
//!
//! Every kind of results is [`Illustrated`]. [`chart`], [`Table`] and [`Report`] are plain data.

pub mod chart;
mod curves;
mod files;
mod floor;
mod html;
mod illustrated;
mod limits;
mod paper;
mod redraw;
mod run;
mod scores;
mod sweep;
mod table;
mod text;
mod theory;

pub use crate::number::{counted, short_number};
pub use curves::{Curves, algorithm_line};
pub use files::ReportError;
pub use html::{Block, Report, Section};
pub use illustrated::Illustrated;
pub use paper::claims_table;
pub use redraw::{Redrawn, redraw};
pub use scores::score_table;
pub use sweep::{sweep_figure, sweep_scores};
pub use table::Table;
pub use theory::theory_tables;
