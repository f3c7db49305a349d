//! Cuts text into blocks of whole lines, so that no more than a block is ever held.
//!
//! A line ends in LF, CRLF or CR.

use std::io::{ErrorKind, Read};

use memchr::{memchr, memchr2, memrchr2};

use super::Input;
use super::unpack::Bytes;
use crate::data::limits::{MAX_LINE_BYTES, MAX_TEXT_BYTES};
use crate::data::{DataError, DataFault};

/// Files that were joined end to end have one at the start of a line.
pub const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

/// A block and its parsed rows stay in a core's own cache.
const BLOCK_BYTES: usize = 128 << 10;
/// Binary files, tar archives among them, have a zero byte this early.
const SNIFFED_BYTES: usize = 512;

/// A reusable buffer of whole lines.
#[derive(Default)]
pub struct Block {
    buffer: Vec<u8>,
    len: usize,
}

impl Block {
    /// The lines. Each has its line end, the last one too.
    pub fn text(&self) -> &[u8] {
        &self.buffer[..self.len]
    }

    /// Puts whole lines before the others.
    pub fn prepend(&mut self, lines: &[u8]) {
        self.buffer.splice(..0, lines.iter().copied());
        self.len += lines.len();
    }

    fn grow_to(&mut self, size: usize) -> Result<(), DataFault> {
        if let Some(more) = size.checked_sub(self.buffer.len()) {
            self.buffer.try_reserve(more)?;
            self.buffer.resize(size, 0);
        }
        Ok(())
    }
}

/// The first line of `text`, and its length with the line end.
pub fn first_line(text: &[u8]) -> (&[u8], usize) {
    match memchr2(b'\n', b'\r', text) {
        Some(end) => (&text[..end], end + 1 + usize::from(text[end..].starts_with(b"\r\n"))),
        None => (text, text.len()),
    }
}

/// The lines of `text`, without their ends and byte order marks.
pub fn lines(mut text: &[u8]) -> impl Iterator<Item = &[u8]> + Clone {
    std::iter::from_fn(move || {
        let (line, length) = first_line(text);
        text = &text[length..];
        (length > 0).then(|| line.strip_prefix(BYTE_ORDER_MARK).unwrap_or(line))
    })
}

/// The source of one input's blocks.
pub struct Blocks {
    text: Bytes,
    /// Lines that have been looked at and not given out, and the fault that came after them.
    ahead: Vec<u8>,
    fault: Option<DataFault>,
    /// The start of a line whose end has not been read.
    rest: Vec<u8>,
    bytes_read: u64,
    max_bytes: u64,
    /// The last block ended in CR, so an LF that comes next belongs to it.
    after_cr: bool,
    /// The line being read has been refused as too long.
    skipping: bool,
    ended: bool,
}

impl Blocks {
    /// For a reader that keeps all the rows.
    pub fn limited(input: Input) -> Result<Self, DataError> {
        Ok(Self { max_bytes: MAX_TEXT_BYTES, ..Self::endless(input)? })
    }

    /// For a reader that keeps none.
    pub fn endless(input: Input) -> Result<Self, DataError> {
        let name = input.name.clone();
        Ok(Self {
            text: input.unpack().map_err(|fault| fault.in_file(&name))?,
            ahead: Vec::new(),
            fault: None,
            rest: Vec::new(),
            bytes_read: 0,
            max_bytes: u64::MAX,
            after_cr: false,
            skipping: false,
            ended: false,
        })
    }

    /// The lines that come next, as far as they have arrived once there are `bytes` of them.
    pub fn peek(&mut self, bytes: usize) -> &[u8] {
        let mut block = Block::default();
        while self.ahead.len() < bytes && self.fault.is_none() {
            match self.read_block(&mut block) {
                Ok(true) => match self.ahead.try_reserve(block.len) {
                    Ok(()) => self.ahead.extend_from_slice(block.text()),
                    Err(error) => self.fault = Some(error.into()),
                },
                Ok(false) => break,
                Err(fault) => self.fault = Some(fault),
            }
        }
        &self.ahead
    }

