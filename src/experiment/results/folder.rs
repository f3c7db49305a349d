//! The names in a results folder.

use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

use super::FolderError;

pub(crate) const RUN_RECORD: &str = "run.json";
pub(crate) const CURVES: &str = "curves.csv";
pub(crate) const SUMMARY: &str = "summary.csv";
const REPORT: &str = "report.html";
pub(crate) const SWEEP_RECORD: &str = "sweep.json";
pub(crate) const SWEEP_TABLE: &str = "sweep.csv";
pub(crate) const THEORY_RECORD: &str = "theory.json";
pub(crate) const THEORY_TABLES: [&str; 3] =
    ["statistical-error.csv", "competitiveness.csv", "sample-ratio.csv"];
pub(crate) const PAPER_RECORD: &str = "paper.json";
pub(crate) const PAPER_TABLES: [&str; 2] = ["claims.csv", "scores.csv"];
pub(super) const RECORDS: [&str; 4] = [RUN_RECORD, SWEEP_RECORD, THEORY_RECORD, PAPER_RECORD];

/// Stands near the start of every figure and report, to tell them from a user's own.
pub(crate) const SIGNATURE: &str = "drawn by strsaga";

/// Whether this is the record or a table of any kind of results.
pub(super) fn is_table(dir: &Path, name: &str) -> bool {
    // A user's own file could well have one of these names.
    let beside = |record, tables: &[&str]| tables.contains(&name) && dir.join(record).is_file();
    RECORDS.contains(&name)
        || [CURVES, SUMMARY, SWEEP_TABLE].contains(&name)
        || beside(THEORY_RECORD, &THEORY_TABLES)
        || beside(PAPER_RECORD, &PAPER_TABLES)
}

/// Whether this is a figure or a report of the results beside it.
pub(super) fn is_drawing(dir: &Path, name: &str) -> bool {
    let beside = |record, start| name.starts_with(start) && dir.join(record).is_file();
    let of_many = figure_stem(name).is_some()
        && (beside(SWEEP_RECORD, "sweep-by-") || beside(PAPER_RECORD, "paper-"));
    (has_fixed_name(name) || of_many) && is_signed(&dir.join(name))
}

/// Whether this is the whole name of a drawing, so that it cannot be a user's copy of one.
pub(super) fn has_fixed_name(name: &str) -> bool {
    let is_figure = |stem: &str| {
        let one_repeat = stem.rsplit_once("-repeat-").filter(|(_, k)| k.parse::<u64>().is_ok());
        let figure = one_repeat.map_or(stem, |(figure, _)| figure);
        ["suboptimality", "test-loss", "theory"].contains(&figure)
    };
    name == REPORT || figure_stem(name).is_some_and(is_figure)
}

fn figure_stem(name: &str) -> Option<&str> {
    name.strip_suffix(".png").or(name.strip_suffix(".svg"))
}

/// Whether strsaga drew this file.
pub(crate) fn is_signed(path: &Path) -> bool {
    let mut start = Vec::new();
    let read = File::open(path).and_then(|file| file.take(1024).read_to_end(&mut start));
    read.is_ok() && String::from_utf8_lossy(&start).contains(SIGNATURE)
}

/// Whether the results in `dir` have been drawn. The report is written after the figures.
pub fn has_figures(dir: &Path) -> bool {
    is_drawing(dir, REPORT)
}

/// Every run folder at or below `dir`, in order of name.
pub fn find_runs(dir: &Path) -> Result<Vec<PathBuf>, FolderError> {
    find_folders_with(RUN_RECORD, dir)
}

/// Skips hidden folders, where unfinished results are staged, and links, which may form a loop.
pub(crate) fn find_folders_with(file: &str, dir: &Path) -> Result<Vec<PathBuf>, FolderError> {
    let mut found = Vec::from_iter(dir.join(file).is_file().then(|| dir.to_owned()));
    for name in names_in(dir)?.iter().filter(|name| !name.starts_with('.')) {
        let path = dir.join(name);
        if path.is_dir() && !path.is_symlink() {
            found.extend(find_folders_with(file, &path)?);
        }
    }
    Ok(found)
}

pub(super) fn names_in(dir: &Path) -> Result<Vec<String>, FolderError> {
    let name = |entry: fs::DirEntry| entry.file_name().to_string_lossy().into_owned();
    let mut names: Vec<String> = fs::read_dir(dir)
        .and_then(|entries| entries.map(|entry| entry.map(name)).collect())
        .map_err(FolderError::reading(dir))?;
    names.sort();
    Ok(names)
}
