//! The model file: a signature, the format's version, the predictor, the learner, and an XXH3
//! checksum of all that. The two middle parts are in postcard's encoding.
//!
//! postcard stores no field names, so each version has stored types of its own.

use std::fs::File;
use std::io::{self, BufWriter, Read, Write};
use std::path::Path;

use atomic_write_file::AtomicWriteFile;
use xxhash_rust::xxh3::{Xxh3, xxh3_64};

use super::{FileProblem, Learner, LiveError, Predictor, format_1, format_2};

const SIGNATURE: &[u8; 14] = b"strsaga model\0";
const VERSION: u32 = 2;
const HEADER_BYTES: usize = SIGNATURE.len() + size_of::<u32>();

impl Learner {
    /// Writes a checkpoint, which replaces any file at `path` in one atomic step.
    /// A model that has diverged is refused.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), LiveError> {
        let (path, predictor) = (path.as_ref(), self.predictor()?);
        write(path, &predictor, self).map_err(|error| LiveError::File {
            path: path.into(),
            problem: FileProblem::Write(error),
        })
    }

    /// Reads a checkpoint. The learner goes on exactly as the one that saved it would have.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, LiveError> {
        read(path.as_ref(), |version, content| {
            let (_, rest): (Predictor, _) = postcard::take_from_bytes(content).ok()?;
            let stored = match version {
                1 => postcard::from_bytes::<format_1::Stored>(rest).ok()?.upgrade()?,
                _ => postcard::from_bytes(rest).ok()?,
            };
            stored.into_learner()
        })
    }
}

impl Predictor {
    /// Reads the weights from a checkpoint.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, LiveError> {
        read(path.as_ref(), |_, content| postcard::from_bytes(content).ok())
    }
}

fn write(path: &Path, predictor: &Predictor, learner: &Learner) -> io::Result<()> {
    let mut file = Summed { file: AtomicWriteFile::open(path)?, sum: Xxh3::new(), error: None };
    let mut out = BufWriter::with_capacity(1 << 18, &mut file);
    out.write_all(SIGNATURE)?;
    out.write_all(&VERSION.to_le_bytes())?;
    let encoded = postcard::to_io(&(predictor, format_2::Stored::of(learner)), &mut out).map(drop);
    let written = encoded.map_err(io::Error::other).and_then(|()| out.flush());
    drop(out);
    let Summed { mut file, sum, error } = file;
    error.map_or(written, Err)?;
    file.write_all(&sum.digest().to_le_bytes())?;
    file.commit()
}

/// Sums what is written, and keeps the cause of a failure, which postcard discards.
struct Summed {
    file: AtomicWriteFile,
    sum: Xxh3,
    error: Option<io::Error>,
}

impl Write for Summed {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.file.write_all(bytes).map_err(|error| self.error.insert(error).kind())?;
        self.sum.update(bytes);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}

/// Checks the whole file, and has its content decoded according to its version.
fn read<T>(path: &Path, decode: impl Fn(u32, &[u8]) -> Option<T>) -> Result<T, LiveError> {
    let decode = |(version, bytes): (u32, Vec<u8>)| {
        let content = bytes.split_last_chunk().and_then(|(summed, sum)| {
            summed.get(HEADER_BYTES..).filter(|_| xxh3_64(summed) == u64::from_le_bytes(*sum))
        });
        content.and_then(|content| decode(version, content)).ok_or(FileProblem::Damaged)
    };
    let decoded = read_if_ours(path).and_then(decode);
    decoded.map_err(|problem| LiveError::File { path: path.into(), problem })
}

fn read_if_ours(path: &Path) -> Result<(u32, Vec<u8>), FileProblem> {
    let (mut file, mut bytes) = (File::open(path).map_err(FileProblem::Read)?, Vec::new());
    (&mut file).take(HEADER_BYTES as u64).read_to_end(&mut bytes).map_err(FileProblem::Read)?;
    let version = bytes.strip_prefix(SIGNATURE).ok_or(FileProblem::Foreign)?;
    let version = u32::from_le_bytes(version.try_into().map_err(|_| FileProblem::Damaged)?);
    if version > VERSION {
        return Err(FileProblem::Newer(version));
    }
    file.read_to_end(&mut bytes).map_err(FileProblem::Read)?;
    Ok((version, bytes))
}
