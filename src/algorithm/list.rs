//! The built-in algorithms.

use std::sync::LazyLock;

use super::Kind;

/// An algorithm's place decides its colour, so new ones go last.
const LIST: &[fn() -> Kind] = &[
    super::strsaga::kind,
    super::dynasaga::kind,
    super::sgd::kind,
    super::ssvrg::kind,
    super::asgd::kind,
    super::strsaga_plus::kind,
];

/// Every built-in algorithm. The first four are the paper's.
pub fn built_in() -> &'static [Kind] {
    static KINDS: LazyLock<Vec<Kind>> = LazyLock::new(|| LIST.iter().map(|kind| kind()).collect());
    &KINDS
}

impl Kind {
    /// The built-in algorithm that has this name in a config.
    pub fn named(name: &str) -> Option<Self> {
        built_in().iter().find(|kind| kind.name() == name).cloned()
    }
}
