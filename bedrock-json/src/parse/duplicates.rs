//! Finds the keys that an object repeats.

use super::parsed::Parsed;
use crate::tape::Kind;

/// The keys of all objects that are still open, those of the innermost last.
///
/// Repeats are found by sorting and not by hashing: no choice of keys makes that slow, and the
/// long objects, which are keyframes, come sorted already.
#[derive(Default)]
pub(super) struct OpenKeys(Vec<Key>);

#[derive(Clone, Copy)]
struct Key {
    /// The first bytes, which settle nearly every comparison.
    prefix: u64,
    index: u32,
}

impl OpenKeys {
    #[inline]
    pub fn push(&mut self, index: u32, name: &str) {
        let mut prefix = 0;
        for (byte, shift) in name.bytes().zip([56, 48, 40, 32, 24, 16, 8, 0]) {
            prefix |= u64::from(byte) << shift;
        }
        self.0.push(Key { prefix, index });
    }

    /// Takes the `len` keys of the innermost object, marks those that a later one overrides, and
    /// gives the number that remain.
    pub fn close_object(&mut self, len: u32, text: &str, parsed: &mut Parsed) -> u32 {
        let first = self.0.len() - len as usize;
        let keys = &mut self.0[first..];
        let Parsed { tape, repeated_keys, .. } = parsed;
        let mut remaining = len;
        keys.sort_unstable_by_key(|key| key.prefix);
        for alike in keys.chunk_by_mut(|a, b| a.prefix == b.prefix).filter(|run| run.len() > 1) {
            alike.sort_unstable_by_key(|key| (tape.string(key.index, text), key.index));
            for [earlier, later] in alike.array_windows() {
                if tape.string(earlier.index, text) == tape.string(later.index, text) {
                    tape.slots[earlier.index as usize].kind = Kind::Overridden;
                    repeated_keys.push(later.index);
                    remaining -= 1;
                }
            }
        }
        self.0.truncate(first);
        remaining
    }
}
