//! Sets of channels, and blending through them.

use std::ops::{Add, Mul, Range, Sub};
use std::sync::Arc;

use fearless_simd::prelude::*;
use fixedbitset::FixedBitSet;

use super::planes::Pose;
use super::skeleton::Skeleton;
use crate::channel::Channel;
use crate::geometry::BoneId;

/// How values `v` are blended into the pose so far, `b`, with weight `w`. Rotations never wrap.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
// It is stored in snapshots, by name or by position, so variants are only ever added at the end.
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "snake_case")
)]
#[non_exhaustive]
pub enum BlendMode {
    /// `b + (v - b) * w`
    #[default]
    Override,
    /// `b + v * w`; for scale, `b * (1 + (v - 1) * w)`.
    Additive,
}

/// Some of the rotations, positions and scales of one skeleton's bones. Changing it never allocates.
#[derive(Debug, Default, PartialEq)]
pub struct ChannelMask {
    bones: Arc<[BoneId]>,
    /// By channel, then by bone.
    members: FixedBitSet,
    /// The runs of neighbouring bones, none of which crosses from one channel to the next.
    runs: Vec<(Channel, Range<u16>)>,
}

impl Clone for ChannelMask {
    fn clone(&self) -> Self {
        let mut copy = Self::empty(&self.bones);
        copy.union_with(self);
        copy
    }
}

impl ChannelMask {
    /// No channel of a skeleton.
    pub fn none(skeleton: &Skeleton) -> Self {
        Self::empty(&skeleton.bones)
    }

    fn empty(bones: &Arc<[BoneId]>) -> Self {
        Self {
            bones: Arc::clone(bones),
            members: FixedBitSet::with_capacity(3 * bones.len()),
            runs: Vec::with_capacity(3 * bones.len().div_ceil(2)),
        }
    }

    /// The channels that pass `test`.
    pub fn matching(skeleton: &Skeleton, test: impl Fn(BoneId, Channel) -> bool) -> Self {
        let mut set = Self::none(skeleton);
        set.assign(test);
        set
    }

    /// Becomes the channels that pass `test`.
    pub fn assign(&mut self, test: impl Fn(BoneId, Channel) -> bool) {
        let bones = self.bone_count();
        for index in 0..3 * bones {
            self.members.set(index, test(self.bones[index % bones], Channel::ALL[index / bones]));
        }
        self.find_runs();
    }

    /// Adds the channels of another set, for the same skeleton.
    pub fn union_with(&mut self, other: &Self) {
        self.members.union_with(&other.members);
        self.find_runs();
    }

    /// Whether it has a channel of a bone.
    #[inline]
    pub fn contains(&self, bone: BoneId, channel: Channel) -> bool {
        bone.is_among(&self.bones)
            && self.members.contains(channel as usize * self.bone_count() + bone.index())
    }

    /// Whether it has nothing.
    pub fn is_empty(&self) -> bool {
        self.runs.is_empty()
    }

    /// Its channels.
    pub fn iter(&self) -> impl Iterator<Item = (BoneId, Channel)> {
        self.runs.iter().flat_map(|(channel, bones)| {
            bones.clone().map(|bone| (self.bones[usize::from(bone)], *channel))
        })
    }

    /// Whether it has the channel that a pose's column belongs to.
    pub(crate) fn has_column(&self, column: usize) -> bool {
        let bones = self.bone_count();
        self.members.contains(column / (3 * bones) * bones + column % bones)
    }

    pub(super) fn fits<const N: usize>(&self, pose: &Pose<N>) -> bool {
        pose.bone_count() == self.bone_count()
    }

    fn bone_count(&self) -> usize {
        self.bones.len()
    }

    fn find_runs(&mut self) {
        let bones = self.bone_count();
        self.runs.clear();
        for (channel, bone) in
            self.members.ones().map(|index| (Channel::ALL[index / bones], (index % bones) as u16))
        {
            match self.runs.last_mut() {
                Some((last, run)) if *last == channel && run.end == bone => run.end += 1,
                _ => self.runs.push((channel, bone..bone + 1)),
            }
        }
    }

    /// Calls `each` with the columns of a pose, a run at a time.
    #[inline(always)]
    pub(super) fn for_each_span(&self, mut each: impl FnMut(Channel, Range<usize>)) {
        let bones = self.bone_count();
        for (channel, run) in &self.runs {
            let first = 3 * *channel as usize * bones + usize::from(run.start);
            // The three planes of a whole channel lie side by side.
            let (spans, length) = if run.len() == bones { (1, 3 * bones) } else { (3, run.len()) };
            for start in (0..spans).map(|axis| first + axis * bones) {
                each(*channel, start..start + length);
            }
        }
    }
}

/// Stacks one value on a total, with a weight.
#[inline(always)]
pub(crate) fn stacked<T>(is_scale: bool, total: T, value: T, weight: T) -> T
where
    T: Add<Output = T> + Add<f32, Output = T> + Sub<f32, Output = T> + Mul<Output = T>,
{
    if is_scale { total * (weight * (value - 1.0) + 1.0) } else { total + weight * value }
}

/// Stands for the meaningless values of a lane with no weight, and changes no bit of its total. Keeping
/// the old total instead would compile to a masked store, which is slow on AMD's processors.
pub(crate) const UNWEIGHTED: f32 = -0.0;

/// As [`stacked`], for a vector in which some lanes may have no weight.
#[inline(always)]
pub(crate) fn stack_vector<S: Simd, V: SimdFloat<S, Element = f32>>(
    is_scale: bool,
    total: V,
    value: V,
    weight: V,
) -> V {
    let value = weight.simd_eq(0.0).select(V::splat(value.token(), UNWEIGHTED), value);
    stacked(is_scale, total, value, weight)
}

#[inline(always)]
pub(super) fn mixed<T>(total: T, value: T, weight: T) -> T
where
    T: Copy + Add<Output = T> + Sub<Output = T> + Mul<Output = T>,
{
    total + (value - total) * weight
}

#[inline(always)]
pub(super) fn blend(
    pose: &mut Pose,
    values: &Pose,
    channels: &ChannelMask,
    mode: BlendMode,
    weight: f32,
) {
    if !channels.fits(pose) || !channels.fits(values) {
        return;
    }
    let (totals, values) = (pose.columns_mut().as_flattened_mut(), values.columns().as_flattened());
    channels.for_each_span(
        #[inline(always)]
        |channel, span| {
            let pairs = totals[span.clone()].iter_mut().zip(&values[span]);
            match (mode, channel) {
                (BlendMode::Override, _) if weight == 1.0 => {
                    pairs.for_each(|(total, value)| *total = *value)
                }
                (BlendMode::Override, _) => {
                    pairs.for_each(|(total, value)| *total = mixed(*total, *value, weight))
                }
                (BlendMode::Additive, Channel::Scale) => {
                    pairs.for_each(|(total, value)| *total = stacked(true, *total, *value, weight))
                }
                (BlendMode::Additive, _) => {
                    pairs.for_each(|(total, value)| *total = stacked(false, *total, *value, weight))
                }
            }
        },
    );
}
