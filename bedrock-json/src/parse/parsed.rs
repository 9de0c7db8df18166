//! What the parser gives.

use crate::tape::Tape;

/// A tape, and the departures from strict JSON that deserve a remark.
#[derive(Default)]
pub(crate) struct Parsed {
    pub tape: Tape,
    /// The offsets of commas that follow a last entry.
    pub trailing_commas: Vec<usize>,
    /// The slots of keys that repeat an earlier one.
    pub repeated_keys: Vec<u32>,
}
