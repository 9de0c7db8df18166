//! An attachment as an update left it.

use std::fmt;

use bedrock_anim::geometry::Geometry;
use bedrock_anim::glam::Affine3;
use bedrock_anim::internal::EffectQueue;
use bedrock_anim::{Effect, Pose, Skeleton};

use super::mounted::MountedAttachment;
use super::state::{AttachmentState, MountPose};
use super::{Attachment, EntryStatus, Mount};

/// An attachment at one of its mounts, after an update.
#[derive(Clone, Copy)]
#[doc(alias = "MountedModel", alias = "attached")]
pub struct Worn<'a> {
    mounted: &'a MountedAttachment,
    state: &'a AttachmentState,
    mount: usize,
    matrices: &'a [Affine3],
}

impl AttachmentState {
    /// A view of one mount, with the matrices that were written `elsewhere`, or else its own.
    pub fn worn<'a>(
        &'a self,
        mounted: &'a MountedAttachment,
        mount: usize,
        elsewhere: Option<&'a [Affine3]>,
    ) -> Worn<'a> {
        let matrices = elsewhere.unwrap_or_else(|| {
            let own = &self.mounts[mount];
            let placed = own.placed.filter(|&placed| placed == self.life_stage());
            &own.matrices[..placed.map_or(0, |placed| mounted.skeletons()[placed].bone_count())]
        });
        Worn { mounted, state: self, mount, matrices }
    }
}

impl<'a> Worn<'a> {
    /// The attachment's id.
    pub fn id(&self) -> &'a str {
        self.mounted.attachment().id()
    }

    /// The attachment.
    pub fn attachment(&self) -> &'a Attachment {
        self.mounted.attachment()
    }

    /// Where it is worn.
    pub fn mount(&self) -> &'a Mount {
        &self.mounted.mounts()[self.mount]
    }

    /// The geometry that shows.
    pub fn geometry(&self) -> &'a Geometry {
        self.skeleton().geometry()
    }

    /// The matrix of each of its bones, in the bearer's space. There are none if it is hidden,
    /// or if the bearer is unseen or is drawn with a geometry that lacks the mount's bone.
    pub fn matrices(&self) -> &'a [Affine3] {
        self.matrices
    }

    /// Whether it is under armour, its `when` is false, or the bearer has no such bone. Its clocks
    /// run on, but it has no matrices and fires no effects.
    pub fn is_hidden(&self) -> bool {
        self.state.is_hidden || self.state.mounts[self.mount].is_skipped
    }

    /// The red, green and blue that its texture is multiplied by.
    pub fn tint(&self) -> [u8; 3] {
        self.state.tint()
    }

    /// Where one of its locators is, in the bearer's space. It is `None` while there are no matrices.
    pub fn locator(&self, name: &str) -> Option<Affine3> {
        let locator = self.geometry().locator(name).filter(|_| !self.matrices.is_empty())?;
        Some(self.skeleton().locator_matrix(locator, self.matrices))
    }

    /// The deltas of its bones: morphs, poses, clips and physics. A mirrored mount mirrors them
    /// afterwards, with the rest of the model.
    pub fn pose(&self) -> &'a Pose {
        &self.poses().whole
    }

    /// The same without the physics, for the host's physics to work from.
    pub fn pose_before_physics(&self) -> &'a Pose {
        &self.poses().before_physics
    }

    /// What each of its entries is doing: named states as written, then `when`, then `random_idle`.
    pub fn entries(&self) -> impl Iterator<Item = EntryStatus<'a>> + use<'a> {
        self.state.entries.statuses(self.mounted)
    }

    /// The effects of the last update, in firing order. Each mount fires them all.
    pub fn effects(&self) -> impl ExactSizeIterator<Item = &'a Effect> + Clone + use<'a> {
        let library = &self.mounted.library;
        let fired = if self.is_hidden() { &[] } else { self.state.effects.fired() };
        fired.iter().map(|fired| library.effect(fired.effect))
    }

    /// The same, with their emitters and variables, whether or not it is hidden.
    #[doc(hidden)]
    pub fn effect_queue(&self) -> &'a EffectQueue {
        &self.state.effects
    }

    /// Where an effect happens at this mount: at its locator, or else at the attachment's origin. It
    /// is `None` while there are no matrices.
    pub fn effect_transform(&self, effect: &Effect) -> Option<Affine3> {
        let origin = (!self.matrices.is_empty()).then_some(self.state.mounts[self.mount].origin);
        effect.locator().and_then(|name| self.locator(name)).or(origin)
    }

    fn skeleton(&self) -> &'a Skeleton {
        &self.mounted.skeletons()[self.state.life_stage()]
    }

    fn poses(&self) -> &'a MountPose {
        &self.state.mounts[self.mount].poses[self.state.life_stage()]
    }
}

impl fmt::Debug for Worn<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Worn").field(&self.id()).field(self.mount()).finish()
    }
}
