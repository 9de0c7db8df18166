//! Easing a channel back to the pose beneath the layers, once no layer writes it.

use bedrock_anim::geometry::BoneId;
use bedrock_anim::glam::Vec3;
use bedrock_anim::internal::{ChannelMask, SavedPose};
use bedrock_anim::{Channel, Pose, Skeleton};
use molang::internal::stored::{Exact, Time};
use molang::time::Seconds;
#[cfg(feature = "serde")]
use serde::{Deserialize, Serialize};

use super::mask::SavedChannels;

/// Which channels of one skeleton the layers write, and which are on their way back.
#[derive(Clone, Debug)]
pub(super) struct ResetBlend {
    /// The final pose of the last update.
    pub last_pose: Pose,
    /// The number of the update in which the skeleton was last posed.
    pub posed_in: Option<u64>,
    written: ChannelMask,
    /// Room for the former `written`, so that a change does not allocate.
    previous: ChannelMask,
    returning: Vec<Return>,
}

/// A channel on its way back.
#[derive(Clone, Copy, Debug)]
struct Return {
    bone: BoneId,
    channel: Channel,
    from: Vec3,
    time: Seconds,
}

#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(deny_unknown_fields))]
pub(super) struct SavedResetBlend {
    last_pose: SavedPose,
    written: SavedChannels,
    returning: Vec<SavedReturn>,
}

#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(deny_unknown_fields))]
struct SavedReturn {
    bone: Box<str>,
    channel: Channel,
    from: [Exact<f32>; 3],
    time: Time,
}

impl ResetBlend {
    pub fn new(skeleton: &Skeleton) -> Self {
        let bones = skeleton.bone_count();
        Self {
            last_pose: Pose::new(skeleton),
            posed_in: None,
            written: ChannelMask::none(skeleton),
            previous: ChannelMask::none(skeleton),
            returning: Vec::with_capacity(3 * bones),
        }
    }

    /// Starts afresh from `incoming`, for when the last update did not pose this skeleton.
    pub fn restart(&mut self, incoming: &Pose) {
        self.last_pose.copy_from(incoming);
        self.written.assign(|_, _| false);
        self.returning.clear();
    }

    /// Whether the update before this one posed the skeleton, and no channel is on its way back.
    #[inline]
    pub fn is_steady(&self, update: u64) -> bool {
        self.posed_in.is_some_and(|last| last + 1 >= update) && self.returning.is_empty()
    }

    /// Lets time pass for the channels on their way back.
    pub fn advance(&mut self, seconds: Seconds) {
        self.returning.iter_mut().for_each(|channel| channel.time += seconds);
    }

    /// Takes note of what each layer writes now, and starts easing each channel that no layer
    /// writes any more back to the base pose.
    pub fn change_writers<'a>(&mut self, writers: impl Iterator<Item = &'a ChannelMask>) {
        std::mem::swap(&mut self.written, &mut self.previous);
        self.written.assign(|_, _| false);
        writers.for_each(|channels| self.written.union_with(channels));
        self.returning.retain(|own| !self.written.contains(own.bone, own.channel));
        for (bone, channel) in self.previous.iter() {
            if !self.written.contains(bone, channel) {
                let from = self.last_pose.get(bone, channel);
                self.returning.push(Return { bone, channel, from, time: Seconds::ZERO });
            }
        }
    }

    /// Eases the returning channels of `pose`. No layer has written them, so they hold their goal.
    #[inline]
    pub fn finish(&mut self, reset_time: Seconds, pose: &mut Pose) {
        self.returning.retain(|own| !own.time.has_reached(reset_time.as_f32()));
        for &Return { bone, channel, from, time } in &self.returning {
            let goal = pose.get(bone, channel);
            pose.set_at(bone.index(), channel, from + (goal - from) * time.fraction_of(reset_time));
        }
        self.last_pose.copy_from(pose);
    }

    pub fn save(&self, skeleton: &Skeleton) -> SavedResetBlend {
        let geometry = skeleton.geometry();
        let named = |own: &Return| SavedReturn {
            bone: geometry.bones()[own.bone.index()].name().into(),
            channel: own.channel,
            from: own.from.to_array().map(Exact),
            time: Time(own.time),
        };
        SavedResetBlend {
            last_pose: self.last_pose.save(skeleton),
            written: SavedChannels::new(&self.written, geometry),
            returning: self.returning.iter().map(named).collect(),
        }
    }

    pub fn restore(&mut self, skeleton: &Skeleton, saved: &SavedResetBlend) {
        let geometry = skeleton.geometry();
        self.last_pose.restore(skeleton, &saved.last_pose);
        saved.written.restore(&mut self.written, geometry);
        let found = |&SavedReturn { ref bone, channel, from, time }: &SavedReturn| {
            let from = from.map(|part| part.0).into();
            Some(Return { bone: geometry.bone_id(bone)?, channel, from, time: time.0 })
        };
        self.returning.clear();
        self.returning.extend(saved.returning.iter().filter_map(found));
    }
}
