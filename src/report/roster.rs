//! The algorithms of one or several runs, each with one name and one style in every panel.

use indexmap::IndexMap;

use super::chart::{Line, Point, Style};
use crate::algorithm::built_in;
use crate::results::AlgorithmRecord;

/// A line with the name and the style that `algorithms[index]` has in every figure.
pub fn algorithm_line(algorithms: &[AlgorithmRecord], index: usize, points: Vec<Point>) -> Line {
    let is_plain = |algorithm: &AlgorithmRecord| algorithm.is(&algorithm.label);
    let algorithm = &algorithms[index];
    // The one that is named after its kind gets the plain style, wherever it stands.
    let ahead = algorithms.iter().enumerate().filter(|&(place, other)| {
        other.kind == algorithm.kind && (!is_plain(other), place) < (!is_plain(algorithm), index)
    });
    let style = match built_in().iter().position(|kind| algorithm.is(kind.name())) {
        Some(place) => Style::of(place).variant(ahead.count()),
        None => {
            Style::spare(algorithms[..index].iter().filter(|it| it.built_in().is_none()).count())
        }
    };
    Line::new(algorithm.display_name(), style, points)
}

/// Its name on the terminal: the title that its config gives, or else its label.
pub(super) fn short_name(algorithm: &AlgorithmRecord) -> &str {
    algorithm.title.as_ref().unwrap_or(&algorithm.label)
}

/// Every label once. Those that are not shown keep their styles, so that no other's changes.
#[derive(Clone, Debug)]
pub(super) struct Roster {
    all: Vec<AlgorithmRecord>,
    shown: Vec<usize>,
}

impl Roster {
    /// A label that stands for several kinds, or has several titles, goes by itself.
    pub fn of<'a>(algorithms: impl IntoIterator<Item = &'a AlgorithmRecord>) -> Self {
        let mut found: IndexMap<&str, AlgorithmRecord> = IndexMap::new();
        for algorithm in algorithms {
            let known = found.entry(&algorithm.label).or_insert_with(|| algorithm.clone());
            known.kind.take_if(|kind| !algorithm.is(kind));
            if let Some(title) = &algorithm.title
                && known.title.get_or_insert_with(|| title.clone()) != title
            {
                known.title = Some(algorithm.label.clone());
            }
        }
        Self { shown: (0..found.len()).collect(), all: found.into_values().collect() }
    }

    pub fn labels(&self) -> impl Iterator<Item = &str> {
        self.all.iter().map(|algorithm| algorithm.label.as_str())
    }

    pub fn shown(&self) -> impl ExactSizeIterator<Item = &AlgorithmRecord> {
        self.shown.iter().map(|&index| &self.all[index])
    }

    /// Shows just these, in this order.
    pub fn showing<'a>(self, labels: impl IntoIterator<Item = &'a str>) -> Self {
        let shown: indexmap::IndexSet<_> =
            labels.into_iter().filter_map(|label| self.place(label)).collect();
        Self { shown: shown.into_iter().collect(), ..self }
    }

    pub fn rename(&mut self, label: &str, title: &str) {
        if let Some(index) = self.place(label) {
            self.all[index].title = Some(title.into());
        }
    }

    /// The name of any of its labels in figures and tables.
    pub fn name(&self, label: &str) -> String {
        self.place(label).map_or(label.into(), |index| self.all[index].display_name())
    }

    /// The line of one of its labels.
    pub fn line(&self, label: &str, points: Vec<Point>) -> Line {
        algorithm_line(&self.all, self.place(label).expect("the label is its own"), points)
    }

    fn place(&self, label: &str) -> Option<usize> {
        self.labels().position(|it| it == label)
    }
}
