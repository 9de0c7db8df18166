//! What the host lays over an entity's own animation.
//!
//! It differs from one entity to the next, so most of it plays one entity at a time, in a crowd too.

use bedrock_anim::PoseEdits;
use bedrock_controller::attachments::Bearer;
use bedrock_controller::internal::RuntimeControllers;
use bedrock_controller::layers::LayerStack;

use super::attachment::EntityAttachment;
use super::equipment::Equipment;
use super::skin::Skin;
use crate::rig::Compiled;

#[derive(Clone, Debug)]
pub(crate) struct Overlay {
    pub players: Players,
    pub edits: PoseEdits,
    pub skins: Vec<Skin>,
    pub equipment: Equipment,
}

/// The parts of an overlay that run the entity's own Molang.
#[derive(Clone, Debug)]
pub(crate) struct Players {
    pub runtime: RuntimeControllers,
    pub layers: Option<LayerStack>,
    pub bearer: Bearer,
    /// Those of the rig that it has not taken off, then those that it has put on.
    pub attachments: Vec<EntityAttachment>,
}

impl Overlay {
    pub fn new(rig: &Compiled) -> Self {
        let attachments =
            rig.worn.iter().map(|worn| EntityAttachment::new(worn.clone(), &[])).collect();
        let players = Players {
            runtime: RuntimeControllers::default(),
            layers: None,
            bearer: Bearer::default(),
            attachments,
        };
        let mut overlay = Self {
            players,
            edits: PoseEdits::new(),
            skins: Vec::new(),
            equipment: Equipment::default(),
        };
        overlay.seed(0);
        overlay
    }

    /// Each attachment and attachable gets a seed of its own, so that two of one entity do not idle
    /// in step.
    pub fn seed(&mut self, seed: u64) {
        for (position, attachment) in self.players.attachments.iter_mut().enumerate() {
            attachment.seed(position, seed);
        }
        self.equipment.attachables_mut().for_each(|(slot, each)| each.seed(slot, seed));
    }

    /// Its layers, made if need be.
    pub fn layers(&mut self, rig: &Compiled) -> &mut LayerStack {
        if self.players.layers.is_none() {
            self.players.layers = Some(LayerStack::new(&rig.layer_clips));
            if !self.skins.is_empty() {
                self.bind_skins(rig);
            }
        }
        self.players.layers.get_or_insert_with(|| LayerStack::new(&rig.layer_clips))
    }

    /// Lets its layers and runtime animations move its skins, whose skeletons follow the rig's own.
    pub fn bind_skins(&mut self, rig: &Compiled) {
        let skins = self.skins.iter().map(|skin| &skin.linked.skeleton);
        for skeleton in skins.clone() {
            self.players.runtime.clips().for_each(|clip| skeleton.bind(clip));
        }
        if let Some(layers) = &mut self.players.layers {
            layers.set_skeletons(rig.own_skeletons().iter().chain(skins).cloned().collect());
        }
    }
}

impl Players {
    /// Whether anything of it moves the entity's own bones.
    #[inline]
    pub fn moves_bones(&self) -> bool {
        self.layers.is_some() || self.runtime.is_active()
    }

    /// Whether posing it assigns no variable and draws no random number.
    pub fn is_posing_pure(&self) -> bool {
        self.layers.as_ref().is_none_or(LayerStack::is_posing_pure)
            && self.runtime.clips().all(|clip| clip.is_posing_pure())
            && self.attachments.iter().all(|worn| worn.linked.mounted.is_posing_pure())
    }
}
