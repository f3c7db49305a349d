//! Public data sets that can be had by name.

mod download;
mod store;

use std::sync::LazyLock;

use serde::Deserialize;

pub use self::store::Store;
use super::{DataError, DataFault, Description};

/// Is told the bytes downloaded so far, and their total if the server gives it.
pub type OnDownload<'a> = &'a (dyn Fn(u64, Option<u64>) + Sync);

/// One data set of `datasets/catalogue.toml`.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Entry {
    /// Its name in `data.name`.
    pub name: String,
    /// What the rows are.
    pub about: String,
    /// Its address, which ends in the file's name.
    pub url: String,
    /// The path that the data has once the file is unpacked.
    pub unpacked: Option<String>,
    /// The file's checksum, where it is known.
    pub sha256: Option<String>,
    /// The number of rows.
    pub rows: usize,
    /// The number of features that its publisher states.
    pub features: Option<usize>,
    /// Whether it holds ratings, and not LIBSVM rows.
    #[serde(default)]
    pub ratings: bool,
    /// For ratings, the numbers of users and of items.
    pub users_and_items: Option<(usize, usize)>,
    /// Who made it.
    pub credit: String,
    /// On what terms it may be used.
    pub terms: String,
}

impl Entry {
    /// The name of the downloaded file.
    pub fn file_name(&self) -> &str {
        self.url.rsplit('/').next().unwrap_or_default()
    }

    /// The names under which a copy is found: as published, unpacked, and out of its folder.
    fn local_names(&self) -> Vec<&str> {
        let unpacked = self.unpacked.as_deref();
        let bare = unpacked.and_then(|path| Some(path.rsplit_once('/')?.1));
        [Some(self.file_name()), unpacked, bare].into_iter().flatten().collect()
    }

    pub(super) fn check_rows(&self, found: usize) -> Result<(), DataFault> {
        if found != self.rows {
            return Err(DataFault::RowCount {
                name: self.name.clone(),
                found,
                expected: self.rows,
            });
        }
        Ok(())
    }
}

/// All the entries.
pub fn entries() -> &'static [Entry] {
    #[derive(Deserialize)]
    struct Catalogue {
        dataset: Vec<Entry>,
    }
    static CATALOGUE: LazyLock<Catalogue> = LazyLock::new(|| {
        toml::from_str(include_str!("../../../datasets/catalogue.toml")).expect("a test reads it")
    });
    &CATALOGUE.dataset
}

/// The entry with this name.
pub fn entry(name: &str) -> Result<&'static Entry, DataError> {
    let found = entries().iter().find(|entry| entry.name == name);
    found.ok_or_else(|| DataFault::UnknownName(names().join(", ")).in_file(name))
}

/// The ratings that a file is a copy of, going by its name and its shape.
pub(super) fn recognise(file_name: &str, found: &Description) -> Option<&'static Entry> {
    let shape = found.users.zip(found.items)?;
    entries().iter().find(|entry| {
        (entry.rows, entry.users_and_items) == (found.rows, Some(shape))
            && entry.local_names().contains(&file_name)
    })
}

/// The valid values of [`Source::Named`](super::Source::Named).
pub fn names() -> Vec<&'static str> {
    let listed = entries().iter().map(|entry| entry.name.as_str());
    super::BUILT_IN.iter().map(|set| set.name).chain(listed).collect()
}
