//! Sampling with the masks and easings that layers need.

use molang::Lanes;
use molang::internal::finite;

use super::context::UpdateContext;
use crate::easing::Easing;
use crate::link::{BoundSkeleton, CompiledClip, SampleOutput, SampleRequest};
use crate::pose::{BlendMode, ChannelMask, Pose};

/// One clip, with a time and a weight for each of `N` entities.
#[derive(Clone, Copy, Debug)]
pub struct Sampling<'a, const N: usize = 1> {
    clip: &'a CompiledClip,
    skeleton: &'a BoundSkeleton,
    time: [f32; N],
    weight: [f32; N],
    easing: Option<&'a Easing>,
    may_override: bool,
}

impl<'a> Sampling<'a> {
    /// At full weight, as its keys are written.
    pub fn new(clip: &'a CompiledClip, skeleton: &'a BoundSkeleton, time: f32) -> Self {
        Self::in_lanes(clip, skeleton, [time], [1.0])
    }

    /// The same, with this weight.
    #[must_use]
    pub fn weighted(self, weight: f32) -> Self {
        Self { weight: [weight], ..self }
    }
}

impl<'a, const N: usize> Sampling<'a, N> {
    /// As its keys are written, in the lanes that have weight.
    #[inline]
    pub fn in_lanes(
        clip: &'a CompiledClip,
        skeleton: &'a BoundSkeleton,
        time: [f32; N],
        weight: [f32; N],
    ) -> Self {
        Self { clip, skeleton, time: time.map(finite), weight, easing: None, may_override: true }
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

impl<const N: usize> UpdateContext<'_, N> {
    /// As [`apply`](Self::apply), with the choice of an easing.
    pub fn stack(&mut self, sampling: Sampling<'_, N>, pose: &mut Pose<N>) {
        self.sample_as(sampling, pose, None);
    }

    /// Samples `channels` of a clip into `values`, to be [blended](Pose::blend) by the caller, and
    /// gives the weight times the clip's own `blend_weight`. `so_far` is what `this` reads, and only
    /// takes the clip's `relative_to`. Molang with side effects runs for no other bone.
    #[inline]
    pub fn sample_over(
        &mut self,
        sampling: Sampling<'_, N>,
        channels: &ChannelMask,
        so_far: &mut Pose<N>,
        values: &mut Pose<N>,
    ) -> [f32; N] {
        values.reset(sampling.skeleton);
        self.sample_as(sampling, so_far, Some(SampleOutput { values, channels }))
    }

    #[inline]
    fn sample_as(
        &mut self,
        sampling: Sampling<'_, N>,
        pose: &mut Pose<N>,
        output: Option<SampleOutput<'_, N>>,
    ) -> [f32; N] {
        let Sampling { clip, skeleton, ref time, weight, easing, may_override } = sampling;
        let (mut weight, mut lanes) = (weight, Lanes::matching::<N>(|lane| weight[lane] > 0.0));
        self.apply_blend_weight(clip, time, &mut weight, &mut lanes);
        let request =
            SampleRequest { clip: &clip.0, time, weight: &weight, lanes, easing, may_override };
        self.sample(clip, skeleton, &request, pose, output);
        weight
    }
}

impl UpdateContext<'_> {
    /// Samples `channels` of a clip and blends them into `pose`, keeping nothing. It gives the weight
    /// as [`sample_over`](Self::sample_over) does.
    pub fn blend(
        &mut self,
        sampling: Sampling<'_>,
        channels: &ChannelMask,
        mode: BlendMode,
        pose: &mut Pose,
    ) -> f32 {
        let mut values = self.scratch.take_pose();
        let [weight] = self.sample_over(sampling, channels, pose, &mut values);
        if weight > 0.0 {
            pose.blend(&values, channels, mode, weight);
        }
        self.scratch.return_pose(values);
        weight
    }
}
