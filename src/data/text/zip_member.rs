//! Finds the data among the files of a zip archive.

use std::fs::File;
use std::io::{self, BufReader, Read};

use self_cell::{MutBorrow, self_cell};
use zip::read::ZipFile;
use zip::result::ZipError;
use zip::{CompressionMethod as Method, ZipArchive};

use crate::data::DataFault;

pub(super) type Bytes = Box<dyn Read + Send>;
use crate::data::excerpt::listed;

type Entry<'a> = ZipFile<'a, BufReader<File>>;

self_cell!(
    struct Member {
        owner: MutBorrow<ZipArchive<BufReader<File>>>,
        #[not_covariant]
        dependent: Entry,
    }
);

impl Read for Member {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.with_dependent_mut(|_, entry| entry.read(buffer))
    }
}

/// The one file that is not paperwork, or else the one that is named as MovieLens names ratings.
pub(super) fn open(file: File) -> Result<Bytes, DataFault> {
    let archive = ZipArchive::new(BufReader::new(file)).map_err(unreadable)?;
    let paths = archive.file_names_raw().map(String::from_utf8_lossy);
    let mut files: Vec<_> = paths.enumerate().filter(|(_, path)| !is_paperwork(path)).collect();
    if files.iter().any(|(_, path)| ["xl/workbook.xml", "content.xml"].contains(&&**path)) {
        return Err(DataFault::Workbook);
    } else if files.iter().any(|(_, path)| is_usual_for_ratings(path)) {
        files.retain(|(_, path)| is_usual_for_ratings(path));
    }
    let index = match files[..] {
        [(index, _)] => index,
        [] => return Err(DataFault::Empty),
        _ => {
            let paths: Vec<_> = files.iter().map(|(_, path)| format!("{path:?}")).collect();
            return Err(DataFault::ZipMembers(listed(&paths)));
        }
    };
    let member = Member::try_new(MutBorrow::new(archive), |zip| zip.borrow_mut().by_index(index));
    let member = member.map_err(unreadable)?;
    match member.with_dependent(|_, entry| entry.compression()) {
        Method::STORE | Method::DEFLATE => Ok(Box::new(member)),
        Method::DEFLATE64 => Err(DataFault::ZipMethod("Deflate64")),
        Method::BZIP2 => Err(DataFault::ZipMethod("bzip2")),
        Method::LZMA => Err(DataFault::ZipMethod("LZMA")),
        _ => Err(DataFault::ZipMethod("a rare method")),
    }
}

fn unreadable(error: ZipError) -> DataFault {
    match error {
        ZipError::UnsupportedArchive(ZipError::PASSWORD_REQUIRED) => DataFault::ZipPassword,
        error => DataFault::Read(io::Error::other(error)),
    }
}

fn file_name(path: &str) -> String {
    path.rsplit(['/', '\\']).next().unwrap_or_default().to_lowercase()
}

/// Folders, hidden files, and what people pack beside their data.
fn is_paperwork(path: &str) -> bool {
    const STARTS: [&str; 8] =
        [".", "readme", "license", "licence", "copying", "citation", "thumbs.db", "desktop.ini"];
    let name = file_name(path);
    name.is_empty() || STARTS.iter().any(|start| name.starts_with(start))
}

/// Whether a file has one of the names that MovieLens gives its ratings.
pub fn is_usual_for_ratings(path: &str) -> bool {
    let name = file_name(path);
    name == "u.data" || name.starts_with("ratings.")
}
