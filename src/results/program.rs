//! Which code made some results, and all else that decides their numbers.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use xxhash_rust::xxh3::xxh3_64;

use crate::algorithm::Kind;
use crate::data::Description;

/// The program behind some results.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Program {
    /// The version of strsaga.
    #[serde(rename = "program_version")]
    pub version: String,
    /// A digest of its source and, if it ran a user's own algorithm, of the user's program.
    /// Format 1 has none.
    #[serde(rename = "program_source", default)]
    pub source: String,
}

impl Program {
    /// This build.
    pub fn current() -> Self {
        Self { version: env!("CARGO_PKG_VERSION").into(), source: env!("STRSAGA_SOURCE").into() }
    }

    /// This build, with the code of those algorithms that are a user's own.
    pub(crate) fn running<'a>(kinds: impl Iterator<Item = &'a Kind>) -> Self {
        let digest = |kind: &Kind| match &kind.source {
            Some(source) => Some(xxh3_64(source.as_bytes())),
            None => (!kind.is_built_in()).then(executable_digest),
        };
        let mut program = Self::current();
        for digest in kinds.filter_map(digest).collect::<BTreeSet<_>>() {
            program.source += &format!("+{digest:016x}");
        }
        program
    }
}

/// A user's algorithm that states no source goes by the running executable. If that
/// cannot be read, no two processes agree.
fn executable_digest() -> u64 {
    static DIGEST: LazyLock<u64> = LazyLock::new(|| {
        let bytes = std::env::current_exe().and_then(std::fs::read);
        let chance = |_| std::hash::BuildHasher::hash_one(&std::hash::RandomState::new(), 0);
        bytes.map_or_else(chance, |bytes| xxh3_64(&bytes))
    });
    *DIGEST
}

/// All that decides a run's numbers. The data counts by its content, wherever it was read from.
pub(crate) fn identity(config: &Value, data: &Description, program: &Program) -> Value {
    json!([without_paths(config), data, program])
}

pub(super) fn without_paths(config: &Value) -> Value {
    let mut config = config.clone();
    if let Some(source) = config.get_mut("data").and_then(Value::as_object_mut) {
        source.retain(|key, _| !["path", "name", "test_path"].contains(&key.as_str()));
    }
    config
}
