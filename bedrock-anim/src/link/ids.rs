//! The indices that stand for names in a library.

/// A clip of one library.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ClipId(pub(super) u32);

/// An effect of one library.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct EffectId(pub(super) u32);

/// A skeleton of one library.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct SkeletonId(pub(super) u32);

impl EffectId {
    /// Its position in the library's effects.
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

impl SkeletonId {
    /// The skeleton of the first geometry.
    pub const FIRST: Self = Self(0);

    /// Its position among the geometries that the linker was given.
    pub fn index(self) -> usize {
        self.0 as usize
    }
}
