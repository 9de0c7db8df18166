//! Sampling for one entity, with the masks and easings that layers need.

use molang::Lanes;

use super::context::UpdateContext;
use crate::easing::Easing;
use crate::link::{BoundSkeleton, CompiledClip, SampleOutput, SampleRequest};
use crate::pose::{BlendMode, ChannelMask, Pose};

/// One clip at one time, for one entity.
#[derive(Clone, Copy, Debug)]
pub struct Sampling<'a> {
    clip: &'a CompiledClip,
    skeleton: &'a BoundSkeleton,
    time: [f32; 1],
    weight: f32,
    easing: Option<&'a Easing>,
    may_override: bool,
}

impl<'a> Sampling<'a> {
    /// At full weight, as its keys are written.
    pub fn new(clip: &'a CompiledClip, skeleton: &'a BoundSkeleton, time: f32) -> Self {
        Self {
            clip,
            skeleton,
            time: [molang::internal::finite(time)],
            weight: 1.0,
            easing: None,
            may_override: true,
        }
    }

    /// The same, with this weight.
    #[must_use]
    pub fn weighted(self, weight: f32) -> Self {
        Self { weight, ..self }
    }

    /// The same, ignoring the clip's `override_previous_animation`.
    #[must_use]
    pub fn without_override(self) -> Self {
        Self { may_override: false, ..self }
    }

    /// The same, with an easing in place of that of every key.
    #[must_use]
    pub fn eased(self, easing: Option<&'a Easing>) -> Self {
        Self { easing, ..self }
    }
}

impl UpdateContext<'_> {
    /// As [`apply`](Self::apply), for one entity and with the choice of an easing.
    pub fn stack(&mut self, sampling: Sampling<'_>, pose: &mut Pose) {
        self.sample_one(sampling, pose, None);
    }

    /// Samples `channels` of a clip into `values`, to be [blended](Pose::blend) by the caller, and
    /// gives the weight times the clip's own `blend_weight`. `so_far` is what `this` reads, and only
    /// takes the clip's `relative_to`. Molang with side effects runs for no other bone.
    #[inline]
    pub fn sample_over(
        &mut self,
        sampling: Sampling<'_>,
        channels: &ChannelMask,
        so_far: &mut Pose,
        values: &mut Pose,
    ) -> f32 {
        values.reset(sampling.skeleton);
        self.sample_one(sampling, so_far, Some(SampleOutput { values, channels }))
    }

    /// Samples `channels` of a clip and blends them into `pose`, keeping nothing. It gives the weight
    /// as [`sample_over`](Self::sample_over) does.
    pub fn blend(
        &mut self,
        sampling: Sampling<'_>,
        channels: &ChannelMask,
        mode: BlendMode,
        pose: &mut Pose,
    ) -> f32 {
        let mut values = self.scratch.poses.pop().unwrap_or_default();
        let weight = self.sample_over(sampling, channels, pose, &mut values);
        if weight > 0.0 {
            pose.blend(&values, channels, mode, weight);
        }
        self.scratch.poses.push(values);
        weight
    }

    #[inline]
    fn sample_one(
        &mut self,
        sampling: Sampling<'_>,
        pose: &mut Pose,
        output: Option<SampleOutput<'_, 1>>,
    ) -> f32 {
        let Sampling { clip, skeleton, ref time, weight, easing, may_override } = sampling;
        let (mut weight, mut lanes) = ([weight], Lanes::first((weight > 0.0).into()));
        self.apply_blend_weight(clip, time, &mut weight, &mut lanes);
        let request =
            SampleRequest { clip: &clip.0, time, weight: &weight, lanes, easing, may_override };
        self.sample(clip, skeleton, &request, pose, output);
        weight[0]
    }
}
