//! An algorithm's progress, in a form that outlasts changes to its code.

use std::collections::BTreeMap;

/// Lists of numbers by name, as a model file stores them. Counts are exact up to 2⁵³.
///
/// A name keeps its meaning for ever. An algorithm that gains a list gives it a default for the
/// states that lack it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct State(pub(crate) BTreeMap<String, Vec<f64>>);

impl State {
    /// Stores a list under a name.
    pub fn put(&mut self, name: &str, numbers: impl IntoIterator<Item = f64>) {
        self.0.insert(name.into(), numbers.into_iter().collect());
    }

    /// The list of this name.
    pub fn list(&self, name: &str) -> Option<&[f64]> {
        self.0.get(name).map(Vec::as_slice)
    }

    /// The list of this name, if it has `N` numbers.
    pub fn numbers<const N: usize>(&self, name: &str) -> Option<[f64; N]> {
        self.list(name)?.try_into().ok()
    }

    /// The list of this name, if it is made of whole groups of `N` numbers.
    pub fn groups<const N: usize>(&self, name: &str) -> Option<&[[f64; N]]> {
        let (groups, rest) = self.list(name)?.as_chunks();
        rest.is_empty().then_some(groups)
    }
}
