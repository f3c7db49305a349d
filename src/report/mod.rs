//! Tables, plots and HTML, from saved results only.
//!
//! [`chart`], [`Table`] and [`Report`] are plain data. The rest
//! fills them from a run's [`Results`](crate::results::Results).

pub mod chart;
mod curves;
mod floor;
mod html;
mod limits;
mod paper;
mod run;
mod scores;
mod sweep;
mod table;
mod theory;

use std::io::{self, Write};
use std::path::PathBuf;

use atomic_write_file::AtomicWriteFile;

use crate::results::folder::is_signed;

pub use crate::number::{counted, short_number};
pub use curves::{Curves, algorithm_line};
pub use html::{Block, Report, Section};
pub use paper::{PAPER_TITLE, claims_table, draw_paper, draw_paper_section};
pub use run::{draw_figures, draw_run, run_section, run_title};
pub use scores::{score_table, scores};
pub use sweep::{Measure, draw_sweep, draw_sweep_section, sweep_figure, sweep_scores, sweep_title};
pub use table::Table;
pub use theory::{draw_theory, draw_theory_section, theory_tables, theory_title};

/// Why a figure or a report could not be made.
#[derive(Debug, thiserror::Error)]
pub enum ReportError {
    /// A repeat was asked for that the run does not have.
    #[error("there is no repeat {repeat}: the run has {repeats}, numbered from 0")]
    NoSuchRepeat {
        /// The one asked for.
        repeat: usize,
        /// How many there are.
        repeats: usize,
    },
    /// A figure's or a report's place is taken by someone else's file.
    #[error("{} was not drawn by strsaga; move it away, then run `strsaga plot`", .0.display())]
    ForeignFile(PathBuf),
    /// A file could not be written.
    #[error("cannot write {}: {cause}", path.display())]
    Write {
        /// The file.
        path: PathBuf,
        /// What the system said.
        cause: io::Error,
    },
    /// Plotters could not lay a figure out.
    #[error("cannot draw the figure: {0}")]
    Layout(#[from] plotters::prelude::DrawingAreaErrorKind<std::convert::Infallible>),
    /// A picture could not be encoded.
    #[error("cannot encode the figure: {0}")]
    Png(#[from] png::EncodingError),
    /// The HTML template failed.
    #[error("cannot fill in the report: {0}")]
    Template(#[from] minijinja::Error),
}

/// Writes atomically, and replaces only what strsaga drew.
fn write_file(path: PathBuf, content: &[u8]) -> Result<PathBuf, ReportError> {
    if path.is_file() && !is_signed(&path) {
        return Err(ReportError::ForeignFile(path));
    }
    let written = AtomicWriteFile::open(&path).and_then(|mut file| {
        file.write_all(content)?;
        file.commit()
    });
    match written {
        Ok(()) => Ok(path),
        Err(cause) => Err(ReportError::Write { path, cause }),
    }
}

/// The text with spaces for the characters that XML forbids or that a terminal would obey.
fn printable(text: &str) -> String {
    text.replace(|c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}'), " ")
}

