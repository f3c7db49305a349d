//! Results go to standard output; notes and warnings to standard error.

use std::fmt::Display;
use std::io::{self, Write};
use std::time::Duration;

use indicatif::HumanDuration;

use super::Failure;

/// Prints a result, ending in one newline. If nobody reads it, the command still finishes, so
/// that its files and exit status are the same.
pub fn print(text: impl Display) -> Result<(), Failure> {
    let text = text.to_string();
    match writeln!(io::stdout(), "{}", text.trim_end_matches('\n')).map_err(Failure::output) {
        Err(Failure::ClosedPipe) => Ok(()),
        outcome => outcome,
    }
}

pub fn print_json(value: &serde_json::Value) -> Result<(), Failure> {
    print(format_args!("{value:#}"))
}

/// Prints a line on standard error.
pub fn note(text: impl Display) {
    // There is nowhere left to report a failure to.
    let _ = writeln!(io::stderr(), "{text}");
}

pub fn warn(text: impl Display) {
    note(format_args!("warning: {text}"));
}

/// Says how long work will take if that is minutes or more, also where no bar is drawn.
pub fn announce(core_time: Duration) {
    let time = core_time / rayon::current_num_threads() as u32;
    if time > Duration::from_secs(120) {
        note(format_args!("This will take roughly {}.", HumanDuration(time)));
    }
}

/// A loss, an error or a weight, with five decimals or four digits.
pub fn score(score: Option<f64>) -> String {
    match score {
        None => "-".into(),
        Some(score) if (1e-3..1e5).contains(&score.abs()) || score == 0.0 => format!("{score:.5}"),
        Some(score) => format!("{score:.3e}"),
    }
}
