//! Counts and digests the rows that pass, so that an input is known again.

use xxhash_rust::xxh3::xxh3_64;

use crate::live::Bookmark;
use crate::live::place::Landmarks;

/// The rows at each end by which an input is known again.
const LANDMARK_ROWS: usize = 64;

#[derive(Clone, Default)]
pub(super) struct Trail {
    pub bookmark: Bookmark,
    pub landmarks: Landmarks,
}

impl Trail {
    #[inline(always)]
    pub fn pass(&mut self, hash: u64) {
        let Bookmark { position, digest: previous_digest, .. } = self.bookmark;
        let digest = xxh3_64([previous_digest, hash].map(u64::to_le_bytes).as_flattened());
        self.bookmark = Bookmark { position: position + 1, digest, previous_digest };
        let Landmarks { opening, recent } = &mut self.landmarks;
        if recent.len() == LANDMARK_ROWS {
            opening.get_or_insert(previous_digest);
            recent.pop_front();
        }
        recent.push_back(hash);
    }
}
