//! Reading small text files, and quoting from them.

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

/// The start of some text, safe to show on a terminal.
pub(super) fn excerpt(text: &str) -> String {
    const LENGTH: usize = 60;
    let printable = |letter: char| if letter.is_control() { ' ' } else { letter };
    let more = text.chars().nth(LENGTH).map(|_| '…');
    text.chars().take(LENGTH).map(printable).chain(more).collect()
}

/// The choice that is spelled most like `word`.
pub(super) fn nearest<'a>(word: &str, choices: &[&'a str]) -> Option<&'a str> {
    let word = excerpt(word).to_lowercase();
    let likeness = |choice: &str| strsim::normalized_damerau_levenshtein(&word, choice);
    choices.iter().copied().max_by(|one, other| likeness(one).total_cmp(&likeness(other)))
}

/// The position of `word` among the choices, or the rest of a sentence about it.
pub(super) fn one_of(word: &str, choices: &[&str]) -> Result<usize, String> {
    choices.iter().position(|&choice| choice == word).ok_or_else(|| {
        let (all, closest) = (choices.join(", "), nearest(word, choices).unwrap_or_default());
        format!("must be one of {all}, not \"{}\"; the nearest is {closest}", excerpt(word))
    })
}
