//! All that the host has laid over one entity.

use bedrock_anim::codes::NOT_RESTORED;
use bedrock_anim::geometry::Geometry;
use bedrock_anim::{Emitter, PoseEdits};
use bedrock_controller::attachments::Bearer;
use bedrock_controller::internal::{RuntimeControllers, SavedAttachmentState, SavedRuntime};
use bedrock_controller::layers::{LayerStack, SavedLayers};
use bedrock_json::{Diagnostic, Diagnostics, quoted};
use bedrock_query_api::EquipmentSlot;

use super::Snapshot;
use crate::play::batch::equipment::{Attachable, Item, Look};
use crate::play::batch::{EntityBatch, Overlay};
use crate::rig::Compiled;

#[derive(Clone, Debug)]
pub(super) struct SavedOverlay {
    runtime: SavedRuntime,
    layers: Option<SavedLayers>,
    bearer: Bearer,
    /// Each with its id. One that is worn twice counts in order.
    attachments: Vec<(Box<str>, SavedAttachmentState)>,
    edits: PoseEdits,
    /// Each with the short name that it stands for.
    skins: Vec<(Box<str>, Geometry)>,
    items: Vec<(EquipmentSlot, SavedItem)>,
    ended_emitters: Vec<Emitter>,
}

#[derive(Clone, Debug)]
struct SavedItem {
    look: Look,
    is_new: bool,
    /// With its identifier.
    attachable: Option<(Box<str>, Snapshot)>,
}

impl SavedOverlay {
    pub fn new(Overlay { players, edits, skins, equipment }: &Overlay, rig: &Compiled) -> Self {
        let attachments = players.attachments.iter().zip(&rig.worn).map(|(state, worn)| {
            (worn.mounted.attachment().id().into(), state.save(&worn.mounted))
        });
        let skins = skins.iter().map(|skin| &skin.linked);
        let items = EquipmentSlot::ALL.into_iter().zip(&equipment.items);
        Self {
            runtime: players.runtime.save(),
            layers: players.layers.as_ref().map(LayerStack::save),
            bearer: players.bearer.clone(),
            attachments: attachments.collect(),
            edits: edits.clone(),
            skins: skins
                .map(|skin| (skin.name.clone(), skin.skeleton.geometry().clone()))
                .collect(),
            items: items
                .filter_map(|(slot, item)| Some((slot, SavedItem::new(item.as_ref()?))))
                .collect(),
            ended_emitters: equipment.ended.clone(),
        }
    }

    /// `layers` is the stack that the lane had, which is kept for the clips that the host has added.
    pub fn restore<const N: usize>(
        &self,
        (batch, lane): (&mut EntityBatch<N>, usize),
        rig: &Compiled,
        layers: Option<LayerStack>,
    ) -> Diagnostics {
        let (runtime, mut losses) =
            rig.with_runtime_scope(|scope| RuntimeControllers::restored(&self.runtime, scope));
        for (name, geometry) in &self.skins {
            if let Err(error) = batch.set_skin(rig, lane, name, Some(geometry)) {
                losses.push(lost(format!(
                    "the skin of {} is no longer shown: {}",
                    quoted(name),
                    error.message()
                )));
            }
        }
        let overlay = batch.overlay(rig, lane);
        (overlay.players.runtime, overlay.players.bearer) = (runtime, self.bearer.clone());
        overlay.edits = self.edits.clone();
        overlay.players.layers = layers.filter(|_| self.layers.is_some());
        overlay.bind_skins(rig);
        if let Some(saved) = &self.layers {
            losses.extend(overlay.layers(rig).restore(saved));
        }
        self.restore_attachments(overlay, rig, &mut losses);

        for (slot, saved) in &self.items {
            overlay.equipment.replace(*slot, Some(saved.restore(*slot, rig, &mut losses)));
        }
        overlay.equipment.ended.clone_from(&self.ended_emitters);
        let is_equipped = !overlay.equipment.is_empty();
        batch.equipped.set(lane, is_equipped);
        losses
    }

    fn restore_attachments(&self, overlay: &mut Overlay, rig: &Compiled, losses: &mut Diagnostics) {
        let mut unclaimed: Vec<_> = overlay.players.attachments.iter_mut().zip(&rig.worn).collect();
        for (id, saved) in &self.attachments {
            let mut ids = unclaimed.iter().map(|(_, worn)| worn.mounted.attachment().id());
            if let Some(position) = ids.position(|own| own.eq_ignore_ascii_case(id)) {
                let (state, worn) = unclaimed.remove(position);
                losses.extend(state.restore(&worn.mounted, saved));
            } else {
                losses.push(lost(format!("{} is no longer worn", quoted(id))));
            }
        }
    }
}

impl SavedItem {
    fn new(item: &Item) -> Self {
        let save = |Attachable { held, batch, .. }: &Attachable| {
            (held.rig.identifier().into(), batch.save(&held.rig.0, 0))
        };
        Self {
            look: item.look.clone(),
            is_new: item.candidates.is_some(),
            attachable: item.attachable.as_ref().map(save),
        }
    }

    /// If its attachable is gone, the next update chooses another.
    fn restore(&self, slot: EquipmentSlot, rig: &Compiled, losses: &mut Diagnostics) -> Item {
        let candidates = rig.candidates(&self.look.id).unwrap_or_default();
        let attachable = self.attachable.as_ref().and_then(|(identifier, snapshot)| {
            let mut all = candidates.iter().map(|candidate| &candidate.held);
            let Some(held) =
                all.find(|held| held.rig.identifier().eq_ignore_ascii_case(identifier))
            else {
                losses.push(lost(format!(
                    "{} no longer shows {}",
                    quoted(identifier),
                    quoted(self.look.id.as_str())
                )));
                return None;
            };
            let mut attachable = Attachable::new(held, slot, &self.look, rig);
            losses.extend(attachable.batch.restore(&held.rig.0, 0, snapshot));
            attachable.set_context(slot, rig);
            Some(attachable)
        });
        let must_choose = self.is_new || (self.attachable.is_some() && attachable.is_none());
        Item { look: self.look.clone(), candidates: must_choose.then_some(candidates), attachable }
    }
}

fn lost(message: String) -> Diagnostic {
    Diagnostic::new(NOT_RESTORED, message)
}
