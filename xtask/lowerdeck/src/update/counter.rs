//! Counts occurrences, to number the things that share a name.

use std::hash::Hash;

use rustc_hash::FxHashMap;

#[derive(Default)]
pub(crate) struct Counter<K>(FxHashMap<K, usize>);

impl<K: Eq + Hash> Counter<K> {
    /// Counts one more `key`, and returns how many came before it.
    pub(crate) fn add(&mut self, key: K) -> usize {
        let count = self.0.entry(key).or_default();
        std::mem::replace(count, *count + 1)
    }

    pub(crate) fn get(&self, key: &K) -> usize {
        self.0.get(key).copied().unwrap_or(0)
    }
}
