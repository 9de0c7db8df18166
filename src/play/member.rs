//! The handle of an entity in a crowd.

/// The handle of an entity in a [`Crowd`](crate::Crowd). It stays valid until that is removed, and
/// never comes to mean another. A clone of its crowd counts as that crowd; any other refuses it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Member {
    pub(super) index: u32,
    pub(super) crowd: u32,
    pub(super) serial: u64,
}

impl Member {
    /// Its place in the crowd's columns and in a slice of states. It never changes, and is given to
    /// another member only after this one is removed.
    #[inline]
    pub fn index(self) -> usize {
        self.index as usize
    }
}
