//! Tables, plots and HTML, from saved results only.
//!
//! Every kind of results is [`Illustrated`], and a [`Selection`] of runs gives the figures and
//! tables of a paper. [`chart`], [`Table`] and [`Report`] are plain data.
//!
//! `run`, `sweep`, `theory` and `paper` illustrate one kind of results each, and `redraw` all that
//! lie below a folder. `grid` draws a selection, and `ranking` sets it as a table.

mod changes;
pub mod chart;
mod curves;
mod design;
mod error;
mod facets;
mod files;
mod floor;
mod grid;
mod html;
mod illustrated;
mod limits;
mod memory;
mod paper;
mod pooling;
mod ranking;
mod redraw;
mod roster;
mod run;
mod score_text;
mod scores;
mod selection;
mod stack;
mod step_size;
mod sweep;
mod table;

mod theory;
mod words;

pub use changes::changes_table;
pub use curves::Curves;
pub use design::{Against, Design, Strip};
pub use error::ReportError;
pub use html::{Block, Report, Section};
pub use illustrated::Illustrated;
pub use paper::claims_table;
pub use ranking::Ranking;
pub use redraw::{Redrawn, redraw};
pub use roster::algorithm_line;
pub use scores::score_table;
pub use selection::Selection;
pub use sweep::{draw_sweep, sweep_figure, sweep_scores};
pub use table::Table;
pub use theory::theory_tables;
