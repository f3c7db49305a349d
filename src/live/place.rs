//! Where a learner is in its source of rows.

use std::collections::VecDeque;

use super::order::Order;

/// How far the caller has got in its source of rows. The learner only stores it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Bookmark {
    /// A count of rows, or an offset in a queue.
    pub position: u64,
    /// Anything that tells one source from another.
    pub digest: u64,
    /// The digest one row earlier, which still fits if the last row was only half written.
    pub previous_digest: u64,
}

/// What [`Training`](super::stream::Training) remembers of its input and its outputs, beside the
/// bookmark.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Place {
    pub landmarks: Landmarks,
    /// Of the rows of this input that were learnt from.
    pub order: Order,
    /// The position up to which the rows have been learnt again in a random order.
    pub shuffled: u64,
    /// A hash of the name of the file of predictions, and its length up to the last row.
    pub predictions: Option<(u64, u64)>,
}

/// Hashes by which an input is known again after an edit.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Landmarks {
    /// The digest of the first rows, once there have been enough.
    pub opening: Option<u64>,
    /// One for each of the last rows.
    pub recent: VecDeque<u64>,
}
