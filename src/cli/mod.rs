//! The command line: one file for each subcommand, and the only code that prints or exits.

use std::process::ExitCode;

use clap::Parser;

/// Experiments and training on streaming data.
#[derive(Parser)]
#[command(version)]
struct Cli {}

pub fn main() -> ExitCode {
    Cli::parse();
    ExitCode::SUCCESS
}
