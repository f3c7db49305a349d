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

/// Stands near the start of every figure and report, to tell them from a user's own.
pub(crate) const SIGNATURE: &str = "drawn by strsaga";

/// Whether this is the record or a table of a run or a sweep.
pub(super) fn is_table(name: &str) -> bool {
    [RUN_RECORD, CURVES, SUMMARY, SWEEP_RECORD, SWEEP_TABLE].contains(&name)
}

/// Whether this is a figure or a report of the results beside it.
pub(super) fn is_drawing(dir: &Path, name: &str) -> bool {
    let is_figure = |stem: &str| {
        let one_repeat = stem.rsplit_once("-repeat-").filter(|(_, k)| k.parse::<u64>().is_ok());
        let figure = one_repeat.map_or(stem, |(figure, _)| figure);
        ["suboptimality", "test-loss"].contains(&figure) || stem.starts_with("sweep-by-")
    };
    let stem = name.strip_suffix(".png").or(name.strip_suffix(".svg"));
    (name == REPORT || stem.is_some_and(is_figure)) && is_signed(&dir.join(name))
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
