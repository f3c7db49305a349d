//! The runs and sweep cells that a figure, a table or a comparison is made of.

use std::path::{Path, PathBuf};

use indexmap::{IndexMap, IndexSet};

use super::ReportError::{self, Unsuitable};
use super::facets::{Facets, Subject};
use super::memory::within_memory;
use super::roster::Roster;
use super::words::short_values;
use crate::results::{Results, RunRecord, Side};
use crate::store::Stored;
use crate::{parallel, sweep};

/// An error lists no more choices than this.
const LISTED: usize = 20;

/// Saved runs and sweep cells, in order, and the algorithms to show of them.
///
/// ```no_run
/// use strsaga::report::{Design, Selection};
///
/// let runs = Selection::of(["results/grid"])?.cells(&["budget.ratio=5"])?;
/// let pdf = runs.figure(&Design::default())?.draw_at("3.25in".parse()?)?.pdf()?;
/// let latex = runs.ranking(&[], Some("sgd"))?.latex();
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Selection {
    pub(super) subjects: Vec<Subject>,
    pub(super) roster: Roster,
    /// The user's names for data sets and swept values.
    pub(super) names: IndexMap<String, String>,
}

impl Selection {
    /// Each folder holds a run, or a sweep, which stands for its finished cells.
    pub fn of(folders: impl IntoIterator<Item = impl AsRef<Path>>) -> Result<Self, ReportError> {
        let mut subjects = Vec::new();
        for folder in folders {
            subjects.extend(subjects_in(folder.as_ref())?);
        }
        Self::new(subjects)
    }

    /// Some cells of the sweep that is saved in `home`.
    pub(super) fn of_cells(
        sweep: &sweep::Table,
        cells: &[&sweep::Cell],
        home: &Path,
    ) -> Result<Self, ReportError> {
        Self::new(subjects_of(sweep, cells, home)?)
    }

    fn new(subjects: Vec<Subject>) -> Result<Self, ReportError> {
        if subjects.is_empty() {
            return Err(Unsuitable("there is no run to show".into()));
        }
        let roster = Roster::of(subjects.iter().flat_map(|it| &it.record.algorithms));
        Ok(Self { subjects, roster, names: IndexMap::new() })
    }

    /// Keeps the cells that meet conditions such as `budget.ratio=5`. Conditions on one key are
    /// alternatives, and what was not swept over that key stays.
    pub fn cells(mut self, conditions: &[impl AsRef<str>]) -> Result<Self, ReportError> {
        let mut wanted: IndexMap<String, Vec<String>> = IndexMap::new();
        let swept = || self.subjects.iter().flat_map(|it| &it.values);
        for condition in conditions.iter().map(AsRef::as_ref) {
            let (key, value) = split(condition, "swept key", swept().map(|(key, _)| key.as_str()))?;
            let values = swept().filter(|it| it.0 == key).map(|(_, value)| value.as_str());
            if !values.clone().any(|it| plain(it) == plain(value)) {
                return Err(unknown(&format!("cell with {key} ="), value, values));
            }
            wanted.entry(key.into()).or_default().push(plain(value));
        }
        let meets = |(key, value): &(String, String)| {
            wanted.get(key).is_none_or(|values| values.contains(&plain(value)))
        };
        self.subjects.retain(|subject| subject.values.iter().all(meets));
        if self.subjects.is_empty() {
            return Err(Unsuitable("no finished cell meets all the conditions".into()));
        }
        Ok(self)
    }

    /// Shows just the algorithms with these labels, in this order. No labels leave all of them.
    pub fn algorithms(mut self, labels: &[impl AsRef<str>]) -> Result<Self, ReportError> {
        labels.iter().try_for_each(|label| self.require(label.as_ref()))?;
        if !labels.is_empty() {
            self.roster = self.roster.showing(labels.iter().map(AsRef::as_ref));
        }
        Ok(self)
    }

    /// Applies texts such as `sgd=Plain SGD`, which rename an algorithm by its label, a data set
    /// or a swept value.
    pub fn renamed(mut self, renamings: &[impl AsRef<str>]) -> Result<Self, ReportError> {
        let data = self.subjects.iter().map(|it| it.record.data.name.as_str());
        let values = self.subjects.iter().flat_map(|it| &it.values).map(|it| it.1.as_str());
        let known: IndexSet<String> =
            self.roster.labels().chain(data).chain(values).map(String::from).collect();
        for renaming in renamings {
            let (old, new) = split(renaming.as_ref(), "name", known.iter().map(String::as_str))?;
            if self.require(old).is_ok() {
                self.roster.rename(old, new);
            } else {
                self.names.insert(old.into(), new.into());
            }
        }
        Ok(self)
    }

