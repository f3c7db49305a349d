//! Replacing a folder's results as a whole, while leaving everything else in it alone.
//!
//! New files are written to a hidden folder. Then all the old ones leave before any new one
//! enters. The record (`run.json`) leaves last and enters first, and the main table
//! (`curves.csv`) leaves first and enters last. So whenever the process is killed, the record
//! describes every file beside it, and the table is there only if all the others are.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use serde::Serialize;

use super::layout::{Role, entry_order, role};
use super::reading::names_in;
use super::{FORMAT_VERSION, FolderError, Layout};
use crate::output::{Lock, Output, Outputs};

/// New results that are not yet visible. Dropping them leaves the folder as it was.
#[derive(Debug)]
pub struct Staging {
    layout: &'static Layout,
    dir: PathBuf,
    hidden: PathBuf,
    _lock: Lock,
}

/// How the new results stand to those in the folder.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Earlier {
    /// They are of another experiment, and move to a subfolder.
    Different,
    /// They are made worthless, and so are their figures.
    Superseded,
    /// Their figures are still true, and no new ones could be drawn.
    StillDrawn,
}

impl Staging {
    /// Waits until no other process is writing to `dir`.
    pub(super) fn begin(layout: &'static Layout, dir: &Path) -> Result<Self, FolderError> {
        let lock = Outputs::default().folder(dir, layout.names(dir))?.lock()?;
        // Without a lock, another writer's files may be in the making.
        let own =
            if lock.is_enforced() { String::new() } else { format!("-{}", std::process::id()) };
        let hidden = dir.join(format!(".strsaga-staging{own}"));
        if hidden.exists() {
            fs::remove_dir_all(&hidden).map_err(FolderError::writing(dir))?;
        }
        fs::create_dir(&hidden).map_err(FolderError::writing(dir))?;
        Ok(Self { layout, dir: dir.into(), hidden, _lock: lock })
    }

    pub(super) fn path(&self) -> &Path {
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

    /// Writes the JSON record, under the format's version.
    pub(crate) fn write_record(&self, record: &impl Serialize) -> Result<(), FolderError> {
        #[derive(Serialize)]
        struct Versioned<T> {
            format_version: u32,
            #[serde(flatten)]
            record: T,
        }
        let versioned = Versioned { format_version: FORMAT_VERSION, record };
        self.write(self.layout.record, |mut file| {
            writeln!(file, "{}", serde_json::to_string_pretty(&versioned)?)
        })
    }

    /// Removes all but the tables and the record.
    pub(super) fn drop_drawings(&self) -> Result<(), FolderError> {
        let mut drawings = names_in(&self.hidden)?;
        drawings
            .retain(|name| !matches!(role(&self.hidden, name), Some(Role::Record | Role::Table)));
        let remove = |name| fs::remove_file(self.hidden.join(name));
        drawings.iter().try_for_each(remove).map_err(FolderError::writing(&self.dir))
    }

    /// Makes the new results visible. Returns the folder that earlier ones were moved to, if any.
    pub(super) fn commit(self, earlier: Earlier) -> Result<Option<PathBuf>, FolderError> {
        let mut new = names_in(&self.hidden)?;
        new.sort_by_key(|name| entry_order(name));
        // Each file that must leave, and whether it is worth keeping.
        let leaves = |name: String| {
            let replaced = new.contains(&name);
            let kept = match (role(&self.dir, &name), earlier) {
                (None, _) if replaced && self.dir.join(&name).exists() => true,
                (None, _) | (Some(Role::Drawing(_)), Earlier::StillDrawn) => return None,
                (Some(_), Earlier::Different) => true,
                (Some(role), _) => !replaced && role != Role::Drawing(true),
            };
            Some((name, kept, replaced))
        };
        let mut old: Vec<_> = names_in(&self.dir)?.into_iter().filter_map(leaves).collect();
        old.sort_by_key(|(name, ..)| std::cmp::Reverse(entry_order(name)));

        let aside = old.iter().any(|&(_, kept, _)| kept).then(|| self.unused_folder());
        aside.iter().try_for_each(fs::create_dir).map_err(FolderError::writing(&self.dir))?;
        for (name, kept, replaced) in &old {
            let aside = aside.as_ref().filter(|_| *kept).map(|aside| aside.join(name));
            leave(&self.dir.join(name), aside, *replaced)
                .map_err(FolderError::writing(&self.dir))?;
        }
        new.iter().try_for_each(|name| enter(&self.hidden.join(name), &self.dir.join(name)))?;
        Ok(aside)
    }

    fn unused_folder(&self) -> PathBuf {
        let mut candidates = (1_u64..).map(|number| self.dir.join(format!("earlier-{number}")));
        candidates.find(|path| path.symlink_metadata().is_err()).expect("the numbers do not end")
    }
}

/// A link stays for the new file to go through, and its content is what moves aside.
fn leave(path: &Path, aside: Option<PathBuf>, replaced: bool) -> io::Result<()> {
    match (aside, path.is_symlink()) {
        (Some(aside), false) => return fs::rename(path, aside),
        (Some(aside), true) => drop(fs::copy(path, aside)?),
        (None, _) => {}
    }
    if path.is_symlink() && replaced { Ok(()) } else { fs::remove_file(path) }
}

fn enter(staged: &Path, path: &Path) -> Result<(), FolderError> {
    if path.is_symlink() {
        return Ok(
            Output::at(path)?.write(|out| io::copy(&mut File::open(staged)?, out).map(drop))?
        );
    }
    fs::rename(staged, path).map_err(FolderError::writing(path))
}

impl Drop for Staging {
    fn drop(&mut self) {
        // What cannot be removed now is removed by the next `begin`.
        let _ = fs::remove_dir_all(&self.hidden);
    }
}
