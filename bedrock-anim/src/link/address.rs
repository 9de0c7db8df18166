//! The channels and axes of a clip, before it is bound to a skeleton.

use crate::channel::Channel;

/// One channel of a bone, by the bone's position in the clip.
#[derive(Clone, Copy, Debug)]
pub(super) struct ClipChannel {
    pub bone: u32,
    pub channel: Channel,
}

/// One axis of such a channel.
#[derive(Clone, Copy, Debug)]
pub(super) struct ClipAxis {
    pub of: ClipChannel,
    pub axis: u8,
}

impl ClipChannel {
    pub fn axes(self) -> [ClipAxis; 3] {
        [0, 1, 2].map(|axis| ClipAxis { of: self, axis })
    }
}
