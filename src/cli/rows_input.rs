//! The arguments that name a stream of rows.

use std::path::PathBuf;

use clap::Args;
use strsaga::data::Columns;
use strsaga::live::stream::Inputs;

#[derive(Args)]
pub struct RowsInput {
    /// LIBSVM rows or tables (CSV, TSV, ARFF, JSON Lines), plain or compressed: files, named
    /// pipes, or - for standard input
    #[arg(default_value = "-", value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Put this column of a table first on each line of predictions. It is no feature
    #[arg(long, value_name = "COLUMN")]
    id: Option<String>,
    /// Count and skip bad lines, instead of stopping at the first. Their prediction is nan
    #[arg(long)]
    pub skip_bad_lines: bool,
}

impl RowsInput {
    pub fn inputs(&self, columns: Columns) -> Inputs {
        let columns = Columns { id: self.id.as_deref().map(Into::into), ..columns };
        Inputs { paths: self.files.clone(), columns }
    }
}
