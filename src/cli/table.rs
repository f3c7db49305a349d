//! `strsaga table`.

use clap::{Args, ValueEnum};

use super::selecting::Selecting;
use super::{Failure, console};

/// Print a table for a paper: data sets by algorithms, with intervals and the best in bold
#[derive(Args)]
pub struct Table {
    #[command(flatten)]
    selecting: Selecting,
    /// The format to print
    #[arg(long, value_enum, default_value_t = Format::Latex)]
    format: Format,
    /// Add each algorithm's paired ratio to this one
    #[arg(long, value_name = "LABEL")]
    versus: Option<String>,
    /// In LaTeX and Markdown, give each algorithm a row and each run a column
    #[arg(long)]
    transpose: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    /// A tabular for the package booktabs
    Latex,
    /// A table as GitHub reads it
    Markdown,
    /// A line for each run and algorithm, with numbers that are not rounded
    Csv,
}

impl Table {
    pub fn execute(self) -> Result<(), Failure> {
        let selection = self.selecting.selection()?;
        let ranking = selection.ranking(&self.selecting.measures, self.versus.as_deref());
        let ranking = ranking.map_err(Failure::input)?;
        let ranking = if self.transpose { ranking.transposed() } else { ranking };
        console::print(match self.format {
            Format::Latex => ranking.latex(),
            Format::Markdown => ranking.markdown(),
            Format::Csv => ranking.csv(),
        })
    }
}
