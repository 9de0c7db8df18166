//! The poses and matrices of an entity that is not in a crowd.

use bedrock_anim::Pose;
use bedrock_anim::glam::Affine3;
use bedrock_anim::internal::BoundSkeleton;

use crate::rig::Compiled;

/// A pose of one skeleton, and its model matrices.
#[derive(Clone, Debug)]
pub(crate) struct Posed {
    pub pose: Pose,
    pub matrices: Box<[Affine3]>,
}

/// One for each skeleton of a rig.
#[derive(Clone, Debug)]
pub(crate) struct OwnPoses(pub Box<[Posed]>);

impl Posed {
    pub fn at_rest(rig: &Compiled, skeleton: &BoundSkeleton) -> Self {
        let matrices = vec![Affine3::IDENTITY; skeleton.bone_count()].into();
        Self { pose: rig.library.rest_pose(skeleton), matrices }
    }
}

impl OwnPoses {
    pub fn new(rig: &Compiled) -> Self {
        Self(rig.skeleton_ids().map(|id| Posed::at_rest(rig, rig.skeleton(id))).collect())
    }
}
