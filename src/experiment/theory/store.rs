//! Saving the measurements to their folder, and loading them again.

use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;

use super::{Theory, TheoryRecord};
use crate::experiment::results::folder::{THEORY_RECORD, THEORY_TABLES, find_folders_with};
use crate::experiment::results::store::{identity, read_record, write_record};
use crate::experiment::results::tables::{read_rows, write_rows};
use crate::experiment::results::{FolderError, Staging};

/// Prepares to replace the measurements of the same study in `dir`. Any other results will move
/// to a subfolder.
pub fn stage(theory: &Theory, dir: &Path) -> Result<Staging, FolderError> {
    let study =
        |it: &TheoryRecord| (identity(&it.config, &it.data, &it.program_version), it.settings);
    let same = |earlier| study(&earlier) == study(&theory.record);
    let staging = Staging::begin(dir, || read_record(&dir.join(THEORY_RECORD)).is_ok_and(same))?;
    let [errors, risks, ratios] = THEORY_TABLES;
    write_record(&staging, THEORY_RECORD, &theory.record)?;
    staging.write(errors, |file| write_rows(file, &theory.errors))?;
    staging.write(risks, |file| write_rows(file, &theory.risks))?;
    staging.write(ratios, |file| write_rows(file, &theory.ratios))?;
    Ok(staging)
}

/// Reads the measurements in `dir`, and checks that they are whole.
pub fn load(dir: &Path) -> Result<Theory, FolderError> {
    let record: TheoryRecord = read_record(&dir.join(THEORY_RECORD))?;
    let [errors, risks, ratios] = THEORY_TABLES.map(|name| dir.join(name));
    Ok(Theory {
        errors: read_table(&errors, record.rows[0])?,
        risks: read_table(&risks, record.rows[1])?,
        ratios: read_table(&ratios, record.rows[2])?,
        record,
    })
}

/// Every folder of such measurements at or below `dir`, in order of name.
pub fn find_theories(dir: &Path) -> Result<Vec<PathBuf>, FolderError> {
    find_folders_with(THEORY_RECORD, dir)
}

fn read_table<T: DeserializeOwned>(path: &Path, expected: usize) -> Result<Vec<T>, FolderError> {
    let rows = read_rows(path)?;
    if rows.len() != expected {
        let reason =
            format!("it has {} rows, and {THEORY_RECORD} describes {expected}", rows.len());
        return Err(FolderError::damaged(path, reason));
    }
    Ok(rows)
}
