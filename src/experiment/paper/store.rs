//! The reproduction's folder: two summary tables, over the sweeps in `runs/`.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use super::{Paper, PaperRecord, Part, Run, SUBJECTS, swept};
use crate::experiment::results::folder::{PAPER_RECORD, PAPER_TABLES, find_folders_with};
use crate::experiment::results::store::{read_record, write_record};
use crate::experiment::results::tables::{spread_fields, spread_names, write_rows};
use crate::experiment::results::{self, FolderError, Staging};
use crate::experiment::sweep;

const RUNS: &str = "runs";
/// The studies that are sweeps.
pub(super) const SWEEPS: [&str; 3] = ["time", "skew", "budget"];

pub(super) fn sweep_folder(dir: &Path, subject: &str, study: &str) -> PathBuf {
    dir.join(RUNS).join(subject).join(study)
}

/// Prepares to replace the summary in `dir`. One that has other data sets or repeats will move to
/// a subfolder.
pub fn stage(paper: &Paper, dir: &Path) -> Result<Staging, FolderError> {
    let record = &paper.record;
    let included = |earlier: PaperRecord| {
        earlier.repeats == record.repeats && earlier.ran.iter().all(|it| record.ran.contains(it))
    };
    let staging = Staging::begin(dir, || read_record(&dir.join(PAPER_RECORD)).is_ok_and(included))?;
    let [claims, scores] = PAPER_TABLES;
    write_record(&staging, PAPER_RECORD, record)?;
    staging.write(claims, |file| write_rows(file, &paper.claims()))?;
    staging.write(scores, |file| write_scores(file, paper))?;
    Ok(staging)
}

/// Reads the reproduction in `dir` from its sweeps.
pub fn load(dir: &Path) -> Result<Paper, FolderError> {
    gather(read_record(&dir.join(PAPER_RECORD))?, dir)
}

/// Every reproduction at or below `dir` that has its sweeps, which a published one does not.
pub fn find_papers(dir: &Path) -> Result<Vec<PathBuf>, FolderError> {
    let mut found = find_folders_with(PAPER_RECORD, dir)?;
    found.retain(|paper| paper.join(RUNS).is_dir());
    Ok(found)
}

/// Whether `folder` holds one of the sweeps, or one of the cells, of the reproduction in `dir`.
pub fn is_run_of(dir: &Path, folder: &Path) -> bool {
    folder.starts_with(dir.join(RUNS))
}

pub(super) fn gather(record: PaperRecord, dir: &Path) -> Result<Paper, FolderError> {
    let part = |name: &String| {
        let [time, skew, budget] = SWEEPS.map(|study| sweep::load(&sweep_folder(dir, name, study)));
        let (time, folder) = (time?, sweep_folder(dir, name, SWEEPS[0]));
        let run = |cell: &sweep::Cell| {
            Ok(Run {
                arrivals: swept(&time, cell, "arrivals.kind"),
                ratio: swept(&time, cell, "budget.ratio"),
                tuned: cell.scorecards.iter().all(|card| card.algorithm.tuned),
                results: results::load(&folder.join(&cell.folder))?,
            })
        };
        let runs = time.cells.iter().map(run).collect::<Result<_, FolderError>>()?;
        let title = SUBJECTS.iter().find(|it| it.name == name).map_or(&**name, |it| it.title);
        Ok(Part { title: title.into(), time, runs, skew: skew?, budget: budget? })
    };
    let parts = record.ran.iter().map(part).collect::<Result<_, FolderError>>()?;
    Ok(Paper { record, parts })
}

fn write_scores(file: &File, paper: &Paper) -> io::Result<()> {
    let mut writer = csv::WriterBuilder::new().has_headers(false).from_writer(file);
    writer.serialize((
        ["data", "study", "arrivals", "budget_ratio", "repeats", "certified"],
        ["algorithm", "tuned", "step_size", "diverged"],
        ["late_suboptimality", "test_loss", "test_error", "sample_ratio"].map(spread_names),
    ))?;
    for part in &paper.parts {
        for (study, table) in SWEEPS.into_iter().zip([&part.time, &part.skew, &part.budget]) {
            for cell in &table.cells {
                let (setting, ratio) = (&cell.setting, swept(table, cell, "budget.ratio"));
                let place = (&part.title, study, &setting.arrivals, ratio, setting.repeats);
                for card in &cell.scorecards {
                    let algorithm = &card.algorithm;
                    writer.serialize((
                        (&place, cell.reference.certified),
                        (&algorithm.label, algorithm.tuned, algorithm.step_size, card.diverged),
                        [
                            card.late_suboptimality,
                            card.test_loss,
                            card.test_error,
                            card.sample_ratio,
                        ]
                        .map(spread_fields),
                    ))?;
                }
            }
        }
    }
    writer.flush()
}
