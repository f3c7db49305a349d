//! What tells some runs apart, for the titles of their panels and the first columns of their table.

use std::collections::HashSet;
use std::path::PathBuf;

use indexmap::{IndexMap, IndexSet};

use super::words::{ARRIVALS, DATA, budget_ratio, phrase, short_paths, symbol};
use crate::number::short_number;
use crate::results::RunRecord;

/// A run, or one cell of a sweep.
#[derive(Clone, Debug)]
pub(super) struct Subject {
    pub folder: PathBuf,
    /// The sweep's folder, or the run's own.
    pub home: PathBuf,
    /// The swept keys, with the cell's values.
    pub values: Vec<(String, String)>,
    pub record: RunRecord,
}

impl Subject {
    fn swept(&self, key: &str) -> Option<String> {
        self.values.iter().find(|it| it.0 == key).map(|it| it.1.clone())
    }

    /// Its value for a key that it, or another subject, was swept over.
    fn value(&self, key: &str) -> String {
        let set = || self.record.config.pointer(&format!("/{}", key.replace('.', "/")));
        let text = |it: &serde_json::Value| match (it.as_str(), it.as_f64()) {
            (Some(text), _) => text.to_owned(),
            (_, Some(number)) => number.to_string(),
            _ => it.to_string(),
        };
        self.swept(key).or_else(|| set().map(text)).unwrap_or_default()
    }
}

/// Headings, each with a value for every subject. The data comes first.
pub(super) struct Facets(pub Vec<(String, Vec<String>)>);

impl Facets {
    pub fn of(subjects: &[Subject], names: &IndexMap<String, String>) -> Self {
        let each = |of: &dyn Fn(&Subject) -> String| Vec::from_iter(subjects.iter().map(of));
        let data = each(&|it| it.swept("case").unwrap_or(it.record.data.name.clone()));
        let mut facets = Self(vec![(DATA.into(), data)]);
        let keys: IndexSet<_> = subjects.iter().flat_map(|it| &it.values).map(|it| &it.0).collect();
        for key in &keys {
            // Files of one name in two folders are told apart by their paths.
            let heading = if symbol(key) == DATA { key.as_str() } else { symbol(key) };
            facets.offer(heading, each(&|it| it.value(key)), symbol(key) != DATA);
        }
        let ratio = each(&|it| short_number(budget_ratio(&it.record.setting, &it.record.config)));
        facets.offer("ρ/λ", ratio, keys.is_empty());
        facets.offer(ARRIVALS, each(&|it| it.record.setting.arrivals.clone()), false);
        facets.offer("loss", each(&|it| it.record.setting.loss.title().into()), false);
        facets.offer("μ", each(&|it| short_number(it.record.setting.l2)), false);
        facets.offer("order", each(&|it| it.record.setting.order.title().into()), false);
        let homes: Vec<_> = subjects.iter().map(|it| &it.home).collect();
        facets.offer("folder", short_paths(&homes), false);
        for value in facets.0.iter_mut().flat_map(|(_, values)| values) {
            *value = names.get(value).unwrap_or(value).clone();
        }
        facets
    }

    /// Takes a facet that tells more subjects apart or, if it is `vital`, that varies at all.
    fn offer(&mut self, heading: &str, values: Vec<String>, vital: bool) {
        let (before, varies) = (self.distinct(), varies(&values));
        self.0.push((heading.into(), values));
        if !(vital && varies || self.distinct() > before) {
            self.0.pop();
        }
    }

    fn distinct(&self) -> usize {
        let values = |subject| self.0.iter().map(|it| &it.1[subject]).collect::<Vec<&String>>();
        (0..self.0[0].1.len()).map(values).collect::<HashSet<_>>().len()
    }

    /// The data, if all subjects have the same.
    pub fn common_data(&self) -> Option<&str> {
        Some(self.0[0].1[0].as_str()).filter(|_| !varies(&self.0[0].1))
    }

    /// Such as "a9a, ρ/λ = 5". Data that all have in common is named only if nothing else is.
    pub fn title(&self, subject: usize) -> String {
        let shown =
            self.0.iter().skip(usize::from(self.0.len() > 1 && self.common_data().is_some()));
        let known = shown.filter(|(_, values)| !values[subject].is_empty());
        Vec::from_iter(known.map(|(heading, values)| phrase(heading, &values[subject]))).join(", ")
    }

    /// How many values the last facet has, which makes a natural row of panels.
    pub fn period(&self) -> usize {
        self.0.last().map_or(1, |(_, values)| values.iter().collect::<HashSet<_>>().len())
    }
}

fn varies(values: &[String]) -> bool {
    values.iter().any(|value| *value != values[0])
}
