//! Keeps a stray label from being taken for one of a stream's two classes.

use super::batch::Batch;
use crate::data::{Label, LabelMap};
use crate::live::Learner;

/// Only so many different labels of the first rows are counted.
const MOST_CANDIDATES: usize = 16;
const MOST_SLIPS: u64 = 5;

#[derive(Default)]
pub(super) struct ClassWatch {
    /// The rows of the rarer class among the first.
    foreseen: u64,
    /// The first rows that have any other label.
    others: u64,
    strays: u64,
}

impl ClassWatch {
    /// Gives a new learner the two commonest labels of its first rows, if they have two. It then
    /// also knows which is the positive one from its first prediction on.
    pub fn look_ahead(&mut self, learner: &mut Learner, batch: &Batch) {
        if learner.labels != LabelMap::Seen(Vec::new()) {
            return;
        }
        let heads = batch.heads.iter().filter(|head| head.weight > 0.0);
        let mut counts: Vec<(Label<&str>, u64)> = Vec::new();
        for label in heads.clone().map(|head| batch.label(head)) {
            match counts.iter().position(|(known, _)| *known == label) {
                Some(place) => counts[place].1 += 1,
                None if counts.len() < MOST_CANDIDATES => counts.push((label, 1)),
                None => {}
            }
        }
        while counts.len() > 2 {
            let rarest = (0..counts.len()).rev().min_by_key(|&place| counts[place].1);
            counts.remove(rarest.expect("there are some"));
        }
        if let [(first, one), (second, other)] = counts[..] {
            learner.labels = LabelMap::Seen(vec![first.owned(), second.owned()]);
            (self.foreseen, self.others) = (one.min(other), heads.count() as u64 - one - other);
        }
    }

    /// Whether the first rows have too many other labels for those to be slips.
    pub fn has_seen_many_others(&self) -> bool {
        self.others > MOST_SLIPS
    }

    /// Counts a third label, and tells whether those are still few beside the rarer class.
    pub fn tolerates_stray(&mut self, learner: &Learner) -> bool {
        self.strays += 1;
        self.strays <= 1 + self.foreseen.max(learner.history.order.rarer_class()) / 2
    }
}
