//! An attachment whose clips are compiled, with the mounts that it is worn at.

use bedrock_anim::Geometry;
use bedrock_anim::internal::{BoundSkeleton, CompiledClip, Library, Linker};
use bedrock_json::codes::{BAD_ARGUMENT, LIMIT};
use bedrock_json::{Diagnostic, Diagnostics, quoted};

use super::definition::{Definition, Entry};
use super::mount::Anchor;
use super::{Attachment, Mount};

/// The most bones that one bearer poses, over all life stages and mounts. Each takes about 250 bytes.
const MAX_POSED_BONES: usize = 1 << 18;

/// One mount's anchor in each of a bearer's geometries.
type Anchors = Vec<Option<Anchor>>;

/// An [`Attachment`] whose clips are in a library. Any number of bearers may share it.
#[derive(Debug)]
pub struct MountedAttachment {
    attachment: Attachment,
    pub(super) library: Library,
    /// One for each entry.
    clips: Vec<CompiledClip>,
    skeletons: Vec<BoundSkeleton>,
    /// For each skeleton, each bone that some pose turns, and its position among the posed bones.
    pub(super) posed_bones: Vec<Vec<(usize, usize)>>,
    mounts: Vec<Mount>,
}

impl MountedAttachment {
    /// Compiles the clips, whose Molang shares the linker's queries and variables.
    ///
    /// It fails if the attachment has no geometry, for a list of mounts that is empty or has one
    /// that is not finite, and if it or the library is too large.
    pub fn link(
        attachment: &Attachment,
        mounts: Vec<Mount>,
        linker: &mut Linker<'_>,
    ) -> Result<Self, Diagnostic> {
        let refusal =
            |why| Diagnostic::new(BAD_ARGUMENT, format!("{} {why}", quoted(attachment.id())));
        if attachment.geometry().is_none() {
            return Err(refusal("has no geometry to wear"));
        }
        if mounts.is_empty() {
            return Err(refusal("has no mount"));
        }
        if !mounts.iter().all(Mount::is_finite) {
            return Err(refusal("has a mount that is not finite"));
        }
        let bones: usize = attachment.0.geometries().map(|own| own.bones().len() + 1).sum();
        if bones.saturating_mul(mounts.len()) > MAX_POSED_BONES {
            let id = quoted(attachment.id());
            let message =
                format!("{id} has over {MAX_POSED_BONES} bones in all its stages and mounts");
            return Err(Diagnostic::new(LIMIT, message));
        }
        let posed_bones = attachment.0.geometries().map(|own| attachment.0.poses.bones_in(own));
        let posed_bones = posed_bones.collect();
        let skeletons = linker.other_skeletons(&Vec::from_iter(attachment.0.geometries().cloned()));
        let mut clips = Vec::new();
        for entry in &attachment.0.entries {
            let clip = linker.unbound_clip(&entry.clip)?;
            skeletons.iter().for_each(|skeleton| skeleton.bind(&clip));
            clips.push(clip);
        }
        let library = linker.library().clone();
        Ok(Self { attachment: attachment.clone(), library, clips, skeletons, posed_bones, mounts })
    }

    /// The definition.
    pub fn attachment(&self) -> &Attachment {
        &self.attachment
    }

    /// The skeleton of its base geometry, then that of each life stage.
    pub fn skeletons(&self) -> &[BoundSkeleton] {
        &self.skeletons
    }

    /// Where it is worn. There is at least one mount.
    pub fn mounts(&self) -> &[Mount] {
        &self.mounts
    }

    /// For each mount, its anchor in each of a bearer's geometries; and a warning for each that is
    /// skipped. It fails if they all lack the anchor of a mount that the host has named.
    pub fn find_anchors<'g>(
        &self,
        geometries: impl Iterator<Item = &'g Geometry> + Clone,
    ) -> Result<(Vec<Anchors>, Diagnostics), Diagnostic> {
        let mut skipped = Diagnostics::new();
        let all = self.mounts.iter().map(|own| own.find_anchors(geometries.clone(), &mut skipped));
        let anchors = all.collect::<Result<_, _>>()?;
        let id = self.attachment.id();
        Ok((anchors, skipped.into_iter().map(|warning| warning.with_definition(id)).collect()))
    }

    /// Whether posing it assigns no variable and draws no random number.
    pub fn is_posing_pure(&self) -> bool {
        self.clips.iter().all(CompiledClip::is_posing_pure)
    }

    pub(super) fn definition(&self) -> &Definition {
        &self.attachment.0
    }

    pub(super) fn entries(&self) -> impl ExactSizeIterator<Item = (&Entry, &CompiledClip)> + Clone {
        self.attachment.0.entries.iter().zip(&self.clips)
    }
}
