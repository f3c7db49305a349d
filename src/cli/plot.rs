//! `strsaga plot`.

use std::path::{Path, PathBuf};

use clap::Args;
use rayon::prelude::*;
use strsaga::experiment::{results, sweep};
use strsaga::report::{self, Block, Report, ReportError, Section};

use super::{Failure, console};

/// Redraw every run and sweep below a folder from its saved tables, and write one report.html over them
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
        let sweeps = sweep::find_sweeps(&self.folder).map_err(Failure::input)?;
        if runs.is_empty() && sweeps.is_empty() {
            let folder = self.folder.display();
            return Err(Failure::Input(format!(
                "no results in or below {folder}; give the folder that `strsaga run` wrote"
            )));
        }
        // A cell keeps its own report; in the overall one its sweep stands for it.
        let is_cell = |run: &PathBuf| sweeps.iter().any(|sweep| sweep::is_cell_of(sweep, run));
        let (cells, runs): (Vec<_>, Vec<_>) = runs.into_iter().partition(is_cell);
        let cells: Vec<_> = cells.par_iter().map(|cell| self.redraw(cell).map(drop)).collect();
        let mut drawn: Vec<_> = runs.par_iter().map(|run| self.redraw(run)).collect();
        let run_count = drawn.iter().flatten().count() + cells.iter().flatten().count();
        drawn.extend(sweeps.iter().map(|sweep| self.redraw_sweep(sweep)));
        if drawn.iter().any(Result::is_ok) {
            let sweep_count = drawn[runs.len()..].iter().flatten().count();
            let report = self.report(&[runs, sweeps].concat(), &drawn);
            let report = report.save(&self.folder).map_err(Failure::run)?;
            let counts = [(sweep_count, "sweep"), (run_count, "run")].into_iter();
            let counts = counts.filter(|&(count, _)| count > 0);
            let counts: Vec<_> = counts.map(|(count, noun)| report::counted(count, noun)).collect();
            console::print(format_args!(
                "Drew {}; see {}",
                counts.join(" and "),
                report.display()
            ))?;
        }

        // One bad run costs the others nothing. The last failure sets the exit status.
        let mut failures: Vec<_> = cells.into_iter().filter_map(Result::err).collect();
        failures.extend(drawn.into_iter().filter_map(Result::err));
        let last = failures.pop();
        for failure in failures {
            failure.report();
        }
        last.map_or(Ok(()), Err)
    }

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
        self.own_report(run, report::run_title(&results), section)
    }

    fn redraw_sweep(&self, folder: &Path) -> Result<Report, Failure> {
        let table = sweep::load(folder).map_err(Failure::input)?;
        let (section, _) = report::draw_sweep_section(&table, folder).map_err(Failure::run)?;
        self.own_report(folder, report::sweep_title(&table), section)
    }

    /// Saves a run's or a sweep's report, unless the overall one takes that place.
    fn own_report(
        &self,
        folder: &Path,
        title: String,
        section: Section,
    ) -> Result<Report, Failure> {
        let report = Report { title, sections: vec![section] };
        if folder != self.folder {
            report.save(folder).map_err(Failure::run)?;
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
