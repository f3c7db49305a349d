//! Opens an input and undoes its compression, which is known by content and never by name.

use std::fs::File;
use std::io::{self, BufReader, Cursor, Read};
use std::path::Path;

use bzip2::bufread::BzDecoder;
use encoding_rs_io::DecodeReaderBytes;
use flate2::bufread::GzDecoder;
use lzma_rust2::XzReader;

use super::members::Members;
use super::zip_member;
pub(super) use super::zip_member::Bytes;
use crate::data::limits::MAX_TEXT_BYTES;
use crate::data::{DataError, DataFault, available_memory};

/// As in a gz file inside a zip archive that a browser compressed again.
const MAX_LAYERS: usize = 3;

#[derive(Clone, Copy)]
enum Packing {
    Gzip,
    Bzip2,
    Xz,
    Zstd,
    Zip,
}

const SIGNATURES: [(&[u8], Packing); 6] = [
    (b"\x1f\x8b", Packing::Gzip),
    (b"BZh", Packing::Bzip2),
    (b"\xfd7zXZ\0", Packing::Xz),
    (b"\x28\xb5\x2f\xfd", Packing::Zstd),
    // The skippable frame with which pzstd begins.
    (b"\x50\x2a\x4d\x18", Packing::Zstd),
    (b"PK\x03\x04", Packing::Zip),
];

/// Bytes that have not been looked at yet.
pub struct Input {
    /// What messages call it.
    pub name: String,
    bytes: Bytes,
    /// A second handle on a regular file, since a zip archive is read from its end.
    seekable: Option<File>,
}

impl Input {
    pub fn open(path: &Path) -> Result<Self, DataError> {
        let name = path.display().to_string();
        if path.is_dir() {
            return Err(DataFault::Folder.in_file(&name));
        }
        let file = File::open(path).map_err(|error| DataFault::Open(error).in_file(&name))?;
        Ok(Self::file(&name, file))
    }

    pub fn file(name: &str, file: File) -> Self {
        let regular = file.metadata().is_ok_and(|metadata| metadata.is_file());
        Self { seekable: file.try_clone().ok().filter(|_| regular), ..Self::stream(name, file) }
    }

    pub fn stdin() -> Self {
        Self::stream("standard input", io::stdin())
    }

    pub fn stream(name: &str, bytes: impl Read + Send + 'static) -> Self {
        Self { name: name.to_owned(), bytes: Box::new(bytes), seekable: None }
    }

    pub fn is_file(&self) -> bool {
        self.seekable.is_some()
    }

    /// The text inside, in UTF-8 if it has a byte order mark.
    pub(super) fn unpack(self) -> Result<Bytes, DataFault> {
        let Self { mut bytes, mut seekable, .. } = self;
        for _ in 0..=MAX_LAYERS {
            let (packing, whole) = recognise(bytes).map_err(DataFault::Read)?;
            let seekable = seekable.take();
            bytes = match packing {
                None => return Ok(Box::new(DecodeReaderBytes::new(whole))),
                Some(Packing::Gzip) => {
                    Box::new(Members::new(buffered(whole), GzDecoder::new, GzDecoder::into_inner))
                }
                Some(Packing::Bzip2) => {
                    Box::new(Members::new(buffered(whole), BzDecoder::new, BzDecoder::into_inner))
                }
                Some(Packing::Xz) => {
                    // A header may ask for a dictionary of up to 4 GiB. It gets half the memory at most.
                    let kibibytes = u32::try_from(available_memory() >> 11).unwrap_or(u32::MAX);
                    Box::new(XzReader::new_mem_limit(BufReader::new(whole), true, kibibytes))
                }
                Some(Packing::Zstd) => Box::new(unzstd(whole).map_err(DataFault::Read)?),
                Some(Packing::Zip) => zip_member::open(
                    seekable.map_or_else(|| spool(whole), Ok).map_err(DataFault::Read)?,
                )?,
            };
        }
        Err(DataFault::NotText)
    }
}

/// Reads no further than a signature could go, because a live pipe may have no more to give yet.
fn recognise(mut bytes: Bytes) -> io::Result<(Option<Packing>, Bytes)> {
    let mut start = Vec::new();
    let packing = loop {
        match SIGNATURES.iter().find(|(signature, _)| signature.starts_with(&start)) {
            Some(&(signature, packing)) if signature == start => break Some(packing),
            Some(_) if bytes.by_ref().take(1).read_to_end(&mut start)? == 1 => {}
            _ => break None,
        }
    };
    Ok((packing, Box::new(Cursor::new(start).chain(bytes))))
}

fn buffered(bytes: Bytes) -> BufReader<Bytes> {
    BufReader::with_capacity(32 << 10, bytes)
}

/// `zstd --long` asks for a window of up to 2 GiB. It gets half the memory at most.
fn unzstd(bytes: Bytes) -> io::Result<impl Read> {
    let mut decoder = zstd::Decoder::new(bytes)?;
    let largest = if cfg!(target_pointer_width = "64") { 31 } else { 30 };
    decoder.window_log_max((available_memory() / 2).max(1 << 27).ilog2().min(largest))?;
    Ok(decoder)
}

fn spool(bytes: Bytes) -> io::Result<File> {
    let mut file = tempfile::tempfile()?;
    io::copy(&mut bytes.take(MAX_TEXT_BYTES), &mut file)?;
    Ok(file)
}
