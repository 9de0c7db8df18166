//! What one layer writes on one skeleton.

use bedrock_anim::geometry::BoneId;
use bedrock_anim::glam::Vec3;
use bedrock_anim::internal::{
    BoundSkeleton, ChannelMask, Sampling, SavedEasing, SavedPose, UpdateContext,
};
use bedrock_anim::{BlendMode, Channel, Easing, Pose, Skeleton};
use molang::internal::stored::Finite;
use molang::time::Seconds;
#[cfg(feature = "serde")]
use serde::{Deserialize, Serialize};

use super::BoneMask;
use super::builder::LayerConfig;
use super::clips::{LayerClip, LayerClips};
use super::mask::SavedChannels;
use super::sequence::CurrentClip;

#[derive(Clone, Debug)]
pub(super) struct LayerOutput {
    kept: Box<Kept>,
    /// The channels that the present clip animates within the mask.
    channels: ChannelMask,
    /// Whether the mask lets all of the clip's channels through.
    is_unmasked: bool,
    /// The last sample of a clip that has no Molang. Taking it again at the next transition costs
    /// less than keeping the values in every update.
    resample_from: Option<LastSample>,
    has_noted_place: bool,
    /// Whether the layer wrote anything in the last update.
    has_written: bool,
    must_freeze: bool,
    are_channels_stale: bool,
}

/// What most updates do not touch. It lies apart, so that a stack takes fewer cache lines.
#[derive(Clone, Debug)]
struct Kept {
    /// For each bone, whether the mask lets it move.
    allowed: Vec<bool>,
    /// The last values, unless `resample_from` stands for them.
    values: Pose,
    /// The values that the transition starts from.
    frozen: Pose,
    /// The pose at the layer's own place in the stack in the last update, if `has_noted_place`.
    at_place: Pose,
}

#[derive(Clone, Debug)]
struct LastSample {
    /// Its position among the layer's clips.
    clip: usize,
    time: f32,
    easing: Option<Easing>,
}

#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(deny_unknown_fields))]
struct SavedSample {
    clip: Box<str>,
    time: Finite,
    easing: Option<SavedEasing>,
}

#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(deny_unknown_fields))]
pub(super) struct SavedOutput {
    channels: SavedChannels,
    values: SavedPose,
    resample_from: Option<SavedSample>,
    frozen: SavedPose,
    at_place: Option<SavedPose>,
    has_written: bool,
    must_freeze: bool,
}

/// What a layer is written with in one update.
#[derive(Clone, Copy)]
pub(super) struct LayerFrame<'a> {
    pub config: &'a LayerConfig,
    pub clips: &'a [LayerClip],
    pub current: CurrentClip,
    pub skeleton: &'a BoundSkeleton,
    /// The final pose of the update before.
    pub last_pose: &'a Pose,
    /// Whether a layer above this one wrote a channel in the update before.
    pub was_covered: &'a dyn Fn(BoneId, Channel) -> bool,
}

impl LayerOutput {
    pub fn new(skeleton: &Skeleton, mask: &BoneMask) -> Self {
        let [values, frozen, at_place] = [(); 3].map(|()| Pose::new(skeleton));
        Self {
            kept: Box::new(Kept {
                allowed: mask.on(skeleton.geometry()),
                values,
                frozen,
                at_place,
            }),
            channels: ChannelMask::none(skeleton),
            is_unmasked: false,
            resample_from: None,
            has_noted_place: false,
            has_written: false,
            must_freeze: false,
            are_channels_stale: true,
        }
    }

    pub fn set_mask(&mut self, skeleton: &Skeleton, mask: &BoneMask) {
        self.kept.allowed = mask.on(skeleton.geometry());
        self.are_channels_stale = true;
    }

    pub fn begin_clip(&mut self) {
        self.must_freeze = true;
        self.are_channels_stale = true;
    }

    /// The channels that it wrote in the last update.
    pub fn written(&self) -> Option<&ChannelMask> {
        self.has_written.then_some(&self.channels)
    }

    /// Notes that it writes nothing, and says whether that is a change.
    pub fn clear_written(&mut self) -> bool {
        std::mem::take(&mut self.has_written)
    }

