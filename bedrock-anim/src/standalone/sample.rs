//! A view of one pose.

use glam::Affine3;

use crate::geometry::Geometry;
use crate::pose::{BonePose, Pose, Skeleton};

/// A posed geometry, as a [`Sampler`](crate::Sampler) or a [`ClipPlayer`](crate::ClipPlayer) gives it.
///
/// Names ignore ASCII case. Matrices are in scene space, as those of a [`Skeleton`] are.
#[derive(Clone, Copy, Debug)]
pub struct Sample<'a> {
    skeleton: &'a Skeleton,
    pose: &'a Pose,
    matrices: &'a [Affine3],
}

impl<'a> Sample<'a> {
    /// A view of a skeleton's pose and of its model matrices.
    #[doc(hidden)]
    pub fn new(skeleton: &'a Skeleton, pose: &'a Pose, matrices: &'a [Affine3]) -> Self {
        Self { skeleton, pose, matrices }
    }

    /// The skeleton that is posed.
    pub fn skeleton(&self) -> &'a Skeleton {
        self.skeleton
    }

    /// The geometry that is posed.
    pub fn geometry(&self) -> &'a Geometry {
        self.skeleton.geometry()
    }

    /// The deltas of all the bones.
    pub fn pose(&self) -> &'a Pose {
        self.pose
    }

    /// The model matrices, by [`BoneId::index`](crate::geometry::BoneId::index).
    pub fn matrices(&self) -> &'a [Affine3] {
        self.matrices
    }

    /// Each bone's matrix in its parent's space, for an engine that has a hierarchy of its own.
    pub fn local_matrices(&self) -> Vec<Affine3> {
        self.skeleton.local_matrices(self.pose)
    }

    /// The deltas of a bone, by name.
    pub fn bone(&self, name: &str) -> Option<BonePose> {
        self.geometry().bone_id(name).map(|bone| self.pose.bone(bone))
    }

    /// The model matrix of a bone, by name.
    pub fn matrix(&self, name: &str) -> Option<Affine3> {
        self.matrices.get(self.geometry().bone_id(name)?.index()).copied()
    }

    /// Where a locator is and how it is turned, by name.
    pub fn locator(&self, name: &str) -> Option<Affine3> {
        self.geometry()
            .locator(name)
            .map(|locator| self.skeleton.locator_matrix(locator, self.matrices))
    }
}
