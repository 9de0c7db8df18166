//! A pose, and its storage.

use std::sync::Arc;

use glam::Vec3;
use molang::Lanes;
use molang::internal::{Columns, finite};

use super::layout::{BONES_AT_ONCE, column_at, column_of};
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

/// What the animations have done to each bone of one [`Skeleton`]. It also fits any other skeleton
/// whose bones have the same names in the same order.
///
/// Write the type as `Pose`. Its parameter is the width of blockrig's own crowds, and is outside the
/// stability promise.
#[derive(Debug, Default)]
pub struct Pose<const N: usize = 1> {
    /// Nine planes (three channels of three axes), each with a column for every bone. One entity is
    /// thus worked on several bones at a time, and a crowd several entities at a time.
    pub(super) columns: Columns<N>,
    /// The bones of its skeleton, in order.
    pub(super) bones: Arc<[BoneId]>,
    /// The bones whose rotation is taken in entity space, in order, and for which lanes.
    pub(super) entity_space: Vec<(BoneId, Lanes)>,
}

impl<const N: usize> Clone for Pose<N> {
    fn clone(&self) -> Self {
        // The clone keeps the spare room too, so that its updates do not allocate either.
        let mut entity_space = Vec::with_capacity(self.entity_space.capacity());
        entity_space.extend_from_slice(&self.entity_space);
        Self { columns: self.columns.clone(), bones: Arc::clone(&self.bones), entity_space }
    }

    fn clone_from(&mut self, other: &Self) {
        self.copy_from(other);
    }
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

    /// The deltas of a bone, or `None` if the skeleton lacks it.
    pub fn try_bone(&self, bone: BoneId) -> Option<BonePose> {
        self.has_bone(bone).then(|| self.bone(bone))
    }

    /// Whether it is a pose of this skeleton's bones.
    #[inline]
    pub fn fits(&self, skeleton: &Skeleton) -> bool {
        self.has_bones(&skeleton.bones)
    }
}

#[doc(hidden)]
impl<const N: usize> Pose<N> {
    /// The deltas of a bone in one lane, which must be below `N`.
    pub fn bone_in(&self, lane: usize, bone: BoneId) -> BonePose {
        let [rotation, position, scale] =
            Channel::ALL.map(|channel| self.channel_in(lane, bone, channel));
        BonePose { rotation, position, scale }
    }

    #[inline]
    pub(super) fn channel_in(&self, lane: usize, bone: BoneId, channel: Channel) -> Vec3 {
        if self.has_bone(bone) {
            self.channel_at(lane, bone.index(), channel)
        } else {
            Vec3::splat(channel.rest())
        }
    }

    #[inline]
    pub(super) fn channel_at(&self, lane: usize, bone: usize, channel: Channel) -> Vec3 {
        let axis =
            |axis| finite(self.columns[column_at(self.bone_count(), bone, channel, axis)][lane]);
        Vec3::new(axis(0), axis(1), axis(2))
    }

    /// Becomes the rest pose of a skeleton, keeping its storage.
    #[inline]
    pub fn reset(&mut self, skeleton: &Skeleton) {
        self.set_bones(&skeleton.bones);
        let (sums, products) = self.planes_mut();
        sums.as_flattened_mut().fill(0.0);
        products.as_flattened_mut().fill(1.0);
        self.entity_space.clear();
    }

    /// Becomes a copy of another pose, keeping its storage.
    pub fn copy_from(&mut self, other: &Self) {
        self.set_bones(&other.bones);
        self.columns_mut().copy_from_slice(other.columns());
        self.entity_space.clone_from(&other.entity_space);
    }

    /// Makes room ahead of need, so that no later update allocates. The values are lost.
    pub(crate) fn reserve(&mut self, bones: usize, entity_space_bones: usize) {
        self.grow(bones);
        self.entity_space.clear();
        self.entity_space.reserve_exact(entity_space_bones);
    }

    /// Makes it a pose of these bones. If they are not its present ones, its values are undefined.
    #[inline]
    pub(super) fn set_bones(&mut self, bones: &Arc<[BoneId]>) {
        if !Arc::ptr_eq(&self.bones, bones) {
            self.change_bones(bones);
        }
    }

    #[inline(never)]
    fn change_bones(&mut self, bones: &Arc<[BoneId]>) {
        self.grow(bones.len());
        self.bones = Arc::clone(bones);
    }

    fn grow(&mut self, bones: usize) {
        // The last run of bones may read past the last plane.
        self.columns.scratch(9 * bones + if N == 1 { BONES_AT_ONCE } else { 0 });
    }

    #[inline(always)]
    pub(super) fn bone_count(&self) -> usize {
        self.bones.len()
    }

    #[inline(always)]
    pub(super) fn has_bone(&self, bone: BoneId) -> bool {
        bone.is_among(&self.bones)
    }

    /// The position of the bone that has the name of one of any geometry.
    #[inline]
    pub(super) fn index_by_name(&self, bone: BoneId) -> Option<usize> {
        if self.has_bone(bone) {
            return Some(bone.index());
        }
        self.bones.iter().position(|own| own.name_hash() == bone.name_hash())
    }

    /// Whether its bones are exactly these. Within one geometry, that is one comparison.
    #[inline(always)]
    pub(super) fn has_bones(&self, bones: &Arc<[BoneId]>) -> bool {
        Arc::ptr_eq(&self.bones, bones) || are_equal(&self.bones, bones)
    }

    #[inline(always)]
    pub(crate) fn columns(&self) -> &[[f32; N]] {
        &self.columns[..9 * self.bones.len()]
    }

    #[inline(always)]
    pub(crate) fn columns_mut(&mut self) -> &mut [[f32; N]] {
        &mut self.columns[..9 * self.bones.len()]
    }

    /// The planes of rotation and position, which add, and those of scale, which multiplies.
    #[inline(always)]
    fn planes_mut(&mut self) -> (&mut [[f32; N]], &mut [[f32; N]]) {
        let sums = 6 * self.bone_count();
        self.columns_mut().split_at_mut(sums)
    }

    #[inline(always)]
    pub(crate) fn rest_bone(&mut self, bone: BoneId, lanes: Lanes) {
        for channel in Channel::ALL {
            for axis in 0..3 {
                lanes.assign(
                    &mut self.columns[column_of(self.bones.len(), bone, channel, axis)],
                    |_| channel.rest(),
                );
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

#[cold]
fn are_equal(ours: &[BoneId], theirs: &[BoneId]) -> bool {
    ours == theirs
}
