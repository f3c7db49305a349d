//! Progress bars, on standard error.

use std::time::Duration;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use strsaga::data::DataError;
use strsaga::data::catalogue::OnDownload;

use super::Failure;

/// Gets some data, with a bar for any download that it takes.
pub fn downloading<T>(
    label: &str,
    get: impl FnOnce(OnDownload) -> Result<T, DataError>,
) -> Result<T, Failure> {
    let bar = Progress::of_bytes(label);
    get(&|done, total| bar.set_bytes(done, total)).map_err(Failure::input)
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