    /// The channels that the present clip animates within the mask.
    pub fn channels(&self) -> &ChannelMask {
        &self.channels
    }

    /// Whether it has the channels of another output, which has the same clip.
    #[inline]
    pub fn has_channels_of(&self, other: &Self) -> bool {
        (self.is_unmasked && other.is_unmasked) || self.channels == other.channels
    }

    /// Whether its clip and mask are those of the last update, and it has weight if it had any then.
    #[inline]
    pub fn is_steady(&self, config: &LayerConfig) -> bool {
        !self.must_freeze && !self.are_channels_stale && self.has_written == (config.weight > 0.0)
    }

    /// Whether the clip can be stacked as an entry's is, with no values to mask, blend or keep.
    #[inline]
    pub fn only_stacks(&self, config: &LayerConfig, clip: &LayerClip) -> bool {
        clip.is_plain
            && self.is_unmasked
            && config.mode == BlendMode::Additive
            && !clip.definition().overrides_previous()
    }

    /// Notes a sample that can be taken again. For any other it gives the place for its values.
    #[inline]
    pub fn note_sample(
        &mut self,
        config: &LayerConfig,
        current: CurrentClip,
        is_plain: bool,
    ) -> Option<&mut Pose> {
        let CurrentClip { clip, time, transition } = current;
        self.resample_from = (is_plain && transition.is_none()).then(|| LastSample {
            clip,
            time,
            easing: config.easing.clone(),
        });
        self.resample_from.is_none().then_some(&mut self.kept.values)
    }

    /// Where to keep the pose that the layers above are about to change, if a transition may start from it.
    #[inline]
    pub fn place_to_note(&mut self, config: &LayerConfig, is_top: bool) -> Option<&mut Pose> {
        let has_transition = config.transition.seconds() > Seconds::ZERO;
        self.has_noted_place = has_transition && config.mode == BlendMode::Override && !is_top;
        self.has_noted_place.then_some(&mut self.kept.at_place)
    }

    /// Blends the layer into `pose`, and says whether that changed which channels it writes.
    #[inline]
    pub fn write(
        &mut self,
        frame: LayerFrame<'_>,
        context: &mut UpdateContext<'_>,
        pose: &mut Pose,
    ) -> bool {
        let LayerFrame { config, current, skeleton, .. } = frame;
        let clip = &frame.clips[current.clip];
        if std::mem::take(&mut self.must_freeze) && current.transition.is_some() {
            self.freeze(frame, context, pose);
        }
        let was_stale = std::mem::take(&mut self.are_channels_stale);
        if was_stale {
            let animated = skeleton.animated_channels(&clip.compiled);
            self.channels.assign(|bone, channel| {
                self.kept.allowed[bone.index()] && animated.contains(bone, channel)
            });
            self.is_unmasked = self.channels == *animated;
        }
        let sampling = Sampling::new(&clip.compiled, skeleton, current.time)
            .weighted(config.weight)
            .eased(config.easing.as_ref());
        let weight = match self.note_sample(config, current, clip.is_plain) {
            None => self.write_without_keeping(frame, sampling, context, pose),
            Some(_) => self.write_and_keep(frame, sampling, context, pose),
        };
        if weight == 0.0 {
            return self.clear_written();
        }
        !std::mem::replace(&mut self.has_written, true) || was_stale
    }

    /// Gives the weight that it was written with.
    #[inline]
    fn write_without_keeping(
        &self,
        LayerFrame { config, clips, current, skeleton, .. }: LayerFrame<'_>,
        sampling: Sampling<'_>,
        context: &mut UpdateContext<'_>,
        pose: &mut Pose,
    ) -> f32 {
        let clip = &clips[current.clip];
        if !self.is_unmasked {
            return context.blend(sampling, &self.channels, config.mode, pose);
        }
        if self.only_stacks(config, clip) {
            context.stack(sampling, pose);
            return config.weight;
        }
        // The skeleton's copy of the channels is shared, and so more likely to be in the cache.
        context.blend(sampling, skeleton.animated_channels(&clip.compiled), config.mode, pose)
    }