    /// Their scores, for [`compare`](crate::experiment::results::compare).
    pub fn sides(&self) -> Result<Vec<Side>, ReportError> {
        self.each(|subject, results| {
            let pairs = |text: fn(&str) -> String| -> Vec<String> {
                subject.values.iter().map(|(key, it)| format!("{key}={}", text(it))).collect()
            };
            let mut key = pairs(plain);
            key.sort();
            let mut side = Side::from(results);
            (side.name, side.key) = (pairs(str::to_owned).join(", "), key.join("\n"));
            Ok(side)
        })
    }

    pub(super) fn require(&self, label: &str) -> Result<(), ReportError> {
        match self.roster.labels().any(|it| it == label) {
            true => Ok(()),
            false => Err(unknown("algorithm", label, self.roster.labels())),
        }
    }

    pub(super) fn facets(&self) -> Facets {
        Facets::of(&self.subjects, &self.names)
    }

    /// Loads each run for just as long as `of` needs it.
    pub(super) fn each<T: Send>(
        &self,
        of: impl Fn(&Subject, &Results) -> Result<T, ReportError> + Sync,
    ) -> Result<Vec<T>, ReportError> {
        let folders: Vec<_> = self.subjects.iter().map(|it| &it.folder).collect();
        let load = |subject: &Subject| of(subject, &Results::load(&subject.folder)?);
        within_memory(&folders, || parallel::map(&self.subjects, load).into_iter().collect())
    }
}

fn subjects_in(folder: &Path) -> Result<Vec<Subject>, ReportError> {
    if sweep::Table::LAYOUT.is_in(folder) {
        let sweep: sweep::Table = sweep::Table::LAYOUT.read_record(folder)?;
        return subjects_of(&sweep, &Vec::from_iter(&sweep.cells), folder);
    }
    if Results::LAYOUT.is_in(folder) {
        return Ok(vec![subject(folder.into(), folder, Vec::new())?]);
    }
    let below = [sweep::Table::LAYOUT.find(folder)?, Results::LAYOUT.find(folder)?].concat();
    Err(below.first().map_or(ReportError::NoResults(folder.into()), |example| {
        let [folder, example] = [folder, example].map(Path::display);
        Unsuitable(format!("{folder} is no run or sweep; name those below it, such as {example}"))
    }))
}

fn subjects_of(
    sweep: &sweep::Table,
    cells: &[&sweep::Cell],
    home: &Path,
) -> Result<Vec<Subject>, ReportError> {
    let values: Vec<_> = sweep.axes.iter().map(short_values).collect();
    let of_cell = |cell: &&sweep::Cell| {
        let folder = home.join(&cell.folder);
        if !folder.is_dir() || cell.number >= sweep.cell_count() {
            let folder = folder.display();
            return Err(Unsuitable(format!(
                "the cell {folder} is missing; keep a sweep's folder whole, or run the sweep again"
            )));
        }
        let own = sweep.axes.iter().zip(&values).zip(sweep.positions(cell));
        subject(
            folder,
            home,
            own.map(|((it, all), at)| (it.key.clone(), all[at].clone())).collect(),
        )
    };
    cells.iter().map(of_cell).collect()
}

fn subject(
    folder: PathBuf,
    home: &Path,
    values: Vec<(String, String)>,
) -> Result<Subject, ReportError> {
    let record: RunRecord = Results::LAYOUT.read_record(&folder)?;
    Ok(Subject { folder, home: home.into(), values, record })
}

/// One spelling for 5, 5.0 and 5e0.
fn plain(value: &str) -> String {
    // A seed has more digits than a float.
    let number = value.parse::<f64>().ok().filter(|_| value.parse::<i128>().is_err());
    number.map_or(value.into(), |number| number.to_string())
}

/// Takes `NAME=TEXT` apart. Either part may hold an equals sign.
fn split<'a, 'b>(
    text: &'a str,
    noun: &str,
    names: impl Iterator<Item = &'b str>,
) -> Result<(&'a str, &'a str), ReportError> {
    let names: IndexSet<&str> = names.collect();
    let mut ways =
        text.rmatch_indices('=').map(|(at, _)| (text[..at].trim(), text[at + 1..].trim()));
    ways.find(|(name, _)| names.contains(name)).ok_or_else(|| match text.split_once('=') {
        Some((name, _)) => unknown(noun, name, names.into_iter()),
        None => Unsuitable(format!("`{text}` must be a {noun}, an equals sign and a value")),
    })
}

pub(super) fn unknown<'a>(
    noun: &str,
    name: &str,
    known: impl Iterator<Item = &'a str>,
) -> ReportError {
    let known: IndexSet<&str> = known.collect();
    let more = if known.len() > LISTED { " and more" } else { "" };
    let known = Vec::from_iter(known.into_iter().take(LISTED)).join(", ");
    let known = if known.is_empty() { "none" } else { &known };
    Unsuitable(format!("there is no {noun} `{name}`; these results have {known}{more}"))
}
