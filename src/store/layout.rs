//! The names in a folder of results.

use std::io::Read;
use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;
use serde_json::Value;

use super::FolderError;
use super::reading::{is_signed, names_in, open_regular};

/// The version of the format of all kinds of results. Every earlier one can be read.
pub const FORMAT_VERSION: u32 = 2;

pub(crate) const REPORT: &str = "report.html";

/// The files of one kind of results.
#[derive(Debug)]
pub struct Layout {
    pub(crate) record: &'static str,
    /// The first is the main one, which is there only if all the others are.
    pub(crate) tables: &'static [&'static str],
    /// The stems of its figures. One that ends in a hyphen is the start of several.
    figures: &'static [&'static str],
}

impl Layout {
    pub(crate) const RUN: Self = Self {
        record: "run.json",
        tables: &["curves.csv", "summary.csv", "tuning.csv"],
        figures: &["suboptimality", "test-loss", "next-loss", "step-size"],
    };
    pub(crate) const SWEEP: Self = Self {
        record: "sweep.json",
        tables: &["sweep.csv"],
        figures: &["sweep-by-", "sweep-time-"],
    };
    pub(crate) const THEORY: Self = Self {
        record: "theory.json",
        tables: &["statistical-error.csv", "competitiveness.csv", "sample-ratio.csv"],
        figures: &["theory"],
    };
    pub(crate) const PAPER: Self =
        Self { record: "paper.json", tables: &["claims.csv", "scores.csv"], figures: &["paper-"] };
    const ALL: [&Self; 4] = [&Self::RUN, &Self::SWEEP, &Self::THEORY, &Self::PAPER];

    /// The names that saving will need, as far as they are known beforehand.
    pub(super) fn names(&self, dir: &Path) -> Vec<String> {
        let tables = [self.record, REPORT].into_iter().chain(self.tables.iter().copied());
        let figures = names_in(dir).unwrap_or_default().into_iter();
        tables.map(Into::into).chain(figures.filter(|name| self.figure(name).is_some())).collect()
    }

    /// Whether this is a figure's whole name, and so cannot be a user's copy of one; none if it is
    /// not the name of one of its figures at all.
    fn figure(&self, name: &str) -> Option<bool> {
        let stem = name.strip_suffix(".png").or(name.strip_suffix(".svg"))?;
        let one_repeat = stem.rsplit_once("-repeat-").filter(|(_, k)| k.parse::<u64>().is_ok());
        let whole = self.figures.contains(&one_repeat.map_or(stem, |(figure, _)| figure));
        let starts = |start: &&str| start.ends_with('-') && stem.starts_with(start);
        (whole || self.figures.iter().any(starts)).then_some(whole)
    }

    /// Whether `dir` holds results of this kind.
    pub fn is_in(&self, dir: &Path) -> bool {
        dir.join(self.record).is_file()
    }

    /// Every folder of such results at or below `dir`, in order of name. It skips hidden folders,
    /// where unfinished results are staged, and links, which may form a loop.
    pub fn find(&self, dir: &Path) -> Result<Vec<PathBuf>, FolderError> {
        let mut found = Vec::from_iter(self.is_in(dir).then(|| dir.to_owned()));
        for name in names_in(dir)?.iter().filter(|name| !name.starts_with('.')) {
            let path = dir.join(name);
            if path.is_dir() && !path.is_symlink() {
                found.extend(self.find(&path)?);
            }
        }
        Ok(found)
    }

    /// Reads the record in `dir`. A field that an earlier format lacks takes its default.
    pub(crate) fn read_record<T: DeserializeOwned>(&self, dir: &Path) -> Result<T, FolderError> {
        let path = dir.join(self.record);
        let mut text = String::new();
        open_regular(&path)
            .and_then(|mut it| it.read_to_string(&mut text))
            .map_err(FolderError::reading(&path))?;
        let damaged = |error| FolderError::damaged(&path, error);
        let record: Value = serde_json::from_str(&text).map_err(damaged)?;
        match record["format_version"].as_u64() {
            Some(version) if version > FORMAT_VERSION.into() => {
                Err(FolderError::Newer { path, version, known: FORMAT_VERSION })
            }
            _ => serde_json::from_value(record).map_err(damaged),
        }
    }
}

/// What a file in a folder is to strsaga.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role {
    Record,
    Table,
    /// A figure or a report, and whether its name is a whole one.
    Drawing(bool),
}

/// A user's own file could well have the name of a table, so only one beside its record counts.
pub(super) fn role(dir: &Path, name: &str) -> Option<Role> {
    if Layout::ALL.iter().any(|layout| layout.record == name) {
        return Some(Role::Record);
    }
    let mut beside = Layout::ALL.into_iter().filter(|layout| layout.is_in(dir));
    if beside.clone().any(|layout| layout.tables.contains(&name)) {
        return Some(Role::Table);
    }
    let whole =
        if name == REPORT { Some(true) } else { beside.find_map(|layout| layout.figure(name)) };
    whole.filter(|_| is_signed(&dir.join(name))).map(Role::Drawing)
}

/// The record enters a folder first and the main table last.
pub(super) fn entry_order(name: &str) -> u8 {
    let any = |is: fn(&Layout) -> &str| Layout::ALL.iter().any(|layout| is(layout) == name);
    1 + u8::from(any(|layout| layout.tables[0])) - u8::from(any(|layout| layout.record))
}

/// Whether the results in `dir` have been drawn. The report is written after the figures.
pub fn has_figures(dir: &Path) -> bool {
    is_signed(&dir.join(REPORT))
}
