//! An attachment whose clips are compiled, with the mounts that it is worn at.

use bedrock_anim::internal::{BoundSkeleton, CompiledClip, Library, Linker};
use bedrock_json::codes::BAD_ARGUMENT;
use bedrock_json::{Diagnostic, quoted};

use super::definition::Entry;
use super::{Attachment, Mount};

/// An [`Attachment`] whose clips are in a library. Any number of bearers may share it.
#[derive(Debug)]
pub struct MountedAttachment {
    attachment: Attachment,
    pub(super) library: Library,
    /// One for each entry.
    clips: Vec<CompiledClip>,
    skeletons: Vec<BoundSkeleton>,
    mounts: Vec<Mount>,
}

impl MountedAttachment {
    /// Compiles the clips, whose Molang shares the linker's queries and variables.
    ///
    /// It fails if the attachment has no geometry, for a list of mounts that is empty or has one
    /// that is not finite, and if the library is too large.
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
        let skeletons = linker.other_skeletons(&Vec::from_iter(attachment.0.geometries().cloned()));
        let mut clips = Vec::new();
        for entry in &attachment.0.entries {
            let clip = linker.unbound_clip(&entry.clip)?;
            skeletons.iter().for_each(|skeleton| skeleton.bind(&clip));
            clips.push(clip);
        }
        let library = linker.library().clone();
        Ok(Self { attachment: attachment.clone(), library, clips, skeletons, mounts })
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

    pub(super) fn entries(&self) -> impl ExactSizeIterator<Item = (&Entry, &CompiledClip)> + Clone {
        self.attachment.0.entries.iter().zip(&self.clips)
    }
}
