//! Tells the handles of one owner from those of another.

use std::num::NonZeroU32;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

/// Marks something that gives out handles, such as a compiler. A handle carries its owner's id, so
/// that another owner can refuse it. No result ever depends on the number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct OwnerId(NonZeroU32);

impl OwnerId {
    /// An id that none of the last four billion owners has.
    pub fn unique() -> Self {
        static NEXT: AtomicU32 = AtomicU32::new(0);
        Self(NonZeroU32::MIN.saturating_add(NEXT.fetch_add(1, Relaxed)))
    }
}

impl Default for OwnerId {
    fn default() -> Self {
        Self::unique()
    }
}
