//! `strsaga reproduce`.

use std::path::PathBuf;
use std::sync::Mutex;

use clap::builder::PossibleValuesParser;
use clap::{Args, ValueHint};
use strsaga::experiment::paper::{self, Event, Paper, PaperError, SUBJECTS};
use strsaga::experiment::store::Stored;
use strsaga::report::{self, Illustrated};

use super::progress::Progress;
use super::threads::Threads;
use super::{Failure, console, saving};

/// Run the paper's experiments on every data set that can be had, and draw their figures
#[derive(Args)]
pub struct Reproduce {
    /// Only these data sets, as in --only a9a,rcv1 [default: all]
    #[arg(long, value_name = "NAMES", value_delimiter = ',')]
    #[arg(value_parser = PossibleValuesParser::new(SUBJECTS.map(|subject| subject.name)))]
    only: Vec<String>,
    /// Repeats in every study, in place of the configs' own numbers
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=10_000))]
    repeats: Option<u16>,
    /// The results folder; finished sweep cells in it are not run again
    #[arg(long, value_name = "DIR", value_hint = ValueHint::DirPath, default_value = "results/paper")]
    out: PathBuf,
    #[command(flatten)]
    threads: Threads,
}

impl Reproduce {
    pub fn execute(self) -> Result<(), Failure> {
        Paper::check_folder(&self.out, &[]).map_err(Failure::run)?;
        self.threads.start()?;
        let mut subjects = SUBJECTS.to_vec();
        subjects.retain(|it| self.only.is_empty() || self.only.iter().any(|name| name == it.name));

        let bar = Mutex::new(None);
        let tell =
            move |event: Event| show(event, &mut bar.lock().expect("showing does not panic"));
        let outcome = paper::run(&subjects, self.repeats.map(usize::from), &self.out, &tell);
        drop(tell);
        let (paper, theories) = outcome.map_err(|error| match error {
            PaperError::NoData => Failure::Input(format!("{error}; see `strsaga data fetch`")),
            _ => Failure::run(error),
        })?;

        saving::save(&paper, &self.out, true)?;
        for (folder, theory) in &theories {
            theory.draw(folder).map_err(Failure::run)?;
        }
        let table = report::claims_table(&paper);
        console::print(format_args!("{table}\nResults are in {}", self.out.display()))
    }
}

/// `bar` is the one on the screen, and whether it is for a download.
fn show(event: Event, bar: &mut Option<(Progress, bool)>) {
    match event {
        Event::Download(done, total) => {
            bar.take_if(|(_, downloading)| !*downloading);
            let (bar, _) = bar.get_or_insert_with(|| (Progress::of_bytes("Downloading"), true));
            bar.set_bytes(done, total);
        }
        Event::NotAvailable(subject, error) => {
            *bar = None;
            console::warn(format_args!(
                "{} is not available, and is left out. {error}",
                subject.name
            ));
        }
        Event::Started(subject, study) => {
            *bar = None;
            console::note(format_args!("{}: {study}", subject.title));
            *bar = Some((Progress::of_work("Running"), false));
        }
        Event::Progress(share) => bar.iter().for_each(|(bar, _)| bar.set_share(share)),
    }
}