    /// Gives the weight that it was written with.
    fn write_and_keep(
        &mut self,
        LayerFrame { config, current, .. }: LayerFrame<'_>,
        sampling: Sampling<'_>,
        context: &mut UpdateContext<'_>,
        pose: &mut Pose,
    ) -> f32 {
        let [weight] = context.sample_over(sampling, &self.channels, pose, &mut self.kept.values);
        if let Some(transition) = current.transition {
            let mut progress = transition.progress(config.transition.seconds());
            if let Some(easing) = &config.easing {
                progress = easing.at(progress, None);
            }
            self.kept.values.blend(
                &self.kept.frozen,
                &self.channels,
                BlendMode::Override,
                1.0 - progress,
            );
        }
        if weight > 0.0 {
            pose.blend(&self.kept.values, &self.channels, config.mode, weight);
        }
        weight
    }

    /// Notes where each channel of a new clip starts from: the layer's own last value if it has
    /// one, or else the pose at the layer's own place in the stack.
    fn freeze(&mut self, frame: LayerFrame<'_>, context: &mut UpdateContext<'_>, beneath: &Pose) {
        let LayerFrame { config, clips, current, skeleton, last_pose, was_covered } = frame;
        if let Some(last) = self.resample_from.take().filter(|_| self.has_written) {
            let sampling = Sampling::new(&clips[last.clip].compiled, skeleton, last.time)
                .eased(last.easing.as_ref());
            // A clip with no Molang never reads the pose so far, so any pose will do for that.
            context.sample_over(
                sampling,
                &self.channels,
                &mut self.kept.frozen,
                &mut self.kept.values,
            );
        }
        for (bone, channel) in skeleton.animated_channels(&clips[current.clip].compiled).iter() {
            let value = if self.has_written && self.channels.contains(bone, channel) {
                self.kept.values.get(bone, channel)
            } else if config.mode == BlendMode::Additive {
                Vec3::splat(channel.rest())
            } else if was_covered(bone, channel) {
                // A layer that has only now been given a transition has noted nothing.
                if self.has_noted_place { &self.kept.at_place } else { beneath }.get(bone, channel)
            } else {
                // Nothing lay above, and this also has what a layer beneath has just stopped writing.
                last_pose.get(bone, channel)
            };
            self.kept.frozen.set_at(bone.index(), channel, value);
        }
    }

    pub fn save(&self, skeleton: &Skeleton, clips: &LayerClips) -> SavedOutput {
        let resample_from = self.resample_from.as_ref().map(|last| SavedSample {
            clip: clips.0.clips[last.clip].definition().name().into(),
            time: Finite(last.time),
            easing: last.easing.as_ref().map(SavedEasing::new),
        });
        SavedOutput {
            channels: SavedChannels::new(&self.channels, skeleton.geometry()),
            values: self.kept.values.save(skeleton),
            resample_from,
            frozen: self.kept.frozen.save(skeleton),
            at_place: self.has_noted_place.then(|| self.kept.at_place.save(skeleton)),
            has_written: self.has_written,
            must_freeze: self.must_freeze,
        }
    }

    /// Goes on from a saved output. It must be new, and so have stale channels.
    pub fn restore(&mut self, skeleton: &Skeleton, clips: &LayerClips, saved: &SavedOutput) {
        saved.channels.restore(&mut self.channels, skeleton.geometry());
        self.kept.values.restore(skeleton, &saved.values);
        self.kept.frozen.restore(skeleton, &saved.frozen);
        if let Some(at_place) = &saved.at_place {
            self.kept.at_place.restore(skeleton, at_place);
            self.has_noted_place = true;
        }
        self.has_written = saved.has_written;
        self.must_freeze = saved.must_freeze;
        if let Some(SavedSample { clip, time, easing }) = &saved.resample_from {
            // The layer itself reports an easing that is gone.
            let easing = easing.as_ref().map(|own| own.find(&clips.0.easings).unwrap_or_default());
            self.resample_from =
                clips.position(clip).map(|clip| LastSample { clip, time: time.0, easing });
            self.has_written &= self.resample_from.is_some();
        }
    }
}
