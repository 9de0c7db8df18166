//! An attachment as an update left it.

use std::fmt;

use bedrock_anim::Pose;
use bedrock_anim::geometry::Geometry;
use bedrock_anim::glam::Affine3;
use bedrock_anim::internal::SkeletonId;
use bedrock_controller::attachments::EntryStatus;

use super::Frame;
use crate::play::wearing::Wearing;
use crate::rig::{Mount, WornAttachment};

/// An attachment at one of its mounts, after an update.
#[derive(Clone, Copy)]
pub struct Worn<'a> {
    pub(crate) frame: Frame<'a>,
    pub(crate) attachment: &'a WornAttachment,
    pub(crate) wearing: &'a Wearing,
    pub(crate) mount: usize,
}

impl<'a> Worn<'a> {
    /// The attachment's id.
    pub fn id(&self) -> &'a str {
        self.attachment.definition.id()
    }

    /// Where it is worn.
    pub fn mount(&self) -> &'a Mount {
        &self.attachment.points[self.mount].mount
    }

    /// The geometry that shows.
    pub fn geometry(&self) -> &'a Geometry {
        self.frame.rig.library.skeleton(self.skeleton()).geometry()
    }

    /// The matrix of each of its bones, in the bearer's space. There are none if the bearer is unseen,
    /// or is drawn with a geometry that lacks the mount's bone.
    pub fn matrices(&self) -> &'a [Affine3] {
        self.frame.matrices_of(self.skeleton())
    }

    /// The deltas of its bones: morphs, poses, clips and physics.
    pub fn pose(&self) -> &'a Pose {
        self.wearing.pose_at(self.mount)
    }

    /// The same without the physics, for the host's physics to work from.
    pub fn pose_before_physics(&self) -> &'a Pose {
        self.wearing.pose_before_physics(self.mount)
    }

    /// What each of its entries is doing.
    pub fn entries(&self) -> impl Iterator<Item = EntryStatus<'a>> + use<'a> {
        self.wearing.player.entries(&self.attachment.linked)
    }

    fn skeleton(&self) -> SkeletonId {
        self.attachment.points[self.mount].skeletons[self.wearing.stage]
    }
}

impl fmt::Debug for Worn<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Worn").field(&self.id()).field(self.mount()).finish()
    }
}
