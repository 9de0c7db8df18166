//! The host's calls that put attachments on one entity, control them and take them off.

use std::sync::Arc;

use bedrock_controller::attachments::{Attachment, AttachmentMut, Mount};
use bedrock_json::{Diagnostic, Diagnostics};

use super::batch::EntityBatch;
use super::batch::attachment::EntityAttachment;
use crate::names::not_found;
use crate::rig::{Compiled, WornAttachment};

/// The calls, for a type whose `parts` gives its rig, batch and lane.
macro_rules! attachment_inputs {
    () => {
        /// The states, mood, colours and facts that its attachments read.
        pub fn bearer_mut(&mut self) -> &mut $crate::attachments::Bearer {
            let (rig, batch, lane) = self.parts();
            &mut batch.overlay(rig, lane).players.bearer
        }

        /// Puts an attachment on this entity alone, in place of any that has its id. It starts afresh
        /// in the next update, and all else plays on. Its clips are compiled once for the rig, which
        /// keeps them, so load an attachment once and put it on as often as you like.
        ///
        /// It gives a warning for each mount that is skipped. It fails, changing nothing, as
        /// [`RigBuilder::build`](crate::RigBuilder::build) would.
        pub fn put_on(
            &mut self,
            attachment: &$crate::attachments::Attachment,
            mounts: impl IntoIterator<Item = $crate::Mount>,
        ) -> Result<$crate::Diagnostics, $crate::Diagnostic> {
            let (rig, batch, lane) = self.parts();
            batch.put_on(rig, lane, attachment, mounts.into_iter().collect())
        }

        /// Takes an attachment off this entity alone, whether it was put on or its rig was built with
        /// it. All else plays on. It fails if it wears none of that id.
        pub fn take_off(&mut self, id: &str) -> Result<(), $crate::Diagnostic> {
            let (_, batch, lane) = self.parts();
            batch.find_attachment(lane, id)?;
            batch.take_off(lane, |worn| worn.has_id(id));
            Ok(())
        }

        /// An attachment that it wears, by id, to control.
        pub fn attachment_mut(
            &mut self,
            id: &str,
        ) -> Result<$crate::AttachmentMut<'_>, $crate::Diagnostic> {
            let (_, batch, lane) = self.parts();
            batch.find_attachment(lane, id)
        }
    };
}
pub(crate) use attachment_inputs;

impl<const N: usize> EntityBatch<N> {
    pub fn put_on(
        &mut self,
        rig: &Compiled,
        lane: usize,
        attachment: &Attachment,
        mounts: Vec<Mount>,
    ) -> Result<Diagnostics, Diagnostic> {
        let mut linker = rig.library.linker(rig.own_skeletons());
        let linked = WornAttachment::link(attachment, mounts, &mut linker);
        let warnings = linker.finish();
        self.wear(rig, lane, Arc::new(linked?));
        Ok(warnings)
    }

    fn wear(&mut self, rig: &Compiled, lane: usize, linked: Arc<WornAttachment>) {
        self.take_off(lane, |worn| worn.has_id(linked.id()));
        let seed = self.state.entity(lane).derive_seed();
        let overlay = self.overlay(rig, lane);
        let mut attachment = EntityAttachment::new(linked, &overlay.skins);
        attachment.seed(overlay.players.attachments.len(), seed);
        overlay.players.attachments.push(attachment);
    }

    /// Takes off each attachment that is `chosen`.
    pub fn take_off(&mut self, lane: usize, chosen: impl Fn(&EntityAttachment) -> bool) {
        let Some(overlay) = &mut self.overlays[lane] else { return };
        for gone in overlay.players.attachments.extract_if(.., |worn| chosen(worn)) {
            gone.linked
                .skeleton_ids()
                .for_each(|id| self.output.posed[id.index()].set(lane, false));
        }
    }

    pub fn find_attachment(
        &mut self,
        lane: usize,
        id: &str,
    ) -> Result<AttachmentMut<'_>, Diagnostic> {
        let overlay = self.overlays[lane].as_deref_mut();
        let all = overlay.map(|own| &mut own.players.attachments[..]).unwrap_or_default();
        let Some(position) = all.iter().position(|worn| worn.has_id(id)) else {
            return Err(not_found("attachment", id, all.iter().map(|worn| worn.linked.id())));
        };
        let EntityAttachment { linked, state } = &mut all[position];
        Ok(state.controls(&linked.mounted))
    }
}
