//! The items of a checkpoint, one after another in postcard's encoding.

use std::io::{self, Write};

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::Xxh3;

use crate::live::FileProblem;

const BUFFER_BYTES: usize = 1 << 17;

/// Writes items, and then their checksum.
pub(super) struct Encoder<'a> {
    out: &'a mut dyn Write,
    buffer: Vec<u8>,
    sum: Xxh3,
}

impl<'a> Encoder<'a> {
    pub fn new(out: &'a mut dyn Write) -> Self {
        Self { out, buffer: Vec::new(), sum: Xxh3::new() }
    }

    pub fn put(&mut self, item: &(impl Serialize + ?Sized)) -> io::Result<()> {
        postcard::to_io(item, &mut self.buffer).map_err(io::Error::other)?;
        self.write_beyond(BUFFER_BYTES)
    }

    /// What is read back as one list. It is written as it goes, and so takes no memory.
    pub fn list(&mut self, mut items: impl ExactSizeIterator<Item: Serialize>) -> io::Result<()> {
        self.put(&items.len())?;
        items.try_for_each(|item| self.put(&item))
    }

    /// Bytes with nothing before them.
    pub fn raw(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.buffer.extend_from_slice(bytes);
        self.write_beyond(BUFFER_BYTES)
    }

    /// What is read back as one `&[u8]`: each item's bytes, after their total count.
    pub fn packed<T: Copy, const N: usize>(
        &mut self,
        items: &[T],
        bytes: impl Fn(T) -> [u8; N],
    ) -> io::Result<()> {
        self.put(&(N * items.len()))?;
        for piece in items.chunks(BUFFER_BYTES / N) {
            let start = self.buffer.len();
            self.buffer.resize(start + N * piece.len(), 0);
            let slots = self.buffer[start..].as_chunks_mut().0.iter_mut();
            slots.zip(piece).for_each(|(slot, &item)| *slot = bytes(item));
            self.write_beyond(BUFFER_BYTES)?;
        }
        Ok(())
    }

    pub fn finish(mut self) -> io::Result<()> {
        self.write_beyond(0)?;
        self.out.write_all(&self.sum.digest().to_le_bytes())
    }

    fn write_beyond(&mut self, bytes: usize) -> io::Result<()> {
        if self.buffer.len() > bytes {
            self.sum.update(&self.buffer);
            self.out.write_all(&self.buffer)?;
            self.buffer.clear();
        }
        Ok(())
    }
}

/// Reads items. It refuses what would not fit in memory, where allocating it would abort.
pub(super) struct Decoder<'a>(pub &'a [u8]);

impl<'a> Decoder<'a> {
    pub fn take<T: Deserialize<'a>>(&mut self) -> Result<T, FileProblem> {
        let (item, rest) = postcard::take_from_bytes(self.0).map_err(|_| FileProblem::Damaged)?;
        self.0 = rest;
        Ok(item)
    }

    /// A list, each item of which will take `bytes_each` of memory by the time that it is in use.
    pub fn list<T: Deserialize<'a>>(&mut self, bytes_each: usize) -> Result<Vec<T>, FileProblem> {
        let count = Decoder(self.0).take::<usize>()?;
        require_memory(count.saturating_mul(bytes_each))?;
        self.take()
    }
}

/// The items of an [`Encoder::packed`].
pub(super) fn unpacked<T, const N: usize>(
    bytes: &[u8],
    item: impl Fn([u8; N]) -> T,
) -> impl ExactSizeIterator<Item = T> {
    bytes.as_chunks().0.iter().copied().map(item)
}

pub(super) fn require_memory(bytes: usize) -> Result<(), FileProblem> {
    /// For the table of small ids, and for buffers.
    const HEADROOM: usize = 32 << 20;
    /// Asking the system takes longer than reading so little.
    const SMALL: usize = 1 << 20;
    if bytes < SMALL {
        return Ok(());
    }
    let bytes = bytes.saturating_add(HEADROOM);
    #[cfg(feature = "experiments")]
    let fits = bytes as u64 <= crate::data::available_memory();
    #[cfg(not(feature = "experiments"))]
    let fits = std::hint::black_box(&mut Vec::<u8>::new()).try_reserve_exact(bytes).is_ok();
    if fits { Ok(()) } else { Err(FileProblem::TooLarge) }
}
