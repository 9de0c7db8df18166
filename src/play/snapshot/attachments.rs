//! The attachments that one entity wears, and those of its rig that it has taken off.

use std::sync::Arc;

use bedrock_controller::internal::SavedAttachmentState;
use bedrock_json::{Diagnostics, quoted};
use molang::internal::stored::List;
use serde::{Deserialize, Serialize};

use super::lost;
use crate::play::batch::EntityBatch;
use crate::play::batch::attachment::EntityAttachment;
use crate::rig::{Compiled, WornAttachment};

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct SavedAttachments {
    /// One that is worn twice counts in order.
    worn: List<SavedAttachment, 4096>,
    /// The ids of those that its rig was built with.
    taken_off: List<Box<str>, 4096>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct SavedAttachment {
    id: Box<str>,
    is_put_on: bool,
    state: SavedAttachmentState,
    /// Its conditions are the host's closures, so only a snapshot that stays in memory has it whole.
    #[serde(skip)]
    original: Option<Arc<WornAttachment>>,
}

impl SavedAttachments {
    pub fn new(attachments: &[EntityAttachment], rig: &Compiled) -> Self {
        let worn = attachments.iter().map(|EntityAttachment { linked, state }| SavedAttachment {
            id: linked.id().into(),
            is_put_on: linked.is_put_on(),
            state: state.save(&linked.mounted),
            original: linked.is_put_on().then(|| linked.clone()),
        });
        let is_off = |own: &&Arc<_>| !attachments.iter().any(|worn| Arc::ptr_eq(&worn.linked, own));
        let taken_off = rig.worn.iter().filter(is_off).map(|own| own.id().into());
        Self { worn: worn.collect(), taken_off: taken_off.collect() }
    }

    /// The lane wears what its rig does. `earlier` is what it wore before, which may have been put on.
    pub fn restore<const N: usize>(
        &self,
        (batch, lane): (&mut EntityBatch<N>, usize),
        rig: &Compiled,
        earlier: &[EntityAttachment],
        losses: &mut Diagnostics,
    ) {
        batch.take_off(lane, |worn| self.taken_off.iter().any(|id| worn.has_id(id)));
        for saved in self.worn.iter().filter(|saved| saved.is_put_on) {
            let present =
                earlier.iter().find(|own| own.linked.is_put_on() && own.has_id(&saved.id));
            let Some(linked) = saved.original.as_ref().or(present.map(|own| &own.linked)) else {
                continue;
            };
            let (attachment, mounts) = (linked.mounted.attachment(), linked.mounted.mounts());
            if let Err(error) = batch.put_on(rig, lane, attachment, mounts.to_vec()) {
                let id = quoted(&saved.id);
                losses.push(lost(format!("{id} cannot be put on: {}", error.message())));
            }
        }
        let mut unclaimed = Vec::from_iter(&mut batch.overlay(rig, lane).players.attachments);
        for saved in self.worn.iter() {
            if let Some(position) = unclaimed.iter().position(|own| own.has_id(&saved.id)) {
                let EntityAttachment { linked, state } = unclaimed.remove(position);
                losses.extend(state.restore(&linked.mounted, &saved.state, rig.easings()));
            } else if saved.original.is_none() {
                let loss = lost(format!("{} is no longer worn", quoted(&saved.id)));
                let hint = "put it on before restoring a snapshot that was stored";
                losses.push(if saved.is_put_on { loss.with_hint(hint) } else { loss });
            }
        }
    }
}
