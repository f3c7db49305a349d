//! The checks that an output passes before any work is done for it.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use atomic_write_file::AtomicWriteFile;
use same_file::Handle;

use super::file::{Folder, Output, Target};
use super::links::follow;
use super::{OutputError, OutputProblem};

/// The files that one job reads and writes, of which no two may be the same.
#[derive(Debug, Default)]
pub struct Outputs {
    inputs: Vec<Identity>,
    claimed: Vec<Identity>,
}

impl Outputs {
    /// For a job that reads these files. `-` is standard input.
    pub fn beside(inputs: impl IntoIterator<Item = impl AsRef<Path>>) -> Self {
        let inputs = inputs.into_iter().map(|path| Identity::of(path.as_ref(), Handle::stdin));
        Self { inputs: inputs.collect(), claimed: Vec::new() }
    }

    /// Claims a regular file, which need not exist, in a folder that does.
    pub fn file(&mut self, path: impl AsRef<Path>) -> Result<Output, OutputError> {
        let output = self.regular(path.as_ref())?;
        output.path().map_or(Ok(()), probe).map_err(OutputError::at(output.name()))?;
        Ok(output)
    }

    /// Like [`Self::file`], but a pipe or a device will do too, and `-` is standard output.
    pub fn stream(&mut self, path: impl AsRef<Path>) -> Result<Output, OutputError> {
        let name = path.as_ref();
        if name == "-" || name == "/dev/stdout" {
            self.claim(Path::new("-"))?;
            Ok(Output::new(Path::new("-"), Target::StandardOutput))
        } else if name.metadata().is_ok_and(|it| !it.is_file() && !it.is_dir()) {
            // Any number of outputs can be thrown away.
            if name != "/dev/null" {
                self.claim(name)?;
            }
            Ok(Output::new(name, Target::Special))
        } else {
            self.file(name)
        }
    }

    /// Claims the files `names` in a folder. Nothing is made until something is written.
    pub fn folder(
        &mut self,
        dir: impl AsRef<Path>,
        names: impl IntoIterator<Item = impl AsRef<Path>>,
    ) -> Result<Folder, OutputError> {
        let name = dir.as_ref();
        let path = follow(name).map_err(OutputError::at(name))?;
        let existing = path.ancestors().find(|path| path.exists()).unwrap_or(&path);
        probe(&existing.join(".strsaga-probe")).map_err(OutputError::at(name))?;
        for file in names {
            self.regular(&name.join(file))?;
        }
        Ok(Folder::new(name, path))
    }

    fn regular(&mut self, name: &Path) -> Result<Output, OutputError> {
        let output = Output::at(name)?;
        self.claim(name)?;
        Ok(output)
    }

    fn claim(&mut self, name: &Path) -> Result<(), OutputError> {
        let new = Identity::of(name, Handle::stdout);
        let same = |old: &&Identity| old.is_same_file(&new);
        if let Some(input) = self.inputs.iter().find(same) {
            return Err(OutputError::at(name)(OutputProblem::IsInput(input.name.clone())));
        }
        if let Some(other) = self.claimed.iter().find(|old| same(old) || old.name == name) {
            return Err(OutputError::at(name)(OutputProblem::IsOutput(other.name.clone())));
        }
        self.claimed.push(new);
        Ok(())
    }
}

#[derive(Debug)]
struct Identity {
    name: PathBuf,
    path: Option<PathBuf>,
    /// Only of a regular file, since opening a pipe would wait for its other end.
    handle: Option<Handle>,
}

impl Identity {
    fn of(name: &Path, standard: fn() -> io::Result<Handle>) -> Self {
        let is_file = |handle: &Handle| handle.as_file().metadata().is_ok_and(|it| it.is_file());
        let (path, handle) = if name == "-" {
            (None, standard().ok().filter(is_file))
        } else {
            (follow(name).ok(), name.is_file().then(|| Handle::from_path(name).ok()).flatten())
        };
        Self { name: name.into(), path, handle }
    }

    fn is_same_file(&self, other: &Self) -> bool {
        (self.path.is_some() && self.path == other.path)
            || (self.handle.is_some() && self.handle == other.handle)
    }
}

/// Starts to replace `path`, and leaves it at that.
fn probe(path: &Path) -> io::Result<()> {
    AtomicWriteFile::open(path)?.write_all(b"probe")
}
