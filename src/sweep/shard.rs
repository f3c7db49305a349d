//! One machine's part of a sweep.

use std::ops::Range;
use std::str::FromStr;

/// Part I of N, where I counts from 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Shard {
    number: usize,
    count: usize,
}

/// The text is not `I/N`.
#[derive(Debug, thiserror::Error)]
#[error("expected I/N with I from 1 to N, such as 2/4, and found `{0}`")]
pub struct ShardError(String);

impl Shard {
    /// All the cells.
    pub const WHOLE: Self = Self { number: 1, count: 1 };

    /// The parts of a split into `count`.
    pub fn split(count: usize) -> impl Iterator<Item = Self> {
        (1..=count).map(move |number| Self { number, count })
    }

    /// I.
    pub fn number(self) -> usize {
        self.number
    }

    /// Neighbours stay together, because they are the ones that share data and optima.
    pub(super) fn of(self, cells: usize) -> Range<usize> {
        let end = |number| (number as u128 * cells as u128 / self.count as u128) as usize;
        end(self.number - 1)..end(self.number)
    }
}

impl FromStr for Shard {
    type Err = ShardError;

    fn from_str(text: &str) -> Result<Self, ShardError> {
        let parse = |(number, count): (&str, &str)| {
            Some(Self { number: number.parse().ok()?, count: count.parse().ok()? })
        };
        let shard = text.split_once('/').and_then(parse);
        shard
            .filter(|shard| (1..=shard.count).contains(&shard.number))
            .ok_or(ShardError(text.into()))
    }
}
