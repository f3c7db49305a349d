//! Remembered results that threads share.

use std::collections::HashMap;
use std::hash::Hash;
use std::sync::Mutex;

/// A value for each key that has been asked for.
pub struct Memo<K, V>(Mutex<HashMap<K, V>>);

impl<K, V> Default for Memo<K, V> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<K: Eq + Hash, V: Clone> Memo<K, V> {
    /// Two threads may both compute a missing value. Making one wait could deadlock the pool,
    /// whose waiting threads take on other work.
    pub fn get_or(&self, key: K, compute: impl FnOnce() -> V) -> V {
        let values = || self.0.lock().expect("no thread panics while it holds the lock");
        let known = values().get(&key).cloned();
        known.unwrap_or_else(|| {
            let value = compute();
            values().insert(key, value.clone());
            value
        })
    }
}
