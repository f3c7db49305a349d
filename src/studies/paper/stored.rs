//! The reproduction's folder: two summary tables, over the sweeps in `runs/`.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use super::{Claim, Paper, PaperRecord, Part, Run, SUBJECTS, swept};
use crate::results::{Measure, Results, spread_fields, spread_names};
use crate::store::{FolderError, Layout, Staging, Stored};
use crate::sweep::{self, PAIRED, paired_fields};

const RUNS: &str = "runs";
/// The studies that are sweeps.
pub(super) const SWEEPS: [&str; 3] = ["time", "skew", "budget"];

pub(super) fn sweep_folder(dir: &Path, subject: &str, study: &str) -> PathBuf {
    dir.join(RUNS).join(subject).join(study)
}

/// The folder of a reproduction's sweeps, which a published one lacks.
pub(crate) fn runs_folder(dir: &Path) -> PathBuf {
    dir.join(RUNS)
}

impl Stored for Paper {
    const LAYOUT: &Layout = &Layout::PAPER;

    /// Reads it from its sweeps.
    fn load(dir: &Path) -> Result<Self, FolderError> {
        gather(Self::LAYOUT.read_record(dir)?, dir)
    }

    fn write(&self, staging: &Staging) -> Result<(), FolderError> {
        staging.write_record(&self.record)?;
        staging.write(Self::LAYOUT.tables[0], |file| write_claims(file, &self.claims()))?;
        staging.write(Self::LAYOUT.tables[1], |file| write_scores(file, self))
    }

    /// It does if the same code made it, with the same repeats, on all the earlier data sets.
    fn supersedes(&self, dir: &Path) -> bool {
        let PaperRecord { program, repeats, ran, .. } = &self.record;
        Self::LAYOUT.read_record(dir).is_ok_and(|earlier: PaperRecord| {
            (&earlier.program, &earlier.repeats) == (program, repeats)
                && earlier.ran.iter().all(|it| ran.contains(it))
        })
    }
}

pub(super) fn gather(record: PaperRecord, dir: &Path) -> Result<Paper, FolderError> {
    let part = |name: &String| {
        let [time, skew, budget] = SWEEPS.map(|study| sweep::load(&sweep_folder(dir, name, study)));
        let (time, folder) = (time?, sweep_folder(dir, name, SWEEPS[0]));
        let run = |cell: &sweep::Cell| {
            Ok(Run {
                arrivals: swept(&time, cell, "arrivals.kind"),
                ratio: swept(&time, cell, "budget.ratio"),
                tuned: cell.board.cards.iter().all(|card| card.algorithm.tuned),
                results: Results::load(&folder.join(&cell.folder))?,
            })
        };
        let runs = time.cells.iter().map(run).collect::<Result<_, FolderError>>()?;
        let title = SUBJECTS.iter().find(|it| it.name == name).map_or(&**name, |it| it.title);
        Ok(Part { title: title.into(), time, runs, skew: skew?, budget: budget? })
    };
    let parts = record.ran.iter().map(part).collect::<Result<_, FolderError>>()?;
    Ok(Paper { record, parts })
}

fn write_claims(file: &File, claims: &[Claim]) -> io::Result<()> {
    let mut writer = csv::WriterBuilder::new().has_headers(false).from_writer(file);
    let place = ["data", "arrivals", "budget_ratio", "tuned", "sampling", "versus"];
    writer.serialize((place, PAIRED, "repeats"))?;
    for Claim { data, arrivals, budget_ratio, tuned, sampling, versus, paired } in claims {
        let place = (data, arrivals, budget_ratio, tuned, sampling, versus);
        writer.serialize((place, paired_fields(Some(*paired)), paired.repeats))?;
    }
    writer.flush()
}

fn write_scores(file: &File, paper: &Paper) -> io::Result<()> {
    let measures = ["late_suboptimality", "test_loss", "test_error", "sample_ratio"];
    let mut writer = csv::WriterBuilder::new().has_headers(false).from_writer(file);
    writer.serialize((
        ["data", "study", "arrivals", "budget_ratio", "repeats", "certified"],
        ["algorithm", "tuned", "step_size", "diverged"],
        measures.map(spread_names),
    ))?;
    let measures: [Measure; 4] = measures.map(|name| name.parse().expect("it is a measure"));
    for part in &paper.parts {
        for (study, table) in SWEEPS.into_iter().zip([&part.time, &part.skew, &part.budget]) {
            for cell in &table.cells {
                let (setting, ratio) = (&cell.board.setting, swept(table, cell, "budget.ratio"));
                let place = (&part.title, study, &setting.arrivals, ratio, setting.repeats);
                for card in &cell.board.cards {
                    let algorithm = &card.algorithm;
                    writer.serialize((
                        (&place, cell.board.reference.certified),
                        (&algorithm.label, algorithm.tuned, algorithm.step_size, card.diverged),
                        measures.map(|measure| spread_fields(card.spread(measure))),
                    ))?;
                }
            }
        }
    }
    writer.flush()
}
