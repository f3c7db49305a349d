//! Running the studies, one data set after another.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::stored::{self, SWEEPS};
use super::{Paper, PaperRecord, Subject};
use crate::config::ConfigError;
use crate::data::{self, DataError, Dataset};
use crate::results::Program;
use crate::store::{FolderError, Stored};
use crate::studies::theory::{Settings, Study, Theory, TheoryError};
use crate::sweep::{self, CellError, Sweep, SweepError};

/// Why the reproduction stopped.
#[derive(Debug, thiserror::Error)]
pub enum PaperError {
    /// There was nothing to run.
    #[error("none of the data sets is available")]
    NoData,
    /// The number of repeats is out of range.
    #[error(transparent)]
    Config(#[from] ConfigError),
    /// A sweep could not start.
    #[error(transparent)]
    Sweep(#[from] SweepError),
    /// One of its cells failed.
    #[error(transparent)]
    Cell(#[from] Arc<CellError>),
    /// A theory study failed.
    #[error(transparent)]
    Theory(#[from] TheoryError),
    /// Results could not be saved.
    #[error(transparent)]
    Folder(#[from] FolderError),
}

/// What happens along the way.
pub enum Event<'a> {
    /// The bytes of a download so far, and their total.
    Download(u64, Option<u64>),
    /// A data set is left out.
    NotAvailable(&'a Subject, DataError),
    /// A study begins.
    Started(&'a Subject, &'a str),
    /// The share of it that is done.
    Progress(f64),
}

/// Runs every study of these data sets into subfolders of `dir`; a sweep's finished cells are not
/// run again. Returns the sweeps, and each theory study with its folder. It draws nothing.
pub fn run(
    subjects: &[Subject],
    repeats: Option<usize>,
    dir: &Path,
    tell: &(dyn Fn(Event) + Sync),
) -> Result<(Paper, Vec<(PathBuf, Theory)>), PaperError> {
    let (mut ran, mut not_available, mut theories) = (Vec::new(), Vec::new(), Vec::new());
    for subject in subjects {
        let config = subject.document("time", repeats)?.config()?;
        let loaded =
            data::load(config.request(), &|done, total| tell(Event::Download(done, total)));
        let data = match loaded {
            Ok(data) => data,
            Err(error) => {
                tell(Event::NotAvailable(subject, error));
                not_available.push(subject.name.into());
                continue;
            }
        };
        let session = Session { subject, repeats, dir, tell };
        SWEEPS.into_iter().try_for_each(|study| session.sweep(study))?;
        if config.request().objective != crate::Objective::Factorization {
            theories.extend(session.theories(&data)?);
        }
        ran.push(subject.name.into());
    }
    if ran.is_empty() {
        return Err(PaperError::NoData);
    }
    let record = PaperRecord { program: Program::current(), repeats, ran, not_available };
    Ok((stored::gather(record, dir)?, theories))
}

struct Session<'a> {
    subject: &'a Subject,
    repeats: Option<usize>,
    dir: &'a Path,
    tell: &'a (dyn Fn(Event) + Sync),
}

impl Session<'_> {
    fn sweep(&self, study: &str) -> Result<(), PaperError> {
        (self.tell)(Event::Started(self.subject, study));
        let folder = stored::sweep_folder(self.dir, self.subject.name, study);
        let progress = &|share| (self.tell)(Event::Progress(share));
        let sweep = Sweep::new(self.subject.document(study, self.repeats)?)?;
        let outcome = sweep.run(&folder, &sweep::Options { progress, ..Default::default() });
        if let Some((_, error)) = outcome.failed.into_iter().next() {
            return Err(error.into());
        }
        outcome.table.save(&folder, None)?;
        Ok(())
    }

    fn theories(&self, data: &Dataset) -> Result<Vec<(PathBuf, Theory)>, PaperError> {
        let document = self.subject.document("theory", self.repeats)?;
        let ratios = document.grid().flat_map(|(_, values)| values);
        let measure = |(position, ratio)| {
            (self.tell)(Event::Started(self.subject, &format!("theory at ρ/λ = {ratio}")));
            let config = document.cell(&[position]).config()?;
            let study = Study::new(&config, data, Settings::default())?;
            let mut theory = study.measure(&|share| (self.tell)(Event::Progress(share)))?;
            // The record is published, so it names the data and not the folder that held it.
            if let Some(path) = theory.record.config.pointer_mut("/data/path") {
                *path = theory.record.data.name.clone().into();
            }
            theory.record.data.name = self.subject.title.into();
            let folder = self.dir.join(format!("theory/{}-ratio-{ratio}", self.subject.name));
            theory.save(&folder, None)?;
            Ok((folder, theory))
        };
        ratios.enumerate().map(measure).collect()
    }
}
