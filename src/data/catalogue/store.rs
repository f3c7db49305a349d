//! Where the catalogue's files are kept on this machine.

use std::env;
use std::fs::{self, File};
use std::io::{self, Seek};
use std::path::{Path, PathBuf};
use std::time::Duration;

use atomic_write_file::AtomicWriteFile;

use super::download::{Failure, download};
use super::{Entry, OnDownload};
use crate::data::reader::Reader;
use crate::data::table::Purpose;
use crate::data::text::Input;
use crate::data::{Columns, DataError, DataFault};

/// The folders that hold named data sets, and how to fill them.
#[derive(Clone, Debug)]
pub struct Store {
    /// A folder to look in first. It is never written to.
    pub own_folder: Option<PathBuf>,
    /// Where downloads go.
    pub cache: PathBuf,
    /// An address under which all the files lie, to use in place of their own.
    pub mirror: Option<String>,
    /// Forbids downloads.
    pub offline: bool,
    /// How long a server may be silent.
    pub patience: Duration,
}

impl Store {
    /// The user's cache, with `STRSAGA_DATA`, `STRSAGA_MIRROR` and `STRSAGA_OFFLINE`.
    pub fn from_environment() -> Self {
        let variable = |name| env::var_os(name).filter(|value| !value.is_empty());
        Self {
            own_folder: variable("STRSAGA_DATA").map(PathBuf::from),
            cache: dirs::cache_dir().unwrap_or_else(|| ".cache".into()).join("strsaga"),
            mirror: variable("STRSAGA_MIRROR").map(|address| address.display().to_string()),
            offline: variable("STRSAGA_OFFLINE").is_some_and(|value| value != "0"),
            patience: Duration::from_secs(30),
        }
    }

    /// The entry's file, as published or unpacked, if it is here.
    pub fn find(&self, entry: &Entry) -> Option<PathBuf> {
        let names = entry.local_names();
        let folders = self.own_folder.iter().chain([&self.cache]);
        folders
            .flat_map(|folder| names.iter().map(|name| folder.join(name)))
            .find(|path| path.is_file())
    }

    /// The entry's file, which is downloaded and verified unless it is here.
    pub fn fetch(&self, entry: &Entry, on_download: OnDownload) -> Result<PathBuf, DataError> {
        if let Some(path) = self.find(entry) {
            return Ok(path);
        }
        let url = match &self.mirror {
            Some(mirror) => format!("{}/{}", mirror.trim_end_matches('/'), entry.file_name()),
            None => entry.url.clone(),
        };
        let target = self.cache.join(entry.file_name());
        match self.add(entry, &url, &target, on_download) {
            Ok(()) => Ok(target),
            Err(failure) => {
                let (cause, names) = (failure.to_string(), entry.local_names().join(" or "));
                Err(DataFault::Download { url, cause, target, names }.in_file(&entry.name))
            }
        }
    }

    fn add(
        &self,
        entry: &Entry,
        url: &str,
        target: &Path,
        on_download: OnDownload,
    ) -> Result<(), Failure> {
        if self.offline {
            return Err(Failure::Offline);
        }
        fs::create_dir_all(&self.cache).map_err(Failure::Cache)?;
        // Where folders cannot be locked, two fetches both download, and the rename keeps that safe.
        let _turn = File::open(&self.cache).and_then(|folder| folder.lock().map(|()| folder));
        if target.is_file() {
            return Ok(());
        }
        // A file without a name vanishes however the process ends.
        let mut file = tempfile::tempfile_in(&self.cache).map_err(Failure::Cache)?;
        let found = download(url, self.patience, &mut file, on_download)?;
        match entry.sha256.clone() {
            Some(expected) if expected != found => {
                return Err(Failure::Checksum { found, expected });
            }
            Some(_) => {}
            None => verify_rows(entry, &mut file)?,
        }
        publish(&mut file, target).map_err(Failure::Cache)
    }
}

fn verify_rows(entry: &Entry, file: &mut File) -> Result<(), Failure> {
    let file = file.rewind().and_then(|()| file.try_clone()).map_err(Failure::Cache)?;
    let purpose = if entry.ratings { Purpose::Ratings } else { Purpose::Values };
    let read = Reader::new(purpose, &Columns::default()).read(Input::file(entry.file_name(), file));
    match read.map_err(Failure::Unreadable)?.rows {
        found if found != entry.rows => Err(Failure::Rows { found, expected: entry.rows }),
        _ => Ok(()),
    }
}

fn publish(file: &mut File, target: &Path) -> io::Result<()> {
    let mut copy = AtomicWriteFile::open(target)?;
    file.rewind()?;
    io::copy(file, copy.as_file_mut())?;
    copy.commit()
}
