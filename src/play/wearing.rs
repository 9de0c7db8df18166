//! An entity's attachments, as they play.

use bedrock_anim::internal::{Library, SkeletonId, UpdateContext};
use bedrock_anim::{Easing, Pose};
use bedrock_controller::attachments::Motion;
use bedrock_controller::internal::{AttachmentPlayer, Composition};
use bedrock_json::Diagnostic;

use crate::codes;
use crate::names::not_found;
use crate::rig::WornAttachment;

/// One attachment on one entity.
#[derive(Clone, Debug)]
pub(crate) struct Wearing {
    pub player: AttachmentPlayer,
    /// Which geometry shows: 0 for the base, else a life stage.
    pub stage: usize,
    clips: Pose,
    /// By mount, then by geometry.
    poses: Vec<Vec<Composed>>,
}

#[derive(Clone, Debug)]
struct Composed {
    composition: Composition,
    before_physics: Pose,
    whole: Pose,
}

impl Wearing {
    pub fn new(attachment: &WornAttachment, library: &Library) -> Self {
        let composed = |&id: &SkeletonId| Composed {
            composition: Composition::new(library.skeleton(id)),
            before_physics: library.rest_pose(id),
            whole: library.rest_pose(id),
        };
        let poses = attachment
            .points
            .iter()
            .map(|point| point.skeletons.iter().map(composed).collect())
            .collect();
        let clips = library.rest_pose(attachment.points[0].skeletons[0]);
        Self { player: AttachmentPlayer::new(&attachment.linked, 0), stage: 0, clips, poses }
    }

    /// Samples the clips once, and composes each mount's pose from them.
    pub fn pose(&mut self, attachment: &WornAttachment, stage: &mut UpdateContext<'_>) {
        let skeleton = attachment.points[0].skeletons[self.stage];
        self.clips.reset(stage.library().skeleton(skeleton));
        self.player.pose(&attachment.linked, skeleton, stage, &mut self.clips);
        for (point, poses) in attachment.points.iter().zip(&mut self.poses) {
            let Composed { composition, before_physics, whole } = &mut poses[self.stage];
            composition.before_physics(&self.clips, point.mount.side, before_physics);
            whole.copy_from(before_physics);
            composition.add_physics(whole);
        }
    }

    pub fn pose_before_physics(&self, mount: usize) -> &Pose {
        &self.poses[mount][self.stage].before_physics
    }

    pub fn pose_at(&self, mount: usize) -> &Pose {
        &self.poses[mount][self.stage].whole
    }
}

/// An attachment of one entity, to control.
#[derive(Debug)]
pub struct AttachmentMut<'a> {
    pub(crate) attachment: &'a WornAttachment,
    pub(crate) wearing: &'a mut Wearing,
}

impl AttachmentMut<'_> {
    /// Swaps in the geometry of a life stage, or with `None` the base one. It fails for a stage that
    /// the attachment lacks.
    pub fn set_stage(&mut self, stage: Option<&str>) -> Result<(), Diagnostic> {
        let names: Vec<_> = self.attachment.definition.stages().map(|(name, _)| name).collect();
        let find = |stage: &str| {
            let position = names.iter().position(|name| name.eq_ignore_ascii_case(stage));
            position
                .map(|position| position + 1)
                .ok_or_else(|| not_found("stage", stage, names.iter().copied()))
        };
        stage.map_or(Ok(0), find).map(|stage| self.wearing.stage = stage)
    }

    /// Sets the easing that joins its keys, which is linear by default. `None` plays them as written.
    pub fn set_easing(&mut self, easing: Option<Easing>) {
        self.wearing.player.set_easing(easing);
    }

    /// The host's own motion at a mount, for the geometry that shows. It holds until it is changed.
    /// Mounts count from 0, as they were given; it fails past the last.
    pub fn delta_mut(&mut self, mount: usize, motion: Motion) -> Result<&mut Pose, Diagnostic> {
        let poses = self.wearing.poses.get_mut(mount);
        let poses = poses.ok_or_else(|| {
            Diagnostic::new(codes::BAD_ARGUMENT, format!("there is no mount {mount}"))
        })?;
        Ok(poses[self.wearing.stage].composition.delta_mut(motion))
    }
}
