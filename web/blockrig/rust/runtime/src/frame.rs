//! Frames as plain objects.

use std::collections::BTreeMap;

use blockrig::anim::Pose;
use blockrig::glam::Affine3;
use blockrig::{BoneId, Command, EffectKind, Emitter, Geometry, Tint};
use serde::Serialize;
use tsify::Tsify;

use crate::plain::{self, Float32Array, Value};
use crate::supply::EquipmentSlot;

/// An entity after an update. It is a copy, which stays as it is. Matrices are in scene space:
/// right-handed, +Y up, the model facing -Z, 16 units to a block.
#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
#[tsify(hashmap_as_object)]
pub struct Frame {
    identifier: String,
    /// The seconds since its first update.
    time: f64,
    /// What its scripts scale it by. That is not in the matrices.
    scale: [f32; 3],
    /// The bones of its first draw.
    #[serde(flatten)]
    skeleton: PosedBones,
    /// The state of each running controller, by the controller's full name.
    states: BTreeMap<String, String>,
    /// Each variable that is set, without `variable.`.
    variables: BTreeMap<String, Value>,
    properties: BTreeMap<String, Value>,
    draws: Vec<Draw>,
    /// In firing order, with those of its equipment.
    effects: Vec<Effect>,
    /// The particle emitters that end in this update.
    stopped_emitters: Vec<u32>,
    /// The frames of its attachables, whose matrices are in its own space.
    #[tsify(type = "Partial<Record<EquipmentSlot, Frame>>")]
    equipment: BTreeMap<EquipmentSlot, Frame>,
}

/// A posed geometry.
#[derive(Default, Serialize, Tsify)]
#[tsify(hashmap_as_object)]
pub struct PosedBones {
    /// The names of its bones.
    bones: Vec<String>,
    /// 16 numbers for each bone, column by column.
    matrices: Float32Array,
    /// 9 numbers for each bone: its rotation, position and scale over the rest pose, in the file's
    /// signs. It is empty for a member of a crowd.
    pose: Float32Array,
    /// Where each locator is.
    locators: BTreeMap<String, [f32; 3]>,
}

impl PosedBones {
    pub fn new(
        geometry: &Geometry,
        pose: Option<&Pose>,
        matrices: &[Affine3],
        locator: impl Fn(&str) -> Option<Affine3>,
    ) -> Self {
        let deltas = pose.into_iter().flat_map(|pose| geometry.bone_ids().map(|id| pose.bone(id)));
        let channels = deltas.flat_map(|bone| [bone.rotation, bone.position, bone.scale]);
        let locators = geometry.locators().iter().filter_map(|own| {
            Some((own.name().into(), locator(own.name())?.translation.to_array()))
        });
        Self {
            bones: geometry.bones().iter().map(|bone| bone.name().into()).collect(),
            matrices: plain::matrices(matrices),
            pose: plain::floats(channels.flat_map(|channel| channel.to_array())),
            locators: locators.collect(),
        }
    }
}

/// What a render controller chose.
#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Draw {
    /// There is none for the default draw.
    controller: Option<String>,
    geometry: String,
    /// The paths of its layers, lowest first.
    textures: Vec<String>,
    /// The bones that `part_visibility` hides.
    hidden: Vec<String>,
    /// The name of each bone's material.
    materials: Vec<Option<String>>,
    /// As red, green, blue and alpha from 0 to 1.
    color: Option<[f32; 4]>,
    overlay_color: Option<[f32; 4]>,
    hurt_color: Option<[f32; 4]>,
    on_fire_color: Option<[f32; 4]>,
    uv_offset: [f32; 2],
    uv_scale: [f32; 2],
}

/// A sound, particle effect or command that fired.
#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
#[tsify(hashmap_as_object)]
pub struct Effect {
    #[tsify(type = r#""sound" | "particle" | "command""#)]
    kind: &'static str,
    /// The short name of a sound or particle, or the text of a command.
    name: String,
    /// The id that the entity maps that name to.
    id: Option<String>,
    locator: Option<String>,
    position: Option<[f32; 3]>,
    /// The name in `@s name`.
    entity_event: Option<String>,
    /// The number of a particle effect's emitter.
    emitter: Option<u32>,
    /// What its `pre_effect_script` assigned. A struct's members have dotted names.
    variables: BTreeMap<String, Value>,
    /// The slot of the attachable that fired it.
    slot: Option<EquipmentSlot>,
}

impl From<blockrig::Frame<'_>> for Frame {
    fn from(frame: blockrig::Frame<'_>) -> Self {
        let skeleton = frame.geometry().map(|geometry| {
            PosedBones::new(geometry, frame.pose(), frame.matrices(), |name| frame.locator(name))
        });
        let mut states = BTreeMap::new();
        let own = frame.states().map(|(controller, state)| (controller.name(), state.name()));
        for (controller, state) in own.chain(frame.runtime_states()) {
            // A controller that plays twice gives its first state.
            states.entry(controller.into()).or_insert_with(|| state.into());
        }
        Self {
            identifier: frame.identifier().into(),
            time: frame.time(),
            scale: frame.scale().to_array(),
            skeleton: skeleton.unwrap_or_default(),
            states,
            variables: plain::values(frame.variables()),
            properties: plain::values(frame.properties().map(|(own, value)| (own.name(), value))),
            draws: frame.draws().map(Draw::from).collect(),
            effects: frame.effects().map(Effect::from).collect(),
            stopped_emitters: frame.stopped_emitters().map(Emitter::get).collect(),
            equipment: frame.equipment().map(|(slot, held)| (slot.into(), held.into())).collect(),
        }
    }
}

impl From<blockrig::Draw<'_>> for Draw {
    fn from(draw: blockrig::Draw<'_>) -> Self {
        let geometry = draw.geometry();
        let name = |bone: BoneId| geometry.bones()[bone.index()].name().into();
        let tint = |tint| draw.tint(tint).map(|color| color.to_array());
        Self {
            controller: draw.controller().map(Into::into),
            geometry: geometry.identifier().into(),
            textures: draw.textures().map(Into::into).collect(),
            hidden: draw.hidden().map(name).collect(),
            materials: geometry.bone_ids().map(|id| draw.material(id).map(Into::into)).collect(),
            color: tint(Tint::Color),
            overlay_color: tint(Tint::Overlay),
            hurt_color: tint(Tint::Hurt),
            on_fire_color: tint(Tint::OnFire),
            uv_offset: draw.uv_offset().to_array(),
            uv_scale: draw.uv_scale().to_array(),
        }
    }
}

impl From<blockrig::Effect<'_>> for Effect {
    fn from(effect: blockrig::Effect<'_>) -> Self {
        Self {
            kind: match effect.kind() {
                EffectKind::Sound => "sound",
                EffectKind::Particle => "particle",
                _ => "command",
            },
            name: effect.name().into(),
            id: effect.id().map(Into::into),
            locator: effect.locator().map(Into::into),
            position: effect.transform().map(|transform| transform.translation.to_array()),
            entity_event: match effect.command() {
                Some(Command::EntityEvent(name)) => Some(name.into()),
                _ => None,
            },
            emitter: effect.emitter().map(Emitter::get),
            variables: plain::values(effect.variables()),
            slot: effect.equipment_slot().map(Into::into),
        }
    }
}
