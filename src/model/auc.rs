//! The area under the ROC curve, in linear time for scores that are spread out.

use super::kernel::{Batch, Lanes};
use crate::data::RowsView;

/// The positive rows and the negative ones, as (index, weight).
pub(super) struct Classes([Vec<(usize, f64)>; 2]);

impl Classes {
    pub fn of(rows: RowsView) -> Self {
        Self([true, false].map(|positive| {
            let class = rows.iter().enumerate().filter(|(_, row)| (row.label() > 0.0) == positive);
            class.map(|(index, row)| (index, row.weight())).collect()
        }))
    }

    /// The AUC in each lane of the rows' scores.
    pub fn aucs(&self, scores: &[Batch]) -> impl Iterator<Item = Option<f64>> {
        let mut classes = self.0.each_ref().map(|class| vec![(0.0, 0.0); class.len()]);
        (0..Batch::COUNT).map(move |lane| {
            for (class, rows) in classes.iter_mut().zip(&self.0) {
                for (pair, &(index, weight)) in class.iter_mut().zip(rows) {
                    *pair = (scores[index].0[lane], weight);
                }
            }
            auc(&classes[0], &classes[1])
        })
    }
}

/// The chance that a positive row scores above a negative one, with a tie as one half. Each row is
/// a pair (score, weight). There is none without both classes, or with a score that is not finite.
pub fn auc(positives: &[(f64, f64)], negatives: &[(f64, f64)]) -> Option<f64> {
    let finite = positives.iter().chain(negatives).fold(true, |all, row| all & row.0.is_finite());
    if !finite || positives.is_empty() || negatives.is_empty() {
        return None;
    }
    Some(if positives.len() < negatives.len() {
        1.0 - Ranking::of(positives).share_below(negatives)
    } else {
        Ranking::of(negatives).share_below(positives)
    })
}

/// Sorted scores, with a table of where each of some equal ranges of scores begins.
struct Ranking {
    /// Followed by three infinities.
    scores: Vec<f64>,
    /// The weight of the rows before each place.
    before: Vec<f64>,
    starts: Vec<u32>,
    ranges: Ranges,
}

#[derive(Clone, Copy)]
struct Ranges {
    lowest: f64,
    per_unit: f64,
    last: u32,
}

impl Ranges {
    #[inline(always)]
    fn of(self, score: f64) -> usize {
        (((score - self.lowest) * self.per_unit) as u32).min(self.last) as usize
    }
}

impl Ranking {
    fn of(rows: &[(f64, f64)]) -> Self {
        let ends = |(low, high): (f64, f64), &(score, _): &(f64, f64)| {
            (if score < low { score } else { low }, if score > high { score } else { high })
        };
        let (lowest, highest) = rows.iter().fold((f64::MAX, f64::MIN), ends);
        let last = (4 * rows.len()).min(1 << 30) as u32;
        let ranges = Ranges { lowest, per_unit: f64::from(last) / (highest - lowest), last };

        let mut starts = vec![0_u32; last as usize + 1];
        rows.iter().for_each(|row| starts[ranges.of(row.0)] += 1);
        let (mut total, mut fullest) = (0, 0);
        for end in &mut starts {
            (fullest, total) = (fullest.max(*end), total + *end);
            *end = total;
        }
        let mut sorted = rows.to_vec();
        for &row in rows {
            let start = &mut starts[ranges.of(row.0)];
            *start -= 1;
            sorted[*start as usize] = row;
        }
        finish_sorting(&mut sorted, fullest);

        let mut sum = 0.0;
        let before = [0.0].into_iter().chain(sorted.iter().map(|row| {
            sum += row.1;
            sum
        }));
        let scores = sorted.iter().map(|row| row.0).chain([f64::INFINITY; 3]).collect();
        Self { before: before.collect(), scores, starts, ranges }
    }

    /// The share of pairs in which the ranked row scores below the other.
    fn share_below(&self, others: &[(f64, f64)]) -> f64 {
        let (mut pairs, mut total) = (0.0, 0.0);
        for &(score, weight) in others {
            let start = self.starts[self.ranges.of(score)] as usize;
            let rest = &self.scores[start..];
            // Most ranges hold two scores at most, which takes no branch that is hard to predict.
            let (below, up_to) = if rest[2] > score {
                let count = |holds: fn(&f64, &f64) -> bool| {
                    usize::from(holds(&rest[0], &score)) + usize::from(holds(&rest[1], &score))
                };
                (count(f64::lt), count(f64::le))
            } else {
                (rest.partition_point(|&it| it < score), rest.partition_point(|&it| it <= score))
            };
            pairs += weight * (self.before[start + below] + self.before[start + up_to]);
            total += weight;
        }
        pairs / (2.0 * total * self.before[self.before.len() - 1])
    }
}

/// Sorts rows that are out of order only within ranges of at most `fullest` rows.
fn finish_sorting(rows: &mut [(f64, f64)], fullest: u32) {
    if fullest > 32 {
        return rows.sort_unstable_by(|one, other| one.0.total_cmp(&other.0));
    }
    for end in 1..rows.len() {
        let (row, mut place) = (rows[end], end);
        while place > 0 && rows[place - 1].0 > row.0 {
            rows[place] = rows[place - 1];
            place -= 1;
        }
        rows[place] = row;
    }
}
