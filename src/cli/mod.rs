//! The command line: one file for each subcommand, and the only code that prints or exits.
//!
//! A subcommand is a `clap::Args` type with `fn execute(self) -> Result<(), Failure>`. It writes
//! through `console`, which never panics on a closed pipe.

mod advice;
mod checks;
mod columns;
mod compare;
mod console;
mod data;
mod export;
mod failure;
mod figure;
mod init;
mod inspect;
mod interrupt;
mod manual;
mod options;
mod plot;
mod predict;
mod progress;
mod reproduce;
mod rows_input;
mod run;
mod saving;
mod selecting;
mod sweep;
mod table;
mod theory;
mod threads;
mod train;

use std::ffi::OsString;

use clap::{CommandFactory, Parser, Subcommand};

use failure::Failure;

/// Experiments and training on streaming data.
#[derive(Parser)]
#[command(name = "strsaga", version, after_help = failure::EXIT_STATUSES)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
#[allow(clippy::large_enum_variant, reason = "there is only ever one")]
enum Command {
    Data(data::Data),
    Init(init::Init),
    Run(run::Run),
    Plot(plot::Plot),
    Sweep(sweep::Sweep),
    Figure(figure::Figure),
    Table(table::Table),
    Compare(compare::Compare),
    Train(train::Train),
    Predict(predict::Predict),
    Export(export::Export),
    Inspect(inspect::Inspect),
    Theory(theory::Theory),
    Reproduce(reproduce::Reproduce),
    Schema(manual::Schema),
    Completions(manual::Completions),
    Man(manual::Man),
}

pub fn main(args: impl IntoIterator<Item = OsString>) -> u8 {
    let outcome = match Cli::parse_from(args).command {
        Command::Data(command) => command.execute(),
        Command::Init(command) => command.execute(),
        Command::Run(command) => command.execute(),
        Command::Plot(command) => command.execute(),
        Command::Sweep(command) => command.execute(),
        Command::Figure(command) => command.execute(),
        Command::Table(command) => command.execute(),
        Command::Compare(command) => command.execute(),
        Command::Train(command) => command.execute(),
        Command::Predict(command) => command.execute(),
        Command::Export(command) => command.execute(),
        Command::Inspect(command) => command.execute(),
        Command::Theory(command) => command.execute(),
        Command::Reproduce(command) => command.execute(),
        Command::Schema(command) => command.execute(),
        Command::Completions(command) => command.execute(Cli::command()),
        Command::Man(command) => command.execute(Cli::command()),
    };
    match outcome {
        Err(failure) => failure.report(),
        Ok(()) => interrupt::exit_status(),
    }
}
