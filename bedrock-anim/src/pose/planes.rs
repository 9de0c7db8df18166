//! A pose, and its storage.

use glam::Vec3;
use molang::Lanes;
use molang::internal::{Columns, finite};

use super::layout::{BONES_AT_ONCE, column_of};
use super::skeleton::Skeleton;
use crate::channel::Channel;
use crate::geometry::BoneId;

/// What the animations have done to one bone, in the signs of the files.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct BonePose {
    /// Degrees, added to the rest rotation.
    pub rotation: Vec3,
    /// Model units.
    pub position: Vec3,
    /// 1 at rest.
    pub scale: Vec3,
}

/// What the animations have done to each bone of one [`Skeleton`].
///
/// Leave `N` at its default. Other widths serve blockrig's crowds, and are outside the stability
/// promise.
#[derive(Clone, Debug, Default)]
pub struct Pose<const N: usize = 1> {
    /// Nine planes (three channels of three axes), each with a column for every bone. One entity is
    /// thus worked on several bones at a time, and a crowd several entities at a time.
    pub(super) columns: Columns<N>,
    pub(super) bones: usize,
    /// The bones whose rotation is taken in entity space, in order, and for which lanes.
    pub(super) entity_space: Vec<(BoneId, Lanes)>,
}

impl Pose {
    /// The rest pose of a skeleton.
    pub fn new(skeleton: &Skeleton) -> Self {
        let mut pose = Self::default();
        pose.reset(skeleton);
        pose
    }

    /// The deltas of a bone. One that the skeleton lacks is at rest.
    pub fn bone(&self, bone: BoneId) -> BonePose {
        self.bone_in(0, bone)
    }
}

#[doc(hidden)]
impl<const N: usize> Pose<N> {
    /// The deltas of a bone in one lane.
    pub fn bone_in(&self, lane: usize, bone: BoneId) -> BonePose {
        let [rotation, position, scale] =
            Channel::ALL.map(|channel| self.channel_in(lane, bone, channel));
        BonePose { rotation, position, scale }
    }

    #[inline]
    pub(super) fn channel_in(&self, lane: usize, bone: BoneId, channel: Channel) -> Vec3 {
        let axis =
            |axis| finite(self.columns[column_of(self.bones, bone, channel, axis)][lane % N]);
        if bone.index() < self.bones {
            Vec3::from([0, 1, 2].map(axis))
        } else {
            Vec3::splat(channel.rest())
        }
    }

    /// Becomes the rest pose of a skeleton, keeping its storage.
    #[inline]
    pub fn reset(&mut self, skeleton: &Skeleton) {
        self.resize(skeleton.bone_count());
        let (sums, products) = self.planes_mut();
        sums.as_flattened_mut().fill(0.0);
        products.as_flattened_mut().fill(1.0);
        self.entity_space.clear();
    }

    /// Becomes a copy of another pose, keeping its storage.
    pub fn copy_from(&mut self, other: &Self) {
        self.resize(other.bones);
        self.columns_mut().copy_from_slice(other.columns());
        self.entity_space.clone_from(&other.entity_space);
    }

    /// Makes room ahead of need, so that no later update allocates.
    pub(crate) fn reserve(&mut self, bones: usize, entity_space_bones: usize) {
        self.resize(bones);
        self.entity_space.clear();
        self.entity_space.reserve_exact(entity_space_bones);
    }

    #[inline]
    pub(super) fn resize(&mut self, bones: usize) {
        // The last run of bones may read past the last plane.
        self.columns.scratch(9 * bones + if N == 1 { BONES_AT_ONCE } else { 0 });
        self.bones = bones;
    }

    #[inline(always)]
    pub(crate) fn columns(&self) -> &[[f32; N]] {
        &self.columns[..9 * self.bones]
    }

    #[inline(always)]
    pub(crate) fn columns_mut(&mut self) -> &mut [[f32; N]] {
        &mut self.columns[..9 * self.bones]
    }

    /// Rotation and position, which add; and scale, which multiplies.
    #[inline(always)]
    fn planes_mut(&mut self) -> (&mut [[f32; N]], &mut [[f32; N]]) {
        let sums = 6 * self.bones;
        self.columns_mut().split_at_mut(sums)
    }

    #[inline(always)]
    pub(crate) fn rest_bone(&mut self, bone: BoneId, lanes: Lanes) {
        for channel in Channel::ALL {
            for axis in 0..3 {
                lanes.assign(&mut self.columns[column_of(self.bones, bone, channel, axis)], |_| {
                    channel.rest()
                });
            }
        }
        if let Ok(flagged) = self.entity_space.binary_search_by_key(&bone, |&(bone, _)| bone) {
            self.entity_space[flagged].1 -= lanes;
        }
    }

    #[inline]
    pub(crate) fn take_in_entity_space(&mut self, bone: BoneId, lanes: Lanes) {
        match self.entity_space.binary_search_by_key(&bone, |&(bone, _)| bone) {
            Ok(flagged) => self.entity_space[flagged].1 |= lanes,
            Err(position) => self.entity_space.insert(position, (bone, lanes)),
        }
    }
}
