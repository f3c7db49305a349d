//! Writing to an output: whole, or as a stream.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use atomic_write_file::AtomicWriteFile;

use super::links::follow;
use super::{Lock, OutputError, OutputProblem};

/// A place to write to. If its name is a link, that is the link's target.
#[derive(Clone, Debug)]
pub struct Output {
    name: PathBuf,
    target: Target,
}

#[derive(Clone, Debug)]
pub(super) enum Target {
    File(PathBuf),
    StandardOutput,
    /// A pipe or a device.
    Special,
}

impl Output {
    pub(super) fn new(name: &Path, target: Target) -> Self {
        Self { name: name.into(), target }
    }

    /// A regular file, for a caller who reads nothing that it could be the same as.
    pub fn at(path: impl AsRef<Path>) -> Result<Self, OutputError> {
        let name = path.as_ref();
        let path = follow(name).map_err(OutputError::at(name))?;
        let kind = if name == "-" {
            "a stream"
        } else if path.is_dir() || name.to_string_lossy().ends_with(std::path::is_separator) {
            "a folder"
        } else if name.exists() && !name.is_file() {
            "a pipe or a device"
        } else {
            return Ok(Self::new(name, Target::File(path)));
        };
        Err(OutputError::at(name)(OutputProblem::NotAFile(kind)))
    }

    /// The path as it was given.
    pub fn name(&self) -> &Path {
        &self.name
    }

    /// Where a regular file is, or will be.
    pub fn path(&self) -> Option<&Path> {
        match &self.target {
            Target::File(path) => Some(path),
            Target::StandardOutput | Target::Special => None,
        }
    }

    /// Whether writing would replace something.
    pub fn has_content(&self) -> bool {
        self.path().is_some_and(|path| path.metadata().is_ok_and(|file| file.len() > 0))
    }

    /// Writes all of the content. A file is replaced in one step, and keeps its mode and owner;
    /// after a failure it is as it was.
    pub fn write(
        &self,
        content: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<(), OutputError> {
        let written = match self.path() {
            Some(path) => AtomicWriteFile::open(path).and_then(|mut file| {
                buffered(&mut file, content)?;
                // The file has no name yet, so a kill during this long step leaves nothing.
                file.sync_data()?;
                file.commit()
            }),
            None => buffered(&mut self.stream_after(0)?, content),
        };
        written.map_err(self.error())
    }

    /// Opens an unbuffered stream. A file keeps its first `kept` bytes: 0 starts it afresh, and
    /// `u64::MAX` appends. A pipe waits for its reader.
    pub fn stream_after(&self, kept: u64) -> Result<Box<dyn Write + Send>, OutputError> {
        let file = match &self.target {
            Target::StandardOutput => return Ok(Box::new(io::stdout())),
            Target::Special => File::options().append(true).open(&self.name),
            Target::File(path) => {
                File::options().append(true).create(true).open(path).and_then(|file| {
                    if file.metadata()?.len() > kept {
                        file.set_len(kept)?;
                    }
                    Ok(file)
                })
            }
        };
        Ok(Box::new(file.map_err(self.error())?))
    }

    /// Names this output in an error from writing to its stream.
    pub fn error(&self) -> impl Fn(io::Error) -> OutputError {
        OutputError::at(&self.name)
    }

    /// Keeps other processes away from this file, or fails if one is there first.
    pub fn lock(&self) -> Result<Lock, OutputError> {
        let path = self.path().ok_or(OutputProblem::NotAFile("a stream"));
        path.and_then(Lock::beside).map_err(OutputError::at(&self.name))
    }
}

fn buffered(
    sink: &mut dyn Write,
    content: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<()> {
    let mut out = BufWriter::with_capacity(1 << 16, sink);
    content(&mut out)?;
    out.flush()
}

/// A folder to write files in.
#[derive(Clone, Debug)]
pub struct Folder {
    name: PathBuf,
    path: PathBuf,
}

impl Folder {
    pub(super) fn new(name: &Path, path: PathBuf) -> Self {
        Self { name: name.into(), path }
    }

    /// Makes the folder if need be, and gives one of its files.
    pub fn file(&self, name: impl AsRef<Path>) -> Result<Output, OutputError> {
        self.make()?;
        Output::at(self.name.join(name))
    }

    /// Makes the folder if need be, and waits until no other process holds its lock.
    pub fn lock(&self) -> Result<Lock, OutputError> {
        self.make()?;
        Lock::wait_for(self.path.join(".strsaga-lock")).map_err(OutputError::at(&self.name))
    }

    fn make(&self) -> Result<(), OutputError> {
        fs::create_dir_all(&self.path).map_err(OutputError::at(&self.name))
    }
}
