//! The options that choose a table's columns.

use clap::Args;
use strsaga::data::{ColumnName, Columns, Label};

/// A table's columns, each by name or by number from 1.
#[derive(Args)]
#[command(next_help_heading = "Columns of a table, by name or by number from 1")]
pub struct ColumnOptions {
    /// The label's column [default: the last that has no other use]
    #[arg(long, value_name = "COLUMN")]
    label: Option<String>,
    /// The labels that count as positive, between commas
    #[arg(long, value_name = "LABELS", value_delimiter = ',', allow_hyphen_values = true)]
    positive: Vec<String>,
    /// Columns that are not used, between commas
    #[arg(long, value_name = "COLUMNS", value_delimiter = ',')]
    ignore: Vec<String>,
    /// Columns whose numbers are categories, between commas
    #[arg(long, value_name = "COLUMNS", value_delimiter = ',')]
    categorical: Vec<String>,
    /// The column that says how many times each row counts
    #[arg(long, value_name = "COLUMN")]
    weight: Option<String>,
    /// The column that says when each row came
    #[arg(long, value_name = "COLUMN")]
    time: Option<String>,
}

impl From<ColumnOptions> for Columns {
    fn from(options: ColumnOptions) -> Self {
        let column = ColumnName::Name;
        let positive: Vec<Label> = options.positive.iter().map(|it| Label::parse(it)).collect();
        Self {
            label: options.label.map(column),
            positive: Some(positive).filter(|labels| !labels.is_empty()),
            ignore: options.ignore.into_iter().map(column).collect(),
            categorical: options.categorical.into_iter().map(column).collect(),
            weight: options.weight.map(column),
            time: options.time.map(column),
            id: None,
        }
    }
}
