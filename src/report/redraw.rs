//! Drawing all the results below a folder anew, with one report over them.

use std::path::{Path, PathBuf};

use super::ReportError;
use super::chart::Figure;
use super::html::{Block, Report, Section};
use super::illustrated::{Illustrated, report};
use super::memory::within_memory;
use super::run::figures_of_repeat;
use crate::parallel;
use crate::results::Results;
use crate::store::Stored;
use crate::studies::paper::{Paper, runs_folder};
use crate::studies::theory::Theory;
use crate::sweep::{self, is_cell_of};

/// What came of [`redraw`].
#[derive(Debug)]
pub struct Redrawn {
    /// How many of each kind were drawn, with that kind's name.
    pub counts: Vec<(usize, &'static str)>,
    /// The report over them all, unless none could be drawn.
    pub report: Option<PathBuf>,
    /// The folders that could not be drawn. One bad folder costs the others nothing.
    pub failures: Vec<(PathBuf, ReportError)>,
}

type Drawn = (PathBuf, Result<Report, ReportError>);

/// Redraws everything at or below `top`. Each run also gets the figures of `repeat` alone.
pub fn redraw(top: &Path, repeat: Option<usize>) -> Result<Redrawn, ReportError> {
    let runs = Results::LAYOUT.find(top)?;
    within_memory(&runs, || redraw_all(top, runs.clone(), repeat))
}

fn redraw_all(
    top: &Path,
    mut runs: Vec<PathBuf>,
    repeat: Option<usize>,
) -> Result<Redrawn, ReportError> {
    let (papers, theories) = (Paper::LAYOUT.find(top)?, Theory::LAYOUT.find(top)?);
    let mut sweeps = sweep::Table::LAYOUT.find(top)?;
    // A reproduction's own figures stand for its sweeps.
    for folders in [&mut runs, &mut sweeps] {
        folders.retain(|folder| !papers.iter().any(|paper| folder.starts_with(runs_folder(paper))));
    }
    // A cell keeps its own report; in the overall one its sweep stands for it.
    let is_cell = |run: &PathBuf| sweeps.iter().any(|sweep| is_cell_of(sweep, run));
    let (cells, runs): (Vec<_>, Vec<_>) = runs.into_iter().partition(is_cell);

    let one_repeat = |it: &Results| repeat.map_or(Ok(Vec::new()), |k| figures_of_repeat(it, k));
    let cell = |folder: &PathBuf| Some((folder.clone(), draw(top, folder, &one_repeat).err()?));
    let mut failures: Vec<_> = parallel::map(&cells, cell).into_iter().flatten().collect();
    let kinds = [
        ("run", draw_all(top, runs, &one_repeat)),
        ("sweep", draw_all::<sweep::Table>(top, sweeps, &|_| Ok(Vec::new()))),
        ("reproduction", draw_all::<Paper>(top, papers, &|_| Ok(Vec::new()))),
        ("theory figure", draw_all::<Theory>(top, theories, &|_| Ok(Vec::new()))),
    ];
    let count =
        |(noun, drawn): &(_, Vec<Drawn>)| (drawn.iter().filter(|it| it.1.is_ok()).count(), *noun);
    let mut counts: Vec<_> = kinds.iter().map(count).collect();
    counts[0].0 += cells.len() - failures.len();
    counts.swap(0, 1);
    counts.retain(|&(count, _)| count > 0);

    let drawn: Vec<Drawn> = kinds.into_iter().flat_map(|(_, drawn)| drawn).collect();
    if drawn.is_empty() {
        return Err(ReportError::NoResults(top.into()));
    }
    let any = drawn.iter().any(|(_, report)| report.is_ok());
    let report = any.then(|| overall(top, &drawn).save(top)).transpose()?;
    failures.extend(drawn.into_iter().filter_map(|(folder, report)| Some((folder, report.err()?))));
    Ok(Redrawn { counts, report, failures })
}

type Extra<'a, T> = dyn Fn(&T) -> Result<Vec<(String, Figure)>, ReportError> + Sync + 'a;

fn draw_all<T: Illustrated>(top: &Path, folders: Vec<PathBuf>, extra: &Extra<T>) -> Vec<Drawn> {
    parallel::map(&folders, |folder| (folder.clone(), draw(top, folder, extra)))
}

/// Saves one folder's report too, unless the overall one takes that place.
fn draw<T: Illustrated>(
    top: &Path,
    folder: &Path,
    extra: &Extra<T>,
) -> Result<Report, ReportError> {
    let results = T::load(folder)?;
    let report = report(&results, extra(&results)?, [folder; 2])?;
    if folder != top {
        report.save(folder)?;
    }
    Ok(report)
}

fn overall(top: &Path, drawn: &[Drawn]) -> Report {
    if let [(_, Ok(only))] = drawn {
        return only.clone();
    }
    let section = |(folder, report): &Drawn| {
        let place = Path::new(".").join(folder.strip_prefix(top).unwrap_or(folder));
        match report {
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
    Report { title: "strsaga results".to_owned(), sections: drawn.iter().map(section).collect() }
}
