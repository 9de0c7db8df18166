//! Where a number lies in a pose, or in a rest pose.

use crate::channel::Channel;
use crate::geometry::BoneId;

/// The bones that one entity's matrices are worked out for at a time.
pub(crate) const BONES_AT_ONCE: usize = 16;

/// The column of one axis of one channel of a bone.
#[inline(always)]
pub(crate) fn column_of(bones: usize, bone: BoneId, channel: Channel, axis: usize) -> usize {
    (channel as usize * 3 + axis) * bones + bone.index()
}
