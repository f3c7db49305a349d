//! `strsaga plot`.

use std::path::{Path, PathBuf};

use clap::Args;
use rayon::prelude::*;
use strsaga::experiment::results;
use strsaga::report::{self, Block, Report, ReportError, Section};

use super::{Failure, console};

/// Redraw every run below a folder from its saved tables, and write one report.html over them
#[derive(Args)]
pub struct Plot {
    /// A results folder, or any folder above some
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// Also draw repeat K alone (counted from 0), which shows the bursts that medians blur
    #[arg(long, value_name = "K")]
    repeat: Option<usize>,
}

impl Plot {
    pub fn execute(self) -> Result<(), Failure> {
        let runs = results::find_runs(&self.folder).map_err(Failure::input)?;
        if runs.is_empty() {
            let folder = self.folder.display();
            return Err(Failure::Input(format!(
                "no results in or below {folder}; give the folder that `strsaga run` wrote"
            )));
        }
        let drawn: Vec<_> = runs.par_iter().map(|run| self.redraw(run)).collect();
        if drawn.iter().any(Result::is_ok) {
            let report = self.report(&runs, &drawn).save(&self.folder).map_err(Failure::run)?;
            let count = drawn.iter().flatten().count();
            let noun = if count == 1 { "run" } else { "runs" };
            console::print(format_args!("Drew {count} {noun}; see {}", report.display()))?;
        }

        // One bad run costs the others nothing. The last failure sets the exit status.
        let mut failures: Vec<_> = drawn.into_iter().filter_map(Result::err).collect();
        let last = failures.pop();
        for failure in failures {
            failure.report();
        }
        last.map_or(Ok(()), Err)
    }

    /// Draws a run's figures, and its own report unless the overall one takes that place.
    fn redraw(&self, run: &Path) -> Result<Report, Failure> {
        let results = results::load(run).map_err(Failure::input)?;
        let draw = |repeat| match report::draw_figures(&results, repeat, run) {
            Ok((figures, _)) => Ok(figures),
            Err(error @ ReportError::NoSuchRepeat { .. }) => {
                Err(Failure::Input(format!("{}: {error}", run.display())))
            }
            Err(error) => Err(Failure::run(error)),
        };
        let one_repeat = if self.repeat.is_some() { draw(self.repeat)? } else { Vec::new() };
        let section = report::run_section(&results, [draw(None)?, one_repeat].concat());
        let report = Report { title: report::run_title(&results), sections: vec![section] };
        if run != self.folder {
            report.save(run).map_err(Failure::run)?;
        }
        Ok(report)
    }

    fn report(&self, runs: &[PathBuf], drawn: &[Result<Report, Failure>]) -> Report {
        if let [Ok(only)] = drawn {
            return only.clone();
        }
        let section = |(run, drawn): (&PathBuf, &Result<Report, Failure>)| {
            let place = Path::new(".").join(run.strip_prefix(&self.folder).unwrap_or(run));
            match drawn {
                Ok(Report { title, sections }) => Section {
                    heading: format!("{title} ({})", place.display()),
                    blocks: sections.iter().flat_map(|section| section.blocks.clone()).collect(),
                },
                Err(_) => Section {
                    heading: place.display().to_string(),
                    blocks: vec![Block::Text("This run could not be drawn.".to_owned())],
                },
            }
        };
        let sections = runs.iter().zip(drawn).map(section).collect();
        Report { title: "strsaga results".to_owned(), sections }
    }
}
