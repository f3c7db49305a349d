//! A key's full name, such as `algorithms.sgd.step_size`.

use std::fmt;

/// The names of the enclosing tables and of the key itself. An item of a list goes by its number.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Key(pub Vec<String>);

/// Keys that say the same thing in two ways, so that only one of each pair can be given.
pub(super) const ALTERNATIVES: [[&str; 2]; 5] = [
    ["data.path", "data.name"],
    ["data.test_fraction", "data.test_path"],
    ["budget.rho", "budget.ratio"],
    ["arrivals.ticks", "arrivals.tick"],
    ["arrivals.path", "arrivals.counts"],
];

impl Key {
    pub fn child(&self, name: impl ToString) -> Self {
        Self(self.0.iter().cloned().chain([name.to_string()]).collect())
    }

    /// Whether `other` is this key or lies inside it. `*` stands for any name.
    pub fn covers(&self, other: &Self) -> bool {
        let matches = |(own, other): (&String, &String)| own == other || own == "*";
        self.0.len() <= other.0.len() && self.0.iter().zip(&other.0).all(matches)
    }

    pub fn alternative(&self) -> Option<Self> {
        let name = self.to_string();
        let pair = ALTERNATIVES.iter().find(|pair| pair.contains(&name.as_str()))?;
        Some(pair[usize::from(pair[0] == name)].into())
    }
}

impl From<&str> for Key {
    /// Splits at the dots that are outside quotes.
    fn from(dotted: &str) -> Self {
        let mut quoted = false;
        let is_separator = |letter| {
            quoted ^= letter == '"';
            letter == '.' && !quoted
        };
        Self(dotted.split(is_separator).map(|name| name.trim().trim_matches('"').into()).collect())
    }
}

impl fmt::Display for Key {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let quote = |name: &String| {
            let plain = !name.is_empty() && !name.contains(|c: char| c == '.' || c.is_control());
            if plain { name.clone() } else { format!("{name:?}") }
        };
        formatter.write_str(&self.0.iter().map(quote).collect::<Vec<_>>().join("."))
    }
}
