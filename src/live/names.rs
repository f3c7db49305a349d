//! The names of the ids that are hashes, such as `city=Oslo`.

use std::ops::Range;

/// Names in one block of text, since a table may have millions. They are only ever appended, so an
/// id may have its name several times until they are [`sorted`](Names::sorted).
#[derive(Clone, Debug, Default)]
pub(super) struct Names {
    text: String,
    items: Vec<(u64, Range<usize>)>,
}

impl Names {
    pub fn len(&self) -> usize {
        self.items.len()
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = (u64, &str)> {
        self.items.iter().map(|(id, range)| (*id, &self.text[range.clone()]))
    }

    /// Adds the name that `write` appends.
    pub fn push(&mut self, id: u64, write: impl FnOnce(&mut String)) {
        let start = self.text.len();
        write(&mut self.text);
        self.items.push((id, start..self.text.len()));
    }

    pub fn retain(&mut self, mut keep: impl FnMut(u64) -> bool) {
        self.items.retain(|&(id, _)| keep(id));
    }

    pub fn clear(&mut self) {
        self.text.clear();
        self.items.clear();
    }

    /// One name for each id, in the order of the ids.
    pub fn sorted(mut self) -> Self {
        self.items.sort_unstable_by_key(|&(id, _)| id);
        self.items.dedup_by_key(|&mut (id, _)| id);
        self
    }

    /// Only for names that are sorted.
    pub fn find(&self, id: u64) -> Option<&str> {
        let place = self.items.binary_search_by_key(&id, |&(id, _)| id).ok()?;
        Some(&self.text[self.items[place].1.clone()])
    }
}

impl<'a> Extend<(u64, &'a str)> for Names {
    fn extend<I: IntoIterator<Item = (u64, &'a str)>>(&mut self, names: I) {
        names.into_iter().for_each(|(id, name)| self.push(id, |text| text.push_str(name)));
    }
}

impl<'a> FromIterator<(u64, &'a str)> for Names {
    fn from_iter<I: IntoIterator<Item = (u64, &'a str)>>(names: I) -> Self {
        let mut this = Self::default();
        this.extend(names);
        this
    }
}
