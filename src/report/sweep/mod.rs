//! The figures, the table and the report of a sweep.

mod figure;
mod measure;

use std::path::{Path, PathBuf};

use indexmap::{IndexMap, IndexSet};
use rayon::prelude::*;

pub use figure::sweep_figure;
pub use measure::Measure;

use super::run::config_listing;
use super::scores::{median, suboptimality};
use super::{Block, Report, ReportError, Section, Table, counted};
use crate::experiment::results::{AlgorithmRecord, Scorecard};
use crate::experiment::sweep;

/// Writes a sweep's figures and its `report.html` into `folder`, and returns their paths.
pub fn draw_sweep(sweep: &sweep::Table, folder: &Path) -> Result<Vec<PathBuf>, ReportError> {
    let (section, mut files) = draw_sweep_section(sweep, folder)?;
    files.push(Report { title: sweep_title(sweep), sections: vec![section] }.save(folder)?);
    Ok(files)
}

/// Writes a figure for each swept key and measure into `folder`. Returns a section without a
/// heading that shows them, and their paths.
pub fn draw_sweep_section(
    sweep: &sweep::Table,
    folder: &Path,
) -> Result<(Section, Vec<PathBuf>), ReportError> {
    let varies = |&axis: &usize| sweep.axes[axis].values.len() > 1 || sweep.cell_count() == 1;
    let axes = (0..sweep.axes.len()).filter(varies);
    let plots: Vec<_> = axes.flat_map(|axis| Measure::ALL.map(|measure| (axis, measure))).collect();
    let saved = plots.into_par_iter().filter_map(|(axis, measure)| {
        let stem = format!("sweep-by-{}-{}", file_name(sweep, axis), measure.name());
        let drawing = sweep_figure(sweep, axis, measure)?.draw();
        Some(
            drawing.and_then(|drawing| Ok((Block::figure(&drawing), drawing.save(folder, &stem)?))),
        )
    });
    let (figures, files): (Vec<_>, Vec<_>) = saved.collect::<Result<_, ReportError>>()?;

    let mut blocks = vec![Block::Table(sweep_scores(sweep))];
    blocks.extend(figures);
    blocks.extend([provenance(sweep), config_listing("Config of the first cell", &sweep.config)]);
    Ok((Section { heading: String::new(), blocks }, files.concat()))
}

/// Such as "Sweep of budget.ratio and arrivals.skew".
pub fn sweep_title(sweep: &sweep::Table) -> String {
    let keys: Vec<&str> = sweep.axes.iter().map(|axis| axis.key.as_str()).collect();
    format!("Sweep of {}", keys.join(" and "))
}

/// Late suboptimality, with a row for each cell and a column for each algorithm.
pub fn sweep_scores(sweep: &sweep::Table) -> Table {
    let algorithms = algorithms(sweep);
    let row = |cell: &sweep::Cell| {
        let score = |algorithm: &AlgorithmRecord| {
            let card = scorecard(cell, algorithm);
            let late = card.and_then(|card| card.late_suboptimality);
            let partly = card.is_some_and(|card| card.diverged > 0);
            median(late, |value| {
                let mark = if partly { "*" } else { "" };
                format!("{mark}{}", suboptimality(value, cell.reference.tolerance))
            })
        };
        let values = sweep.values(cell).map(|(_, value)| value.to_owned());
        values.chain(algorithms.iter().map(score)).collect::<Vec<_>>()
    };
    let rows: Vec<_> = sweep.cells.iter().map(row).collect();
    let mut notes = vec!["Late suboptimality, as the median over repeats.".to_owned()];
    if rows.iter().flat_map(|row| &row[sweep.axes.len()..]).any(|score| score.starts_with('*')) {
        notes.push("* Some of the repeats diverged.".into());
    }
    notes.extend(uncertified(sweep).map(|caveat| format!("Measured against {caveat}.")));
    let keys = sweep.axes.iter().map(|axis| axis.key.clone());
    let columns = keys.chain(algorithms.into_iter().map(|algorithm| algorithm.label)).collect();
    Table { columns, rows, notes }
}

/// Every label that is in any cell, once. One whose kind is swept has no kind.
fn algorithms(sweep: &sweep::Table) -> Vec<AlgorithmRecord> {
    let mut found: IndexMap<&str, AlgorithmRecord> = IndexMap::new();
    for Scorecard { algorithm, .. } in sweep.cells.iter().flat_map(|cell| &cell.scorecards) {
        let known = found.entry(&algorithm.label).or_insert_with(|| algorithm.clone());
        known.kind.take_if(|kind| !algorithm.is(kind));
    }
    found.into_values().collect()
}

fn scorecard<'a>(cell: &'a sweep::Cell, algorithm: &AlgorithmRecord) -> Option<&'a Scorecard> {
    cell.scorecards.iter().find(|card| card.algorithm.label == algorithm.label)
}

fn uncertified(sweep: &sweep::Table) -> Option<String> {
    let count = sweep.cells.iter().filter(|cell| !cell.reference.certified).count();
    (count > 0).then(|| format!("an uncertified reference in {}", counted(count, "cell")))
}

/// The key in harmless letters. Its number tells apart keys that lose their difference that way.
fn file_name(sweep: &sweep::Table, axis: usize) -> String {
    let harmless = |axis: &sweep::Axis| {
        let key = axis.key.replace('*', "all").to_lowercase();
        key.replace(|letter: char| !letter.is_ascii_alphanumeric(), "-")
    };
    let name = harmless(&sweep.axes[axis]);
    let taken = sweep.axes[..axis].iter().any(|earlier| harmless(earlier) == name);
    if taken { format!("{name}-{}", axis + 1) } else { name }
}

fn provenance(sweep: &sweep::Table) -> Block {
    let data =
        sweep.cells.iter().map(|cell| format!("{}, hash {}", cell.data.name, cell.data.hash));
    let distinct: IndexSet<String> = data.collect();
    let mut facts: Vec<_> = distinct.into_iter().map(|data| ("Data".to_owned(), data)).collect();
    let cells = format!(
        "{} of {} finished; sweep.csv names each one's folder",
        sweep.cells.len(),
        sweep.cell_count()
    );
    facts.push(("Cells".into(), cells));
    facts.push(("Program".into(), format!("strsaga {}", sweep.program_version)));
    Block::Facts(facts)
}
