//! Reading a config or a trace, however an editor has saved it.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use encoding_rs_io::DecodeReaderBytesBuilder;

const MAX_MEBIBYTES: u64 = 32;

/// Reads a file, or standard input for `-`.
pub(super) fn read(path: &Path) -> io::Result<String> {
    let input: Box<dyn Read> =
        if is_stdin(path) { Box::new(io::stdin()) } else { Box::new(File::open(path)?) };
    let limit = MAX_MEBIBYTES << 20;
    let mut bytes = Vec::new();
    let decoded = DecodeReaderBytesBuilder::new().strip_bom(true).build(input);
    if decoded.take(limit + 1).read_to_end(&mut bytes)? as u64 > limit {
        return Err(io::Error::other(format!("it is over the limit of {MAX_MEBIBYTES} MiB")));
    }
    Ok(String::from_utf8_lossy(&bytes).replace("\r\n", "\n").replace('\r', "\n"))
}

pub(super) fn is_stdin(path: &Path) -> bool {
    path.as_os_str() == "-"
}
