//! `strsaga plot`.

use std::path::{Path, PathBuf};

use clap::Args;
use rayon::prelude::*;
use strsaga::experiment::{paper, results, sweep, theory};
use strsaga::report::{self, Block, Report, ReportError, Section};

use super::{Failure, console};

/// Redraw all results below a folder from its saved tables, and write one report.html over them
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
        let papers = paper::find_papers(&self.folder).map_err(Failure::input)?;
        let theories = theory::find_theories(&self.folder).map_err(Failure::input)?;
        let mut runs = results::find_runs(&self.folder).map_err(Failure::input)?;
        let mut sweeps = sweep::find_sweeps(&self.folder).map_err(Failure::input)?;
        // A reproduction's own figures stand for its sweeps.
        for folders in [&mut runs, &mut sweeps] {
            folders.retain(|folder| !papers.iter().any(|paper| paper::is_run_of(paper, folder)));
        }
        // A cell keeps its own report; in the overall one its sweep stands for it.
        let is_cell = |run: &PathBuf| sweeps.iter().any(|sweep| sweep::is_cell_of(sweep, run));
        let (cells, runs): (Vec<_>, Vec<_>) = runs.into_iter().partition(is_cell);
        let folders = [&runs[..], &sweeps, &papers, &theories].concat();
        if folders.is_empty() {
            let folder = self.folder.display();
            return Err(Failure::Input(format!(
                "no results in or below {folder}; give the folder that `strsaga run` wrote"
            )));
        }

        let cells: Vec<_> = cells.par_iter().map(|cell| self.redraw(cell).map(drop)).collect();
        let mut drawn = Vec::new();
        let mut draw =
            |folders: &[PathBuf], redraw: fn(&Self, &Path) -> Result<Report, Failure>| {
                let reports: Vec<_> =
                    folders.par_iter().map(|folder| redraw(&self, folder)).collect();
                let count = reports.iter().flatten().count();
                drawn.extend(reports);
                count
            };
        let run_count = draw(&runs, Self::redraw) + cells.iter().flatten().count();
        let counts = [
            (draw(&sweeps, Self::redraw_sweep), "sweep"),
            (run_count, "run"),
            (draw(&papers, Self::redraw_paper), "reproduction"),
            (draw(&theories, Self::redraw_theory), "theory figure"),
        ];
        if drawn.iter().any(Result::is_ok) {
            let report = self.report(&folders, &drawn).save(&self.folder).map_err(Failure::run)?;
            let counts = counts.into_iter().filter(|&(count, _)| count > 0);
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

    fn redraw_paper(&self, folder: &Path) -> Result<Report, Failure> {
        let paper = paper::load(folder).map_err(Failure::input)?;
        let (section, _) = report::draw_paper_section(&paper, folder).map_err(Failure::run)?;
        self.own_report(folder, report::PAPER_TITLE.into(), section)
    }

    fn redraw_theory(&self, folder: &Path) -> Result<Report, Failure> {
        let theory = theory::load(folder).map_err(Failure::input)?;
        let (section, _) = report::draw_theory_section(&theory, folder).map_err(Failure::run)?;
        self.own_report(folder, report::theory_title(&theory), section)
    }

    /// Saves one folder's report, unless the overall one takes that place.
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
