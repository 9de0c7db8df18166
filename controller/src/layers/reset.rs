//! Easing back to the pose beneath, where no layer writes any more.

use bedrock_anim::geometry::BoneId;
use bedrock_anim::glam::Vec3;
use bedrock_anim::internal::ChannelMask;
use bedrock_anim::{Channel, Pose, Skeleton};

/// What the layers together did to one skeleton.
#[derive(Clone, Debug)]
pub(super) struct ResetBlend {
    /// The final pose of the last update.
    pub last: Pose,
    /// The number of the update that it was last posed in.
    pub posed_in: Option<u64>,
    written: ChannelMask,
    previous: ChannelMask,
    returning: Vec<Return>,
}

#[derive(Clone, Copy, Debug)]
struct Return {
    bone: BoneId,
    channel: Channel,
    from: Vec3,
    ticks: f32,
}

impl ResetBlend {
    pub fn new(skeleton: &Skeleton) -> Self {
        let (written, returning) =
            (ChannelMask::none(skeleton), Vec::with_capacity(3 * skeleton.bone_count()));
        Self {
            last: Pose::new(skeleton),
            posed_in: None,
            previous: written.clone(),
            written,
            returning,
        }
    }

    /// Starts afresh from `incoming`, when the last update is not known.
    pub fn forget(&mut self, incoming: &Pose) {
        self.last.copy_from(incoming);
        self.written.assign(|_, _| false);
        self.returning.clear();
    }

    /// Lets ticks pass for the channels on their way back.
    pub fn advance(&mut self, ticks: f32) {
        self.returning.iter_mut().for_each(|channel| channel.ticks += ticks);
    }

    /// Takes note of what each layer writes now. Channels that have lost their writers set out.
    pub fn change_writers<'a>(&mut self, writers: impl Iterator<Item = &'a ChannelMask>) {
        std::mem::swap(&mut self.written, &mut self.previous);
        self.written.assign(|_, _| false);
        writers.for_each(|channels| self.written.union_with(channels));
        self.returning
            .retain(|returning| !self.written.contains(returning.bone, returning.channel));
        let abandoned =
            self.previous.iter().filter(|&(bone, channel)| !self.written.contains(bone, channel));
        self.returning.extend(abandoned.map(|(bone, channel)| Return {
            bone,
            channel,
            from: self.last.get(bone, channel),
            ticks: 0.0,
        }));
    }

    /// A channel that no layer writes holds the incoming pose, which is where it is going.
    #[inline]
    pub fn finish(&mut self, reset_ticks: f32, pose: &mut Pose) {
        self.returning.retain(|returning| returning.ticks < reset_ticks);
        for &Return { bone, channel, from, ticks } in &self.returning {
            pose.set_at(
                bone.index(),
                channel,
                from + (pose.get(bone, channel) - from) * (ticks / reset_ticks),
            );
        }
        self.last.copy_from(pose);
    }
}
