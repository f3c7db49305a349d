//! Checks that a whole data set's labels make two classes, and says which became which.

use std::collections::HashSet;

use foldhash::fast::RandomState;

use crate::data::excerpt::listed;
use crate::data::limits::MAX_CLASSES;
use crate::data::{BadLabel, DataFault, Label, LabelMap, RowsView};

/// Which labels are positive and which negative, each in ascending order.
pub(super) struct Classes<'a> {
    /// If labels are text, each is its place among these.
    names: &'a [String],
    positive: Vec<f64>,
    negative: Vec<f64>,
    chosen: bool,
}

impl<'a> Classes<'a> {
    /// Divides the training labels: as `chosen` says, or else the larger of two from the smaller.
    pub fn new(
        training: RowsView,
        names: &'a [String],
        chosen: Option<&[Label]>,
    ) -> Result<Self, DataFault> {
        let labels = distinct_labels(training);
        let all = || words(&labels, names);
        let is_absent =
            |wanted: &&Label| !labels.iter().any(|&it| wanted.matches(label(it, names)));
        if labels.len() > MAX_CLASSES {
            return Err(DataFault::RealLabels(all()));
        } else if labels.len() == 1 {
            return Err(DataFault::OneClass(all()));
        } else if let Some(absent) = chosen.into_iter().flatten().find(is_absent) {
            return Err(DataFault::AbsentPositive { label: word(absent), labels: all() });
        } else if chosen.is_some_and(<[Label]>::is_empty) {
            return Err(DataFault::OneSided(all()));
        }
        let mut map = LabelMap::classes_of(chosen.unwrap_or_default());
        let targets = labels.iter().map(|&it| map.target(label(it, names)));
        let Ok(targets) = targets.collect::<Result<Vec<f64>, BadLabel>>() else {
            if labels.iter().any(|label| label.fract() != 0.0) {
                return Err(DataFault::RealLabels(all()));
            }
            let example = words(&labels[labels.len() - 1..], names);
            return Err(DataFault::ManyClasses { count: labels.len(), labels: all(), example });
        };
        let [positive, negative] = [1.0, -1.0].map(|class: f64| -> Vec<f64> {
            let pairs = labels.iter().zip(&targets);
            pairs.filter(|&(_, target)| target * map.sign() == class).map(|(&it, _)| it).collect()
        });
        if positive.is_empty() || negative.is_empty() {
            return Err(DataFault::OneSided(all()));
        }
        Ok(Self { names, positive, negative, chosen: chosen.is_some() })
    }

    /// Refuses a test file that names its classes differently. Where the positive labels were
    /// chosen, any other label is negative, since a rare class may be in the test file alone.
    pub fn check_test(&self, test: RowsView) -> Result<(), DataFault> {
        let known = [&self.negative[..], &self.positive[..]].concat();
        let mut labels = test.iter().map(|row| row.label());
        match labels.find(|label| !self.chosen && !known.contains(label)) {
            Some(label) => Err(DataFault::TestLabel {
                label: words(&[label], self.names),
                labels: words(&known, self.names),
            }),
            None => Ok(()),
        }
    }

    pub fn class_of(&self, label: f64) -> f64 {
        if self.positive.contains(&label) { 1.0 } else { -1.0 }
    }

    /// The mapping in words, unless it changes nothing.
    pub fn mapping(&self) -> Option<String> {
        let unchanged = self.positive == [1.0] && self.negative == [-1.0];
        let [positive, negative] = [&self.positive, &self.negative].map(|it| words(it, self.names));
        let separator = if self.positive.len() + self.negative.len() > 2 { ';' } else { ',' };
        (!unchanged).then(|| format!("{positive} → +1{separator} {negative} → −1"))
    }
}

fn label(number: f64, names: &[String]) -> Label<&str> {
    names.get(number as usize).map_or(Label::Number(number), |name| Label::Text(name))
}

fn word(label: &Label<impl AsRef<str>>) -> String {
    match label {
        Label::Number(number) => number.to_string(),
        Label::Text(text) => format!("{:?}", text.as_ref()),
    }
}

fn words(labels: &[f64], names: &[String]) -> String {
    listed(&Vec::from_iter(labels.iter().take(11).map(|&number| word(&label(number, names)))))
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
