//! Replacing a folder's results as a whole, while leaving everything else in it alone.
//!
//! New files are written to a hidden folder. Then all the old ones leave before any new one
//! enters. The record (`run.json`) leaves last and enters first, and the main table
//! (`curves.csv`) leaves first and enters last. So whenever the process is killed, the record
//! describes every file beside it, and the table is there only if all the others are.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::FolderError;
use super::folder::{CURVES, RECORDS, SWEEP_TABLE, has_fixed_name, is_drawing, is_table, names_in};

/// New results that are not yet visible. Dropping them leaves the folder as it was.
#[derive(Debug)]
pub struct Staging {
    dir: PathBuf,
    hidden: PathBuf,
    supersedes: bool,
    _lock: File,
}

impl Staging {
    /// Makes sure that results can be written to `dir`, before the work of computing them.
    pub fn check(dir: &Path) -> Result<(), FolderError> {
        let existing = dir.ancestors().find(|path| path.symlink_metadata().is_ok());
        let probe = tempfile::tempfile_in(existing.unwrap_or(Path::new(".")));
        let written = probe.and_then(|mut file| file.write_all(b"probe"));
        // The error would name the probe, which means nothing to the user.
        written.map_err(|error| FolderError::writing(dir)(error.kind().into()))
    }

    /// Waits until no other process is writing to `dir`, then asks `supersedes` whether the new
    /// results make those in the folder worthless.
    pub(crate) fn begin(dir: &Path, supersedes: impl Fn() -> bool) -> Result<Self, FolderError> {
        let hidden = dir.join(".strsaga-staging");
        let prepare = || {
            fs::create_dir_all(dir)?;
            let lock = File::options().append(true).create(true).open(dir.join(".strsaga-lock"))?;
            lock.lock()?;
            if hidden.exists() {
                fs::remove_dir_all(&hidden)?;
            }
            fs::create_dir(&hidden)?;
            Ok(lock)
        };
        let lock = prepare().map_err(FolderError::writing(dir))?;
        Ok(Self { dir: dir.into(), hidden, supersedes: supersedes(), _lock: lock })
    }

    /// Where to put further files, such as figures, that should appear with the tables.
    pub fn path(&self) -> &Path {
        &self.hidden
    }

    pub(crate) fn write(
        &self,
        name: &str,
        content: impl FnOnce(&File) -> io::Result<()>,
    ) -> Result<(), FolderError> {
        File::create(self.hidden.join(name))
            .and_then(|file| content(&file).and_then(|()| file.sync_data()))
            .map_err(FolderError::writing(&self.dir.join(name)))
    }

    /// Makes the new results visible. Returns the folder that earlier ones were moved to, if any.
    pub fn commit(self) -> Result<Option<PathBuf>, FolderError> {
        let mut new = names_in(&self.hidden)?;
        new.sort_by_key(|name| entry_order(name));
        // Each file that must leave, and whether it is worth keeping.
        let leaves = |name: String| {
            let ours = is_table(&self.dir, &name) || is_drawing(&self.dir, &name);
            let replaced = new.contains(&name);
            let worthless = self.supersedes && ours && (replaced || has_fixed_name(&name));
            (ours || replaced).then_some((name, !worthless))
        };
        let mut old: Vec<_> = names_in(&self.dir)?.into_iter().filter_map(leaves).collect();
        old.sort_by_key(|(name, _)| std::cmp::Reverse(entry_order(name)));

        let aside = old.iter().any(|&(_, kept)| kept).then(|| self.unused_folder());
        let exchange = || {
            aside.iter().try_for_each(fs::create_dir)?;
            for (name, kept) in &old {
                match aside.as_ref().filter(|_| *kept) {
                    Some(aside) => fs::rename(self.dir.join(name), aside.join(name))?,
                    None => fs::remove_file(self.dir.join(name))?,
                }
            }
            new.iter().try_for_each(|name| fs::rename(self.hidden.join(name), self.dir.join(name)))
        };
        exchange().map_err(FolderError::writing(&self.dir))?;
        Ok(aside)
    }

    fn unused_folder(&self) -> PathBuf {
        let mut candidates = (1_u64..).map(|number| self.dir.join(format!("earlier-{number}")));
        candidates.find(|path| path.symlink_metadata().is_err()).expect("the numbers do not end")
    }
}

impl Drop for Staging {
    fn drop(&mut self) {
        // What cannot be removed now is removed by the next `begin`.
        let _ = fs::remove_dir_all(&self.hidden);
    }
}

fn entry_order(name: &str) -> u8 {
    match name {
        _ if RECORDS.contains(&name) => 0,
        CURVES | SWEEP_TABLE => 2,
        _ => 1,
    }
}
