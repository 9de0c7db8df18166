//! Where each number is stored in a pose, and in a skeleton's rest values.

use crate::channel::Channel;
use crate::geometry::BoneId;

/// The most bones of a single entity that have their matrices computed side by side.
pub(crate) const BONES_AT_ONCE: usize = 16;

/// The column of one axis of one channel of a bone.
#[inline(always)]
pub(crate) fn column_of(bones: usize, bone: BoneId, channel: Channel, axis: usize) -> usize {
    column_at(bones, bone.index(), channel, axis)
}

/// The same, for the bone at an index.
#[inline(always)]
pub(super) fn column_at(bones: usize, bone: usize, channel: Channel, axis: usize) -> usize {
    (channel as usize * 3 + axis) * bones + bone
}
