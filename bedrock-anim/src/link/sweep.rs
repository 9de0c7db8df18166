//! Keeps a table of weak references from growing for ever.

use std::hash::Hash;

use rustc_hash::FxHashMap;

/// Inserts an entry, after dropping the dead ones if the table is full. Sweeping only then keeps the
/// cost of each entry constant.
pub(super) fn insert_sweeping<K: Eq + Hash, V>(
    table: &mut FxHashMap<K, V>,
    (key, value): (K, V),
    is_alive: impl Fn(&V) -> bool,
) {
    if table.len() == table.capacity() {
        table.retain(|_, value| is_alive(value));
        table.reserve(table.len());
    }
    table.insert(key, value);
}
