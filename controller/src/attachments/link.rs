//! An attachment whose clips are compiled.

use bedrock_anim::internal::{ClipId, Linker, SkeletonId};
use bedrock_json::Diagnostic;

use super::Attachment;
use super::definition::Entry;

/// An [`Attachment`] whose clips are in a library. Any number of players may share it.
#[derive(Clone, Debug)]
pub struct LinkedAttachment {
    attachment: Attachment,
    /// One for each entry.
    clips: Vec<ClipId>,
}

impl LinkedAttachment {
    /// Compiles the clips for `skeletons`, which are those of the attachment's geometries. Their
    /// Molang shares the linker's queries and variables. It fails only if the library is too large.
    pub fn link(
        attachment: &Attachment,
        linker: &mut Linker,
        skeletons: &[SkeletonId],
    ) -> Result<Self, Diagnostic> {
        let clips = attachment.0.entries.iter().map(|entry| linker.clip_on(&entry.clip, skeletons));
        Ok(Self { attachment: attachment.clone(), clips: clips.collect::<Result<_, _>>()? })
    }

    /// The definition.
    pub fn attachment(&self) -> &Attachment {
        &self.attachment
    }

    pub(super) fn entries(&self) -> impl ExactSizeIterator<Item = (&Entry, ClipId)> + Clone {
        self.attachment.0.entries.iter().zip(self.clips.iter().copied())
    }
}
