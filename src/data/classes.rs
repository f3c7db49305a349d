//! Turns labels into the classes −1 and +1.

use std::collections::HashSet;

use foldhash::fast::RandomState;

use super::error::listed;
use super::{DataFault, RowsView};

/// With more distinct labels than this, they are taken for real values.
const MAX_CLASSES: usize = 100_000;

/// Which labels are positive and which negative, each in ascending order.
pub(super) struct Classes {
    positive: Vec<f64>,
    negative: Vec<f64>,
    chosen: bool,
}

impl Classes {
    /// Divides the training labels: as `chosen` says, or else the larger of two from the smaller.
    pub fn new(training: RowsView, chosen: Option<&[f64]>) -> Result<Self, DataFault> {
        let labels = distinct_labels(training);
        let real = || DataFault::RealLabels(listed(&labels));
        let positive = match (chosen, &labels[..]) {
            _ if labels.len() > MAX_CLASSES => return Err(real()),
            (_, &[label]) => return Err(DataFault::OneClass(label)),
            (Some(chosen), _) => chosen,
            (None, [_, larger]) => std::slice::from_ref(larger),
            (None, _) if labels.iter().any(|label| label.fract() != 0.0) => return Err(real()),
            (None, _) => {
                let (count, example) = (labels.len(), labels[labels.len() - 1]);
                return Err(DataFault::ManyClasses { count, labels: listed(&labels), example });
            }
        };
        if let Some(&label) = positive.iter().find(|label| !labels.contains(label)) {
            return Err(DataFault::AbsentPositive { label, labels: listed(&labels) });
        }
        let (positive, negative): (Vec<_>, Vec<_>) =
            labels.iter().partition(|label| positive.contains(label));
        if positive.is_empty() || negative.is_empty() {
            return Err(DataFault::OneSided(listed(&labels)));
        }
        Ok(Self { positive, negative, chosen: chosen.is_some() })
    }

    /// Refuses a test file that names its classes differently. Where the positive labels were
    /// chosen, any other label is negative, since a rare class may be in the test file alone.
    pub fn check_test(&self, test: RowsView) -> Result<(), DataFault> {
        let known = [&self.negative[..], &self.positive[..]].concat();
        let mut labels = test.iter().map(|row| row.label());
        match labels.find(|label| !self.chosen && !known.contains(label)) {
            Some(label) => Err(DataFault::TestLabel { label, labels: listed(&known) }),
            None => Ok(()),
        }
    }

    pub fn class_of(&self, label: f64) -> f64 {
        if self.positive.contains(&label) { 1.0 } else { -1.0 }
    }

    /// The mapping in words, unless it changes nothing.
    pub fn mapping(&self) -> Option<String> {
        let unchanged = self.positive == [1.0] && self.negative == [-1.0];
        let (positive, negative) = (listed(&self.positive), listed(&self.negative));
        let separator = if self.positive.len() + self.negative.len() > 2 { ';' } else { ',' };
        (!unchanged).then(|| format!("{positive} → +1{separator} {negative} → −1"))
    }
}

/// In ascending order. It stops soon after [`MAX_CLASSES`].
fn distinct_labels(rows: RowsView) -> Vec<f64> {
    let mut seen = HashSet::<u64, RandomState>::default();
    for row in rows.iter() {
        if seen.insert(row.label().to_bits()) && seen.len() > MAX_CLASSES {
            break;
        }
    }
    let mut labels: Vec<f64> = seen.into_iter().map(f64::from_bits).collect();
    labels.sort_unstable_by(f64::total_cmp);
    labels
}
