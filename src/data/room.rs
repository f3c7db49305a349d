//! The memory that a data set may fill.

use super::{DataFault, Rows, available_memory};

/// The memory that is left for buffers, decoders and threads.
const HEADROOM_BYTES: u64 = 32 << 20;

/// The room that a data set may fill.
#[derive(Clone, Copy)]
pub(super) struct Room {
    bytes: u64,
}

impl Room {
    pub fn measure() -> Self {
        Self { bytes: available_memory().saturating_sub(HEADROOM_BYTES).max(1 << 20) }
    }

    /// Whether this many rows and nonzeros fit, beside `other_bytes`.
    pub fn check(self, rows: usize, nonzeros: usize, other_bytes: usize) -> Result<(), DataFault> {
        // Each row may yet get an intercept.
        let nonzeros = nonzeros.saturating_add(rows);
        if nonzeros > Rows::MAX_NONZEROS {
            return Err(DataFault::TooManyNonzeros);
        }
        if Rows::bytes_for(rows, nonzeros) + other_bytes as u64 > self.bytes {
            return Err(DataFault::OutOfMemory);
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn room_ends_at_the_nonzero_limit_or_the_memory() {
        let ample = Room { bytes: u64::MAX };
        assert!(ample.check(10, Rows::MAX_NONZEROS - 10, 0).is_ok());
        let one_more = ample.check(11, Rows::MAX_NONZEROS - 10, 0);
        assert!(matches!(one_more, Err(DataFault::TooManyNonzeros)));

        let scant = Room { bytes: 100_000 };
        assert!(scant.check(100, 5000, 0).is_ok());
        assert!(matches!(scant.check(100, 9000, 0), Err(DataFault::OutOfMemory)));
        assert!(matches!(scant.check(100, 5000, 50_000), Err(DataFault::OutOfMemory)));
    }
}
