//! An algorithm's progress, in a form that outlasts changes to its code.

use std::collections::BTreeMap;

/// Lists of numbers by name, as a model file stores them. Counts are exact up to 2⁵³.
///
/// A name keeps its meaning for ever. An algorithm that gains a list gives it a default for the
/// states that lack it.
#[derive(Default)]
pub struct State<'a> {
    lists: BTreeMap<String, Vec<f64>>,
    sink: Option<Sink<'a>>,
}

/// Takes a list's name and its next numbers.
type Sink<'a> = &'a mut dyn FnMut(&str, &[f64]);

/// So many numbers go to a sink at a time, which fits the fastest cache.
const PIECE: usize = 2048;

impl<'a> State<'a> {
    /// A state that passes its lists on in pieces, so that saving needs no copy of a large model.
    pub(crate) fn passing_to(sink: Sink<'a>) -> Self {
        Self { lists: BTreeMap::new(), sink: Some(sink) }
    }

    /// Stores a list under a name. Each name is put once.
    pub fn put(&mut self, name: &str, numbers: impl IntoIterator<Item = f64>) {
        let Some(sink) = &mut self.sink else { return self.extend(name, numbers) };
        let mut piece = [0.0; PIECE];
        let filled = numbers.into_iter().fold(0, |filled, number| {
            piece[filled % PIECE] = number;
            if filled + 1 == PIECE {
                sink(name, &piece);
            }
            (filled + 1) % PIECE
        });
        sink(name, &piece[..filled]);
    }

    /// Appends to a list, which need not exist.
    pub(crate) fn extend(&mut self, name: &str, numbers: impl IntoIterator<Item = f64>) {
        self.lists.entry(name.into()).or_default().extend(numbers);
    }

    /// The list of this name.
    pub fn list(&self, name: &str) -> Option<&[f64]> {
        self.lists.get(name).map(Vec::as_slice)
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
