//! All that the host has laid over one entity.

use bedrock_anim::geometry::Geometry;
use bedrock_anim::internal::SavedEdits;
use bedrock_controller::internal::{RuntimeControllers, SavedBearer, SavedRuntime};
use bedrock_controller::layers::{LayerStack, SavedLayers};
use bedrock_json::{Diagnostics, quoted};
use molang::internal::stored::List;
use serde::{Deserialize, Serialize};

use super::attachments::SavedAttachments;
use super::equipment::SavedEquipment;
use super::lost;
use crate::play::batch::skin::Skin;
use crate::play::batch::{EntityBatch, Overlay};
use crate::rig::Compiled;

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct SavedOverlay {
    runtime_animations: SavedRuntime,
    layers: Option<SavedLayers>,
    bearer: SavedBearer,
    attachments: SavedAttachments,
    edits: SavedEdits,
    skins: List<SavedSkin, 256>,
    equipment: SavedEquipment,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct SavedSkin {
    /// The short name that it stands for.
    name: Box<str>,
    /// The identifier of its geometry.
    geometry: Box<str>,
    /// A geometry is the host's, so only a snapshot that stays in memory has it whole.
    #[serde(skip)]
    original: Option<Geometry>,
}

impl SavedOverlay {
    pub fn new(overlay: &Overlay, rig: &Compiled) -> Self {
        let Overlay { players, edits, skins, equipment } = overlay;
        let worn = players.attachments.iter().map(|worn| worn.linked.mounted.attachment());
        Self {
            runtime_animations: players.runtime.save(),
            layers: players.layers.as_ref().map(LayerStack::save),
            bearer: SavedBearer::new(&players.bearer, worn),
            attachments: SavedAttachments::new(&players.attachments, rig),
            edits: SavedEdits::new(edits, &geometries(rig, skins)),
            skins: skins.iter().map(SavedSkin::new).collect(),
            equipment: SavedEquipment::new(equipment),
        }
    }

    /// `earlier` is the overlay that the lane had, which may have the host's own clips, attachments
    /// and skins.
    pub fn restore<const N: usize>(
        &self,
        (batch, lane): (&mut EntityBatch<N>, usize),
        rig: &Compiled,
        earlier: Option<Box<Overlay>>,
    ) -> Diagnostics {
        let parts = earlier.map(|own| (own.players.layers, own.players.attachments, own.skins));
        let (layers, attachments, skins) = parts.unwrap_or_default();
        let (runtime, mut losses) = rig.with_runtime_scope(|scope| {
            RuntimeControllers::restored(&self.runtime_animations, scope)
        });
        for skin in self.skins.iter() {
            let shown = skin.find(&skins, rig).and_then(|geometry| {
                let shown = batch.set_skin(rig, lane, &skin.name, Some(&geometry));
                shown.map_err(|error| error.message().to_owned())
            });
            if let Err(why) = shown {
                let name = quoted(&skin.name);
                losses.push(lost(format!("the skin of {name} is no longer shown: {why}")));
            }
        }
        self.attachments.restore((batch, lane), rig, &attachments, &mut losses);
        let overlay = batch.overlay(rig, lane);
        let worn = overlay.players.attachments.iter().map(|worn| worn.linked.mounted.attachment());
        let (bearer, of_bearer) = self.bearer.restore(worn);
        let (edits, of_edits) = self.edits.restore(&geometries(rig, &overlay.skins));
        losses.extend(of_bearer.into_iter().chain(of_edits));
        (overlay.players.runtime, overlay.players.bearer, overlay.edits) = (runtime, bearer, edits);
        overlay.players.layers = layers.filter(|_| self.layers.is_some());
        overlay.bind_skins(rig);
        if let Some(saved) = &self.layers {
            losses.extend(overlay.layers(rig).restore(saved));
        }
        overlay.equipment = self.equipment.restore(rig, &mut losses);
        let is_equipped = !overlay.equipment.is_empty();
        batch.equipped.set(lane, is_equipped);
        losses
    }
}

impl SavedSkin {
    fn new(Skin { linked, .. }: &Skin) -> Self {
        let geometry = linked.skeleton.geometry();
        Self {
            name: linked.name.clone(),
            geometry: geometry.identifier().into(),
            original: Some(geometry.clone()),
        }
    }

    /// Its geometry: the original, or the one that is shown under its name, or the pack's.
    fn find(&self, shown: &[Skin], rig: &Compiled) -> Result<Geometry, String> {
        let shown = shown.iter().filter(|skin| skin.linked.name.eq_ignore_ascii_case(&self.name));
        let mut shown = shown.map(|skin| skin.linked.skeleton.geometry());
        let shown = shown.find(|own| own.identifier().eq_ignore_ascii_case(&self.geometry));
        let found = self.original.as_ref().or(shown).cloned();
        found.or_else(|| rig.pack_geometry(&self.geometry)).ok_or_else(|| {
            format!("neither the entity nor its pack has the geometry {}", quoted(&self.geometry))
        })
    }
}

/// Those whose bones an edit may move.
fn geometries<'a>(rig: &'a Compiled, skins: &'a [Skin]) -> Vec<&'a Geometry> {
    let skins = skins.iter().map(|skin| &skin.linked.skeleton);
    rig.own_skeletons().iter().chain(skins).map(|skeleton| skeleton.geometry()).collect()
}
