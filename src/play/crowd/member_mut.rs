//! One entity of a crowd.

use std::fmt;

use super::WIDTH;
use crate::play::batch::EntityBatch;
use crate::play::inputs::inputs;
use crate::rig::Compiled;

/// A member of a crowd, to give inputs to.
pub struct MemberMut<'a> {
    pub(super) rig: &'a Compiled,
    pub(super) batch: &'a mut EntityBatch<WIDTH>,
    pub(super) lane: usize,
}

impl MemberMut<'_> {
    #[inline]
    fn parts(&mut self) -> (&Compiled, &mut EntityBatch<WIDTH>, usize) {
        (self.rig, self.batch, self.lane)
    }

    inputs!();
}

impl fmt::Debug for MemberMut<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("MemberMut").field(&self.rig.entity.identifier()).finish()
    }
}
