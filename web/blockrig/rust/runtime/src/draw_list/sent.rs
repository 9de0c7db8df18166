//! What a renderer holds: whatever the last list used.

use std::collections::HashMap;
use std::hash::Hash;
use std::sync::atomic::{AtomicU32, Ordering};

/// An id that no other mesh or image has, so that a renderer can move from one builder to another.
pub fn new_id() -> u32 {
    static COUNT: AtomicU32 = AtomicU32::new(0);
    COUNT.fetch_add(1, Ordering::Relaxed)
}

pub struct Sent<K, V> {
    last_list: HashMap<K, V>,
    this_list: HashMap<K, V>,
}

impl<K, V> Default for Sent<K, V> {
    fn default() -> Self {
        Self { last_list: HashMap::new(), this_list: HashMap::new() }
    }
}

impl<K: Eq + Hash, V> Sent<K, V> {
    pub fn get_or_make(&mut self, key: K, make: impl FnOnce(&K) -> V) -> &V {
        let known = |key: &K| self.last_list.remove(key).unwrap_or_else(|| make(key));
        self.this_list.entry(key).or_insert_with_key(known)
    }

    /// Forgets what this list has not used.
    pub fn finish_list(&mut self) {
        self.last_list = std::mem::take(&mut self.this_list);
    }
}
