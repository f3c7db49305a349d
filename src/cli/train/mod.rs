//! `strsaga train`.

mod choices;
mod progress;

use std::num::NonZero;
use std::path::PathBuf;
use std::time::Duration;

use clap::Args;
use strsaga::data::Columns;
use strsaga::live::stream::{Report, Start, Training, TrainingOptions};

use super::columns::ColumnOptions;
use super::rows_input::RowsInput;
use super::{Failure, advice, console, interrupt};
use choices::Choices;
use progress::Table;

/// Train a linear model on rows as they come
///
/// Each row is first predicted, for the reported loss and error, and then learnt from. The model
/// is saved at intervals, at the end of the input, at a bad line, and on Ctrl-C or SIGTERM.
#[derive(Args)]
pub struct Train {
    #[command(flatten)]
    run: Run,
    #[command(
        flatten,
        next_help_heading = "Labels, and a table's columns by name or number from 1"
    )]
    columns: ColumnOptions,
    #[command(flatten)]
    choices: Choices,
}

#[derive(Args)]
struct Run {
    #[command(flatten)]
    input: RowsInput,
    /// The model file, which is also the checkpoint
    #[arg(long, value_name = "PATH")]
    model: PathBuf,
    /// Go on from the model, or start one if there is none. If FILE has the rows that the last
    /// run read, those are skipped; rows from standard input or a pipe all count as new
    #[arg(long)]
    resume: bool,
    /// With --resume: the pipe replays the last run's input, so skip the rows that it read
    #[arg(long, requires = "resume")]
    skip_seen: bool,
    /// Replace the model, the CSV file and the predictions if they exist
    #[arg(long, conflicts_with = "resume")]
    overwrite: bool,
    /// Seconds between checkpoints
    #[arg(long, value_name = "SECONDS", default_value = "60", value_parser = seconds)]
    save_every: Duration,
    /// Write each row's prediction, made before it is learnt, to this file or to - for standard
    /// output; --resume appends to it
    #[arg(long, value_name = "PATH")]
    predictions: Option<PathBuf>,
    /// Also write the progress to this CSV file; --resume appends to it
    #[arg(long, value_name = "PATH")]
    csv: Option<PathBuf>,
    /// Rows between lines of the CSV file. With --tick-seconds there is a line for each busy tick
    #[arg(long, value_name = "ROWS", default_value = "1000", requires = "csv")]
    #[arg(conflicts_with = "tick_seconds")]
    csv_every: NonZero<u64>,
    /// Tick by the clock: learn from each row at once, and keep improving between bursts
    #[arg(long, value_name = "SECONDS", value_parser = seconds, conflicts_with = "tick_rows")]
    tick_seconds: Option<Duration>,
    /// The most gradient computations in one tick of the clock (ρ) [default: no limit]
    #[arg(long, value_name = "N", requires = "tick_seconds")]
    tick_budget: Option<NonZero<u64>>,
}

impl Train {
    pub fn execute(self) -> Result<(), Failure> {
        interrupt::defer()?;
        let mut columns = Columns::from(self.columns);
        let positive = columns.positive.take();
        let training = Training::open(self.run.options(columns)).map_err(advice::of_stream)?;
        let settings = self.choices.over(training.saved_settings(), positive)?;
        if !settings.keeps_rows() {
            let tick_budget = self.run.tick_budget.map(|_| "--tick-budget");
            for option in self.choices.for_a_window().chain(tick_budget) {
                console::warn(format_args!(
                    "{option} has no effect, as {} keeps no window of rows. A new model with --l2 \
                     or --algorithm does",
                    settings.algorithm.name()
                ));
            }
        }
        let mut table = Table::new(settings.keeps_rows());
        let mut listener = |report| match report {
            Report::Progress(status) => table.update(status),
            Report::Finished(status) => table.print(status),
            report => advice::print(report),
        };
        training.run(settings, interrupt::requested, &mut listener).map_err(advice::of_stream)
    }
}

impl Run {
    fn options(&self, columns: Columns) -> TrainingOptions {
        let inputs = self.input.inputs(columns);
        let mut options = TrainingOptions::new(inputs, &self.model);
        options.start = match self {
            Self { overwrite: true, .. } => Start::Overwrite,
            Self { skip_seen: true, .. } => Start::Replay,
            Self { resume: true, .. } => Start::Resume,
            _ => Start::New,
        };
        options.save_every = self.save_every;
        options.skips_bad_lines = self.input.skip_bad_lines;
        (options.progress, options.progress_every) = (self.csv.clone(), self.csv_every);
        options.predictions = self.predictions.clone();
        (options.tick, options.tick_budget) = (self.tick_seconds, self.tick_budget);
        options
    }
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let number = text.parse().ok().filter(|number| (1e-3..=1e9).contains(number));
    number.map(Duration::from_secs_f64).ok_or("give a number of seconds from 0.001 to 1e9")
}
