//! Remembered results that threads share.

use std::collections::HashMap;
use std::hash::Hash;
use std::sync::{Mutex, MutexGuard};

/// A value for each key that has been asked for.
pub struct Memo<K, V>(Mutex<HashMap<K, V>>);

impl<K, V> Default for Memo<K, V> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<K: Eq + Hash, V: Clone> Memo<K, V> {
    pub fn has(&self, key: &K) -> bool {
        self.values().contains_key(key)
    }

    /// Two threads may both compute a missing value. Making one wait could deadlock the pool,
    /// whose waiting threads take on other work.
    pub fn get_or(&self, key: K, compute: impl FnOnce() -> V) -> V {
        let known = self.values().get(&key).cloned();
        known.unwrap_or_else(|| {
            let value = compute();
            self.values().entry(key).or_insert(value).clone()
        })
    }

    fn values(&self) -> MutexGuard<'_, HashMap<K, V>> {
        self.0.lock().expect("no thread panics while it holds the lock")
    }
}
