//! `strsaga train`.

mod choices;
mod clock;
mod feed;
mod progress;
mod session;

use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::Args;
use indicatif::HumanCount;
use strsaga::live::Learner;
use strsaga::output::Outputs;

use super::rows_input::RowsInput;
use super::{Failure, console, interrupt};
use choices::Choices;
use session::Session;

/// Train a linear model on LIBSVM rows as they come
///
/// Each row is first predicted, for the reported loss and error, and then learnt from. The model
/// is saved at intervals, at the end of the input, at a bad line, and on Ctrl-C or SIGTERM.
#[derive(Args)]
pub struct Train {
    #[command(flatten)]
    input: RowsInput,
    /// The model file, which is also the checkpoint
    #[arg(long, value_name = "PATH")]
    model: PathBuf,
    /// Go on from the model, with its settings. If FILE begins with the rows that the last run
    /// read, those are skipped; rows from standard input or a pipe all count as new
    #[arg(long)]
    resume: bool,
    /// With --resume: the pipe replays the last run's input, so skip the rows that it read
    #[arg(long, requires = "resume")]
    skip_seen: bool,
    /// Replace the model and the CSV file if they exist
    #[arg(long, conflicts_with = "resume")]
    overwrite: bool,
    /// Seconds between checkpoints
    #[arg(long, value_name = "SECONDS", default_value = "60", value_parser = seconds)]
    save_every: Duration,
    /// Count and skip bad lines, instead of stopping at the first
    #[arg(long)]
    skip_bad_lines: bool,
    /// Also write the progress to this CSV file; --resume appends to it
    #[arg(long, value_name = "PATH")]
    csv: Option<PathBuf>,
    /// Rows between lines of the CSV file. With --tick-seconds there is a line for each busy tick
    #[arg(long, value_name = "ROWS", default_value_t = 1000, requires = "csv")]
    #[arg(value_parser = clap::value_parser!(u64).range(1..), conflicts_with = "tick_seconds")]
    csv_every: u64,
    /// Tick by the clock: learn from each row at once, and keep improving between bursts
    #[arg(long, value_name = "SECONDS", value_parser = seconds, conflicts_with = "tick_rows")]
    tick_seconds: Option<Duration>,
    /// The most gradient computations in one tick of the clock (ρ) [default: no limit]
    #[arg(long, value_name = "N", requires = "tick_seconds")]
    #[arg(value_parser = clap::value_parser!(u64).range(1..))]
    tick_budget: Option<u64>,
    #[command(flatten)]
    choices: Choices,
}

impl Train {
    pub fn execute(self) -> Result<(), Failure> {
        let mut outputs = Outputs::beside([self.input.path().unwrap_or(Path::new("-"))]);
        let model = outputs.file(&self.model).map_err(Failure::input)?;
        let csv = self.csv.as_ref().map(|path| outputs.stream(path));
        let csv = csv.transpose().map_err(Failure::input)?;
        let lock = model.lock().map_err(Failure::input)?;
        if !lock.is_enforced() {
            console::warn("this file system has no locks, so nothing stops a second trainer");
        }
        let learner = self.learner()?;
        interrupt::defer()?;
        Session::new(&self, learner, csv)?.run()
    }

    fn learner(&self) -> Result<Learner, Failure> {
        let model = self.model.display();
        if self.resume {
            let learner = Learner::load(&self.model).map_err(Failure::input)?;
            self.choices.check_against(learner.settings())?;
            let rows = HumanCount(learner.status().tally.rows());
            console::note(format_args!("Resuming {model} after {rows} rows."));
            Ok(learner)
        } else if self.model.exists() && !self.overwrite {
            Err(Failure::Input(format!(
                "{model} exists. Go on from it with --resume, or replace it with --overwrite"
            )))
        } else {
            Learner::new(self.choices.settings()).map_err(Failure::input)
        }
    }
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let number = text.parse().ok().filter(|number| (1e-3..=1e9).contains(number));
    number.map(Duration::from_secs_f64).ok_or("give a number of seconds from 0.001 to 1e9")
}
