//! The options with which `figure` and `table` choose their runs.

use std::path::PathBuf;

use clap::{Args, ValueHint};
use strsaga::experiment::results::Measure;
use strsaga::report::{ReportError, Selection};

use super::Failure;
use super::threads::Threads;

#[derive(Args)]
pub struct Selecting {
    /// Folders of runs or sweeps; a sweep stands for its cells
    #[arg(value_name = "DIR", required = true, value_hint = ValueHint::DirPath)]
    folders: Vec<PathBuf>,
    /// One or more measures, such as test_loss,test_auc [default: late_suboptimality, or next_loss
    /// for rows in a fixed order]
    #[arg(long = "measure", value_name = "M", value_delimiter = ',')]
    pub measures: Vec<Measure>,
    /// Keep only the cells with this value, as in --where budget.ratio=5; can be repeated
    #[arg(long = "where", value_name = "KEY=VALUE")]
    conditions: Vec<String>,
    /// Show only these labels, in this order
    #[arg(long, value_name = "LABEL,...", value_delimiter = ',')]
    algorithms: Vec<String>,
    /// Rename an algorithm, a data set or a swept value; can be repeated
    #[arg(long, value_name = "LABEL=TEXT")]
    rename: Vec<String>,
    #[command(flatten)]
    threads: Threads,
}

impl Selecting {
    pub fn selection(&self) -> Result<Selection, Failure> {
        self.threads.start()?;
        let at = |option| move |error: ReportError| Failure::Input(format!("{option}: {error}"));
        let all = Selection::of(&self.folders).map_err(Failure::input)?;
        let renamed = all.renamed(&self.rename).map_err(at("--rename"))?;
        let cells = renamed.cells(&self.conditions).map_err(at("--where"))?;
        cells.algorithms(&self.algorithms).map_err(at("--algorithms"))
    }
}
