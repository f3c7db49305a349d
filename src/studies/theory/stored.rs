//! The measurements in their folder.

use std::fs::File;
use std::io;
use std::path::Path;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{Theory, TheoryRecord};
use crate::results::identity;
use crate::store::{self, FolderError, Layout, Staging, Stored};

const TABLES: &[&str] = Layout::THEORY.tables;

impl Stored for Theory {
    const LAYOUT: &Layout = &Layout::THEORY;

    /// Checks that they are whole.
    fn load(dir: &Path) -> Result<Self, FolderError> {
        let record: TheoryRecord = Self::LAYOUT.read_record(dir)?;
        Ok(Self {
            errors: read_rows(&dir.join(TABLES[0]), record.rows[0])?,
            risks: read_rows(&dir.join(TABLES[1]), record.rows[1])?,
            ratios: read_rows(&dir.join(TABLES[2]), record.rows[2])?,
            record,
        })
    }

    fn write(&self, staging: &Staging) -> Result<(), FolderError> {
        staging.write_record(&self.record)?;
        staging.write(TABLES[0], |file| write_rows(file, &self.errors))?;
        staging.write(TABLES[1], |file| write_rows(file, &self.risks))?;
        staging.write(TABLES[2], |file| write_rows(file, &self.ratios))
    }

    fn supersedes(&self, dir: &Path) -> bool {
        let study = |it: &TheoryRecord| (identity(&it.config, &it.data, &it.program), it.settings);
        Self::LAYOUT.read_record(dir).is_ok_and(|earlier| study(&earlier) == study(&self.record))
    }
}

/// Reads the measurements in `dir`.
pub fn load(dir: &Path) -> Result<Theory, FolderError> {
    Theory::load(dir)
}

/// Writes rows under a header of their fields' names.
fn write_rows(file: &File, rows: &[impl Serialize]) -> io::Result<()> {
    let mut writer = csv::Writer::from_writer(file);
    rows.iter().try_for_each(|row| writer.serialize(row))?;
    writer.flush()
}

fn read_rows<T: DeserializeOwned>(path: &Path, expected: usize) -> Result<Vec<T>, FolderError> {
    store::read_table(path, |file| {
        let rows: Vec<T> =
            csv::Reader::from_reader(file).deserialize().collect::<Result<_, _>>()?;
        let reason = format!("it has {} rows, and theory.json describes {expected}", rows.len());
        if rows.len() == expected { Ok(rows) } else { Err(io::Error::other(reason)) }
    })
}
