//! What one layer writes on one skeleton.

use bedrock_anim::glam::Vec3;
use bedrock_anim::internal::{ChannelMask, ClipId, Sampling, SkeletonId, UpdateContext};
use bedrock_anim::{BlendMode, Easing, Pose, Skeleton};

use super::BoneMask;
use super::builder::LayerConfig;
use super::clips::LayerClip;
use super::sequence::CurrentClip;

#[derive(Clone, Debug)]
pub(super) struct LayerOutput {
    /// For each bone, whether the mask lets it move.
    allowed: Vec<bool>,
    /// What the present clip animates within the mask.
    channels: ChannelMask,
    /// Whether the mask takes nothing from that.
    is_whole: bool,
    /// The last values, unless they can be had again from `resample_from`.
    values: Pose,
    /// The plain clip, time and easing of the last update. Sampling those once more at the next
    /// transition costs less than keeping the values in every update.
    resample_from: Option<(ClipId, f32, Option<Easing>)>,
    /// Where the transition starts from.
    frozen: Pose,
    /// Whether `values` were written in the last update.
    has_written: bool,
    must_freeze: bool,
    are_channels_stale: bool,
}

impl LayerOutput {
    pub fn new(skeleton: &Skeleton, mask: &BoneMask) -> Self {
        Self {
            allowed: mask.on(skeleton.geometry()),
            channels: ChannelMask::none(skeleton),
            is_whole: false,
            values: Pose::new(skeleton),
            resample_from: None,
            frozen: Pose::new(skeleton),
            has_written: false,
            must_freeze: false,
            are_channels_stale: true,
        }
    }

    pub fn set_mask(&mut self, skeleton: &Skeleton, mask: &BoneMask) {
        (self.allowed, self.are_channels_stale) = (mask.on(skeleton.geometry()), true);
    }

    pub fn begin_clip(&mut self) {
        (self.must_freeze, self.are_channels_stale) = (true, true);
    }

    /// The channels that it wrote in the last update.
    pub fn written(&self) -> Option<&ChannelMask> {
        self.has_written.then_some(&self.channels)
    }

    /// Notes that it writes nothing, and says whether that is a change.
    pub fn clear_written(&mut self) -> bool {
        std::mem::take(&mut self.has_written)
    }

    /// Lays the layer on `pose`, and says whether that changed which channels it writes. `last` is
    /// the final pose of the update before.
    #[inline]
    pub fn write(
        &mut self,
        layer: &LayerConfig,
        (clip, current): (&LayerClip, CurrentClip),
        (skeleton, last): (SkeletonId, &Pose),
        context: &mut UpdateContext<'_>,
        pose: &mut Pose,
    ) -> bool {
        let animated = &clip.channels[skeleton.index()];
        if std::mem::take(&mut self.must_freeze) && current.transition.is_some() {
            if let Some((clip, time, easing)) =
                self.resample_from.take().filter(|_| self.has_written)
            {
                // `frozen` only stands in for the pose so far, which a plain clip does not read.
                let sampling = Sampling::new(clip, skeleton, time).eased(easing.as_ref());
                context.sample_over(sampling, &self.channels, &mut self.frozen, &mut self.values);
            }
            self.freeze(animated, layer.mode, last);
        }
        let was_stale = std::mem::take(&mut self.are_channels_stale);
        if was_stale {
            self.channels.assign(|bone, channel| {
                self.allowed[bone.index()] && animated.contains(bone, channel)
            });
            self.is_whole = self.channels == *animated;
        }
        // The repertoire's copy is shared, and so more likely in the cache.
        let channels = if self.is_whole { animated } else { &self.channels };
        let sampling = Sampling::new(clip.id, skeleton, current.time)
            .weighted(layer.weight)
            .eased(layer.easing.as_ref());
        self.resample_from = (clip.is_plain && current.transition.is_none())
            .then(|| (clip.id, current.time, layer.easing.clone()));
        let is_stacked = layer.mode == BlendMode::Additive
            && self.is_whole
            && !clip.definition.overrides_previous();
        let weight = match (&self.resample_from, is_stacked) {
            (Some(_), true) => {
                context.stack(sampling, pose);
                layer.weight
            }
            (Some(_), false) => context.lay(sampling, channels, layer.mode, pose),
            (None, _) => {
                let weight = context.sample_over(sampling, channels, pose, &mut self.values);
                if let Some(passed) = current.transition {
                    let progress = (passed / layer.transition).min(1.0);
                    let progress =
                        layer.easing.as_ref().map_or(progress, |easing| easing.at(progress, None));
                    self.values.blend(&self.frozen, channels, BlendMode::Override, 1.0 - progress);
                }
                if weight > 0.0 {
                    pose.blend(&self.values, channels, layer.mode, weight);
                }
                weight
            }
        };
        if weight == 0.0 {
            return self.clear_written();
        }
        !std::mem::replace(&mut self.has_written, true) || was_stale
    }

    /// A channel starts from the layer's own last value if it has one, or else from where it is.
    fn freeze(&mut self, animated: &ChannelMask, mode: BlendMode, last: &Pose) {
        for (bone, channel) in animated.iter() {
            let value = match mode {
                _ if self.has_written && self.channels.contains(bone, channel) => {
                    self.values.get(bone, channel)
                }
                BlendMode::Additive => Vec3::splat(channel.rest()),
                _ => last.get(bone, channel),
            };
            self.frozen.set_at(bone.index(), channel, value);
        }
    }
}
