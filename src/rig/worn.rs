//! An attachment, mounted on a rig's skeletons.

use bedrock_anim::internal::{BoundSkeleton, Linker};
use bedrock_controller::attachments::{Attachment, Mount};
use bedrock_controller::internal::{Anchor, MountedAttachment};
use bedrock_json::Diagnostic;

use super::SkeletonId;

#[derive(Debug)]
pub(crate) struct WornAttachment {
    pub mounted: MountedAttachment,
    /// The position of its first skeleton among the rig's, if the rig was built with it. Each mount has
    /// matrices of its own, so its skeletons stand there once for each.
    first_skeleton: Option<usize>,
    /// For each mount, its anchor in each of the rig's own skeletons.
    anchors: Vec<Vec<Option<Anchor>>>,
}

impl WornAttachment {
    /// The linker is told of the mounts that are skipped.
    pub fn link(
        attachment: &Attachment,
        mounts: Vec<Mount>,
        linker: &mut Linker<'_>,
    ) -> Result<Self, Diagnostic> {
        let mounted = MountedAttachment::link(attachment, mounts, linker)?;
        let (anchors, skipped) =
            mounted.find_anchors(linker.skeletons().iter().map(|own| own.geometry()))?;
        skipped.into_iter().for_each(|warning| linker.report(warning));
        Ok(Self { mounted, first_skeleton: None, anchors })
    }

    /// The same as a part of a rig, to whose `skeletons` it adds its own.
    pub fn added_to(self, skeletons: &mut Vec<BoundSkeleton>) -> Self {
        let first_skeleton = Some(skeletons.len());
        for _ in self.mounted.mounts() {
            skeletons.extend_from_slice(self.mounted.skeletons());
        }
        Self { first_skeleton, ..self }
    }

    pub fn id(&self) -> &str {
        self.mounted.attachment().id()
    }

    /// Whether it was put on one entity, and is no part of the rig.
    pub fn is_put_on(&self) -> bool {
        self.first_skeleton.is_none()
    }

    /// The rig's skeleton for a life stage at a mount, unless it [was put on](Self::is_put_on).
    pub fn skeleton_id(&self, mount: usize, life_stage: usize) -> Option<SkeletonId> {
        let first = self.first_skeleton?;
        Some(SkeletonId::new(first + mount * self.mounted.skeletons().len() + life_stage))
    }

    /// All of those.
    pub fn skeleton_ids(&self) -> impl Iterator<Item = SkeletonId> + use<> {
        let count = self.mounted.mounts().len() * self.mounted.skeletons().len();
        self.first_skeleton
            .into_iter()
            .flat_map(move |first| first..first + count)
            .map(SkeletonId::new)
    }

    /// The rig's own skeletons that have a mount's anchor.
    pub fn anchors(&self, mount: usize) -> impl Iterator<Item = (SkeletonId, Anchor)> {
        let all = self.anchors[mount].iter().enumerate();
        all.filter_map(|(index, &anchor)| Some((SkeletonId::new(index), anchor?)))
    }
}
