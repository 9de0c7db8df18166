//! One entity of a crowd.

use std::fmt;

use super::WIDTH;
use crate::play::cohort::Cohort;
use crate::play::inputs::inputs;
use crate::rig::Compiled;

/// The handle of an entity in a [`Crowd`](super::Crowd). It stays valid until that is removed, and
/// never comes to mean another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Member {
    pub(super) index: u32,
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

/// A member of a crowd, to give inputs to.
pub struct MemberMut<'a> {
    pub(super) rig: &'a Compiled,
    pub(super) cohort: &'a mut Cohort<WIDTH>,
    pub(super) lane: usize,
}

impl MemberMut<'_> {
    #[inline]
    fn parts(&mut self) -> (&Compiled, &mut Cohort<WIDTH>, usize) {
        (self.rig, self.cohort, self.lane)
    }

    inputs!();
}

impl fmt::Debug for MemberMut<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("MemberMut").field(&self.rig.entity.identifier()).finish()
    }
}
