//! An attachment, mounted on a rig's skeletons.

use bedrock_anim::internal::{BoundSkeleton, Linker};
use bedrock_controller::attachments::{Attachment, Mount};
use bedrock_controller::internal::{Anchor, MountedAttachment};
use bedrock_json::Diagnostic;

use super::SkeletonId;

#[derive(Debug)]
pub(crate) struct WornAttachment {
    pub mounted: MountedAttachment,
    /// The position of its first skeleton among the rig's. Each mount has matrices of its own, so
    /// its skeletons stand there once for each.
    first_skeleton: usize,
    /// For each mount, its anchor in each of the rig's own skeletons.
    anchors: Vec<Vec<Option<Anchor>>>,
}

impl WornAttachment {
    /// Adds its skeletons to the rig's `skeletons`.
    pub fn link(
        attachment: &Attachment,
        mounts: &[Mount],
        skeletons: &mut Vec<BoundSkeleton>,
        linker: &mut Linker<'_>,
    ) -> Result<Self, Diagnostic> {
        let mounted = MountedAttachment::link(attachment, mounts.to_vec(), linker)?;
        let first_skeleton = skeletons.len();
        let mut anchors = Vec::new();
        for mount in mounts {
            anchors.push(mount.find_anchors(linker.skeletons().iter().map(|own| own.geometry()))?);
            skeletons.extend_from_slice(mounted.skeletons());
        }
        Ok(Self { mounted, first_skeleton, anchors })
    }

    /// The rig's skeleton for a life stage at a mount.
    pub fn skeleton_id(&self, mount: usize, life_stage: usize) -> SkeletonId {
        SkeletonId::new(self.first_skeleton + mount * self.mounted.skeletons().len() + life_stage)
    }

    /// The rig's own skeletons that have a mount's anchor.
    pub fn anchors(&self, mount: usize) -> impl Iterator<Item = (SkeletonId, Anchor)> {
        let all = self.anchors[mount].iter().enumerate();
        all.filter_map(|(index, &anchor)| Some((SkeletonId::new(index), anchor?)))
    }
}
