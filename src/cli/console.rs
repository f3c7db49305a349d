//! Results go to standard output; notes, warnings and progress to standard error.

use std::fmt::Display;
use std::io::{self, Write};
use std::time::Duration;

use indicatif::{HumanDuration, ProgressBar, ProgressFinish, ProgressStyle};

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

/// A bar that is drawn only on a terminal, and vanishes when dropped.
pub struct Progress(ProgressBar);

impl Progress {
    const STEPS: u64 = 1000;

    /// For work whose finished share is known: see [`Self::set_share`].
    pub fn of_work(label: impl Into<String>) -> Self {
        let progress =
            Self::new(label, "{msg} {wide_bar} {percent:>3}% {elapsed}", Some(Self::STEPS));
        // One tick may take hours, and the bar must show meanwhile.
        if !progress.0.is_hidden() {
            progress.0.enable_steady_tick(Duration::from_millis(250));
        }
        progress
    }

    /// For a download: see [`Self::set_bytes`]. Nothing is drawn until the first bytes come.
    pub fn of_bytes(label: impl Into<String>) -> Self {
        Self::new(label, "{msg} {wide_bar} {bytes}/{total_bytes} {bytes_per_sec}", None)
    }

    pub fn set_share(&self, share: f64) {
        self.0.set_position((share * Self::STEPS as f64) as u64);
    }

    pub fn set_bytes(&self, done: u64, total: Option<u64>) {
        if let Some(total) = total {
            self.0.set_length(total);
        }
        self.0.set_position(done);
    }

    fn new(label: impl Into<String>, template: &str, length: Option<u64>) -> Self {
        let bar = length.map_or_else(ProgressBar::no_length, ProgressBar::new);
        let style = ProgressStyle::with_template(template).expect("the template is valid");
        Self(bar.with_style(style).with_message(label.into()).with_finish(ProgressFinish::AndClear))
    }
}
