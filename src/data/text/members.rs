//! Reads compressed streams that follow one another, with the zeros that tapes and `dd` pad with.

use std::io::{self, BufRead, Read};

/// The libraries' own readers of several streams take padding for a damaged stream.
pub(super) struct Members<Source, Decoder> {
    /// The current stream's, until the last has ended.
    decoder: Option<Decoder>,
    open: fn(Source) -> Decoder,
    close: fn(Decoder) -> Source,
}

impl<Source, Decoder> Members<Source, Decoder> {
    pub fn new(source: Source, open: fn(Source) -> Decoder, close: fn(Decoder) -> Source) -> Self {
        Self { decoder: Some(open(source)), open, close }
    }
}

impl<Source: BufRead, Decoder: Read> Read for Members<Source, Decoder> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while let Some(decoder) = &mut self.decoder {
            let count = decoder.read(buffer)?;
            if count > 0 || buffer.is_empty() {
                return Ok(count);
            }
            if let Some(mut source) = self.decoder.take().map(self.close) {
                self.decoder = skip_zeros(&mut source)?.then(|| (self.open)(source));
            }
        }
        Ok(0)
    }
}

/// Returns whether anything follows them.
fn skip_zeros(source: &mut impl BufRead) -> io::Result<bool> {
    loop {
        let bytes = match source.fill_buf() {
            Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
            bytes => bytes?,
        };
        match bytes.iter().take_while(|&&byte| byte == 0).count() {
            0 => return Ok(!bytes.is_empty()),
            zeros => source.consume(zeros),
        }
    }
}