    /// Passes over lines that have been looked at.
    pub fn skip(&mut self, bytes: usize) {
        self.ahead.drain(..bytes.min(self.ahead.len()));
    }

    /// The failure to read, if any, that cut short the lines that have been looked at.
    pub fn take_read_fault(&mut self) -> Option<DataFault> {
        self.fault.take_if(|fault| !matches!(fault, DataFault::LineTooLong))
    }

    /// Fills `block` as soon as a line is complete, or returns false at the end of the text.
    /// After a line that is too long, the next call goes on with the line that follows it.
    pub fn next(&mut self, block: &mut Block) -> Result<bool, DataFault> {
        block.len = 0;
        if !self.ahead.is_empty() {
            *block = Block { len: self.ahead.len(), buffer: std::mem::take(&mut self.ahead) };
            return Ok(true);
        }
        self.fault.take().map_or_else(|| self.read_block(block), Err)
    }

    fn read_block(&mut self, block: &mut Block) -> Result<bool, DataFault> {
        block.len = 0;
        // `block.buffer[..filled]` is the start of one line.
        let mut filled = self.rest.len();
        block.grow_to(filled)?;
        block.buffer[..filled].copy_from_slice(&self.rest);
        self.rest.clear();
        while !self.ended {
            if filled > MAX_LINE_BYTES {
                self.skipping = true;
                return Err(DataFault::LineTooLong);
            }
            let end = (filled + BLOCK_BYTES).min(MAX_LINE_BYTES + 1);
            block.grow_to(end)?;
            let window = &mut block.buffer[filled..end];
            let count = self.read(window)?;
            let fresh = &window[..count];
            if let Some(last) = memrchr2(b'\n', b'\r', fresh) {
                self.rest.extend_from_slice(&fresh[last + 1..]);
                self.after_cr = fresh.ends_with(b"\r");
                block.len = filled + last + 1;
                return Ok(true);
            }
            filled += count;
        }
        if filled > 0 {
            block.buffer[filled] = b'\n';
            block.len = filled + 1;
        }
        Ok(filled > 0)
    }

    /// One read, less whatever belongs to a line that has been dealt with.
    fn read(&mut self, window: &mut [u8]) -> Result<usize, DataFault> {
        let count = match self.text.read(window) {
            Err(error) if error.kind() == ErrorKind::Interrupted => return Ok(0),
            result => result.map_err(DataFault::Read)?,
        };
        let fresh = &window[..count];
        self.ended = count == 0;
        let sniffed = (SNIFFED_BYTES as u64).saturating_sub(self.bytes_read) as usize;
        if memchr(0, &fresh[..count.min(sniffed)]).is_some() {
            return Err(DataFault::NotText);
        }
        self.bytes_read += count as u64;
        if self.bytes_read > self.max_bytes {
            return Err(DataFault::TooMuchText);
        }
        let mut done = usize::from(self.after_cr && fresh.starts_with(b"\n"));
        if self.skipping {
            let (line, length) = first_line(fresh);
            (done, self.skipping) = (length, line.len() == length);
        }
        self.after_cr = done == count && fresh.ends_with(b"\r");
        if done > 0 {
            window.copy_within(done..count, 0);
        }
        Ok(count - done)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn endless_text_is_refused_at_the_limit() {
        let blocks = Blocks::limited(Input::stream("blank", std::io::repeat(b'\n'))).unwrap();
        let mut blocks = Blocks { bytes_read: MAX_TEXT_BYTES - (1 << 20), ..blocks };
        let (mut block, mut delivered) = (Block::default(), 0);
        let fault = loop {
            match blocks.next(&mut block) {
                Ok(_) => delivered += block.text().len(),
                Err(fault) => break fault,
            }
        };
        assert!(matches!(fault, DataFault::TooMuchText));
        assert!(((1 << 20) - BLOCK_BYTES..=1 << 20).contains(&delivered));
    }
}
