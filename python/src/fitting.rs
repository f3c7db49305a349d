//! The order in which `fit` learns from a whole data set.
//!
//! scikit-learn expects a fit not to depend on the rows' order, and a weight of 3 to mean three
//! copies. So equal rows are pooled, each pool is cut into visits of about weight 1, and the
//! visits are ordered by a hash of their content.

use xxhash_rust::xxh3::xxh3_64_with_seed;

/// The visits number at most this many for each row, or else [`FEW_VISITS`], and one more for
/// each distinct row. Larger weights make each visit heavier.
const VISITS_PER_ROW: f64 = 4.0;
const FEW_VISITS: f64 = 100_000.0;

/// A row's turn, and how much it then counts.
#[derive(Clone, Copy)]
pub struct Visit {
    pub row: usize,
    pub weight: f64,
}

/// `rows` has each row's digest and weight.
pub fn shuffled(rows: impl Iterator<Item = (u64, f64)>, seed: u64) -> Vec<Visit> {
    let visits = rows.enumerate().map(|(row, (digest, weight))| (digest, Visit { row, weight }));
    let mut rows = Vec::from_iter(visits.filter(|(_, visit)| visit.weight > 0.0));
    rows.sort_unstable_by_key(|&(digest, _)| digest);
    let total = |rows: &[(u64, Visit)]| rows.iter().map(|(_, visit)| visit.weight).sum::<f64>();
    let (all, count) = (total(&rows), rows.len() as f64);
    let unit = (all / count).min(1.0).max(all / FEW_VISITS.max(VISITS_PER_ROW * count));
    let mut visits = Vec::with_capacity(rows.len());
    for pool in rows.chunk_by(|one, next| one.0 == next.0) {
        let ((digest, visit), weight) = (pool[0], total(pool));
        let count = (weight / unit).round().max(1.0);
        visits.extend((0..count as u64).map(|copy| {
            let key = (u128::from(digest) << 64 | u128::from(copy)).to_le_bytes();
            (xxh3_64_with_seed(&key, seed), Visit { weight: weight / count, ..visit })
        }));
    }
    visits.sort_unstable_by_key(|&(key, _)| key);
    visits.into_iter().map(|(_, visit)| visit).collect()
}
