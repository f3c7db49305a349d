//! Why a figure could not be drawn.

use std::convert::Infallible;
use std::path::PathBuf;

use plotters::prelude::DrawingAreaErrorKind;

use super::Width;

/// Why a figure could not be laid out or encoded.
#[derive(Debug, thiserror::Error)]
pub enum ChartError {
    /// The panels would be too narrow to read.
    #[error("{width} is too narrow for {}", remedy(*columns, *enough))]
    TooNarrow {
        /// The width asked for.
        width: Width,
        /// The most panels in one row.
        columns: usize,
        /// A width that would do, if there is one.
        enough: Option<Width>,
    },
    /// A file's name does not say which format it should have.
    #[error("cannot tell the format of {}: end its name in .pdf, .svg or .png", .0.display())]
    Extension(PathBuf),
    /// Plotters could not lay the figure out.
    #[error("cannot draw the figure: {0}")]
    Layout(#[from] DrawingAreaErrorKind<Infallible>),
    /// The figure could not be converted to PDF or PNG.
    #[error("cannot encode the figure: {0}")]
    Encoding(String),
}

fn remedy(columns: usize, enough: Option<Width>) -> String {
    match (columns, enough) {
        (1, Some(enough)) => format!("this figure; make it at least {enough} wide"),
        (_, Some(enough)) => {
            format!("{columns} columns; use fewer, or make the figure at least {enough} wide")
        }
        (_, None) => format!("{columns} columns; use fewer"),
    }
}
