//! `strsaga compare`.

use std::path::PathBuf;

use clap::{Args, ValueHint};
use strsaga::experiment::results::{Measure, compare};
use strsaga::report::{self, Selection};

use super::threads::Threads;
use super::{Failure, console};
use crate::number::counted;

/// Compare two runs or two sweeps of one experiment, and exit with 1 if anything got worse
#[derive(Args)]
pub struct Compare {
    /// The folder of the earlier run or sweep
    #[arg(value_hint = ValueHint::DirPath)]
    old: PathBuf,
    /// The folder of the later one
    #[arg(value_hint = ValueHint::DirPath)]
    new: PathBuf,
    /// A score may get worse by this share, beyond chance, before that is a regression
    #[arg(long, value_name = "SHARE", default_value_t = 0.05, allow_negative_numbers = true)]
    margin: f64,
    /// One or more measures [default: test_loss, and late_suboptimality or next_loss]
    #[arg(long = "measure", value_name = "M", value_delimiter = ',')]
    measures: Vec<Measure>,
    /// Print JSON in place of the table
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    threads: Threads,
}

impl Compare {
    pub fn execute(self) -> Result<(), Failure> {
        self.threads.start()?;
        let sides =
            |folder| Selection::of([folder]).and_then(|it| it.sides()).map_err(Failure::input);
        let (old, new) = (sides(&self.old)?, sides(&self.new)?);
        let comparison = compare(&old, &new, &self.measures, self.margin).map_err(|error| {
            let (old, new) = (self.old.display(), self.new.display());
            Failure::Input(format!("cannot compare {old} with {new}: {error}"))
        })?;
        let regressions = comparison.regressions().count();
        if self.json {
            let mut json = serde_json::json!(comparison);
            json["regressions"] = regressions.into();
            console::print_json(&json)?;
        } else {
            console::print(report::changes_table(&comparison))?;
        }
        match regressions {
            0 => Ok(()),
            _ => Err(Failure::Check(format!("{} got worse", counted(regressions, "score")))),
        }
    }
}
