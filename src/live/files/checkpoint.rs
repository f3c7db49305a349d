//! The model file: a signature, the format's version, the content, and an XXH3 checksum of all
//! that. The content begins with the predictor, and the rest of the learner follows.
//!
//! No field names are stored, so each version has stored types of its own.

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::Path;

use xxhash_rust::xxh3::xxh3_64;

use super::coding::{Decoder, Encoder, require_memory};
use super::{format_1, format_2, json};
use crate::live::engine::{Hurry, NO_HURRY};
use crate::live::{FileProblem, Learner, LiveError, Predictor};
use crate::output::Output;

const SIGNATURE: &[u8; 14] = b"strsaga model\0";
const VERSION: u32 = 2;
const HEADER_BYTES: usize = SIGNATURE.len() + size_of::<u32>();

impl Learner {
    /// Writes a checkpoint, which replaces any file at `path` in one atomic step.
    /// A model that has diverged is refused.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), LiveError> {
        self.save_to(&Output::at(path)?, NO_HURRY)
    }

    /// What [`Learner::save`] would write.
    pub fn to_bytes(&self) -> Result<Vec<u8>, LiveError> {
        let mut bytes = Vec::new();
        write(&mut bytes, &self.predictor()?, self).expect("memory takes any bytes");
        Ok(bytes)
    }

    /// Reads a checkpoint. The learner goes on exactly as the one that saved it would have.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, LiveError> {
        read(path.as_ref(), learner)
    }

    /// [`Learner::load`] for a file's content.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, LiveError> {
        content(bytes).and_then(learner).map_err(LiveError::Bytes)
    }

    pub(in crate::live) fn save_to(&self, output: &Output, hurry: Hurry) -> Result<(), LiveError> {
        let predictor = self.predictor_unless(hurry)?;
        Ok(output.write(|out| write(out, &predictor, self))?)
    }
}

impl Predictor {
    /// Reads the weights from a checkpoint, or from an export as JSON.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, LiveError> {
        read(path.as_ref(), predictor)
    }

    /// [`Predictor::load`] for a file's content.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, LiveError> {
        content(bytes).and_then(predictor).map_err(LiveError::Bytes)
    }
}

fn write(out: &mut dyn Write, predictor: &Predictor, learner: &Learner) -> io::Result<()> {
    let mut encoder = Encoder::new(out);
    encoder.raw(SIGNATURE)?;
    encoder.raw(&VERSION.to_le_bytes())?;
    format_2::write(&mut encoder, predictor, learner)?;
    encoder.finish()
}

fn learner(content: Content) -> Result<Learner, FileProblem> {
    match content {
        Content::Format1(decoder) => format_1::read_learner(decoder),
        Content::Format2(decoder) => format_2::read_learner(decoder),
        Content::Json(_) => Err(FileProblem::Export),
    }
}

fn predictor(content: Content) -> Result<Predictor, FileProblem> {
    match content {
        Content::Format1(mut decoder) => format_1::read_predictor(&mut decoder),
        Content::Format2(mut decoder) => format_2::read_predictor(&mut decoder),
        Content::Json(text) => json::read(text),
    }
}

enum Content<'a> {
    Format1(Decoder<'a>),
    Format2(Decoder<'a>),
    Json(&'a [u8]),
}

fn read<T>(
    path: &Path,
    decode: impl FnOnce(Content) -> Result<T, FileProblem>,
) -> Result<T, LiveError> {
    let decoded = read_if_ours(path).and_then(|bytes| decode(content(&bytes)?));
    decoded.map_err(|problem| LiveError::File { path: path.into(), problem })
}

/// A large file of another kind is refused by its first bytes.
fn read_if_ours(path: &Path) -> Result<Vec<u8>, FileProblem> {
    let problem = |error: io::Error| match error.kind() {
        io::ErrorKind::OutOfMemory => FileProblem::TooLarge,
        _ => FileProblem::Read(error),
    };
    let (mut file, mut bytes) = (File::open(path).map_err(problem)?, Vec::new());
    (&mut file).take(HEADER_BYTES as u64).read_to_end(&mut bytes).map_err(problem)?;
    if !bytes.starts_with(SIGNATURE) && !json::may_begin(&bytes) {
        return Err(FileProblem::Foreign);
    }
    require_memory(file.metadata().map_err(problem)?.len().try_into().unwrap_or(usize::MAX))?;
    file.read_to_end(&mut bytes).map_err(problem)?;
    Ok(bytes)
}

fn content(bytes: &[u8]) -> Result<Content<'_>, FileProblem> {
    let Some(rest) = bytes.strip_prefix(SIGNATURE) else {
        return json::may_begin(bytes).then_some(Content::Json(bytes)).ok_or(FileProblem::Foreign);
    };
    let version = u32::from_le_bytes(*rest.first_chunk().ok_or(FileProblem::Damaged)?);
    let whole = || {
        let (summed, sum) = bytes.split_last_chunk()?;
        summed.get(HEADER_BYTES..).filter(|_| xxh3_64(summed) == u64::from_le_bytes(*sum))
    };
    let decoder = || whole().map(Decoder).ok_or(FileProblem::Damaged);
    match version {
        0 => Err(FileProblem::Damaged),
        1 => decoder().map(Content::Format1),
        2 => decoder().map(Content::Format2),
        _ => Err(FileProblem::Newer(version)),
    }
}
