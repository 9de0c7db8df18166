//! The JSON of frames and poses. Scripts depend on these fields.

use std::collections::BTreeMap;

use blockrig::anim::Pose;
use blockrig::glam::{Affine3, Mat4};
use blockrig::molang::Compiler;
use blockrig::{BoneId, Command, Draw, Effect, EffectKind, Emitter, Frame, Geometry};
use serde::Serialize;

use super::json::{MolangValue, Number, Object, numbers};

#[derive(Debug, Serialize)]
pub struct FrameRecord<'a> {
    frame: u32,
    time: Number,
    scale: [Number; 3],
    #[serde(flatten)]
    own: EntityRecord<'a>,
    equipment: Object<'a, AttachableRecord<'a>>,
    stopped: Vec<u32>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    properties: BTreeMap<&'a str, MolangValue<'a>>,
}

/// What a holder and its attachables have alike.
#[derive(Debug, Serialize)]
struct EntityRecord<'a> {
    states: BTreeMap<&'a str, &'a str>,
    variables: BTreeMap<&'a str, MolangValue<'a>>,
    bones: Object<'a, BoneRecord>,
    events: Vec<EventRecord<'a>>,
    draws: Vec<DrawRecord<'a>>,
}

#[derive(Debug, Serialize)]
struct AttachableRecord<'a> {
    attachable: &'a str,
    #[serde(flatten)]
    own: EntityRecord<'a>,
}

impl<'a> FrameRecord<'a> {
    pub fn new(number: u32, frame: Frame<'a>) -> Self {
        let equipment = frame.equipment().map(|(slot, held)| {
            (
                slot.name(),
                AttachableRecord { attachable: held.identifier(), own: EntityRecord::new(held) },
            )
        });
        Self {
            frame: number,
            time: Number(frame.time() as f32),
            scale: numbers(frame.scale()),
            own: EntityRecord::new(frame),
            equipment: equipment.collect(),
            stopped: frame.stopped_emitters().map(Emitter::get).collect(),
            properties: frame
                .properties()
                .map(|(own, value)| (own.name(), MolangValue(value)))
                .collect(),
        }
    }
}

impl<'a> EntityRecord<'a> {
    fn new(frame: Frame<'a>) -> Self {
        let posed = frame.geometry().zip(frame.pose());
        let own_effects = frame.effects().filter(|effect| effect.equipment_slot().is_none());
        Self {
            states: states(frame).into_iter().collect(),
            variables: frame.variables().map(|(name, value)| (name, MolangValue(value))).collect(),
            bones: posed
                .map(|(geometry, pose)| bones(geometry, pose, frame.matrices()))
                .unwrap_or_default(),
            events: own_effects.map(EventRecord::new).collect(),
            draws: frame.draws().map(DrawRecord::new).collect(),
        }
    }
}

/// Each controller's name with its state. One that plays twice gives its first, as in [`Frame::state`].
pub fn states(frame: Frame<'_>) -> Vec<(&str, &str)> {
    let mut seen = std::collections::HashSet::new();
    let all = frame.states().map(|(controller, state)| (controller.name(), state.name()));
    all.chain(frame.runtime_states()).filter(|&(controller, _)| seen.insert(controller)).collect()
}

#[derive(Debug, Serialize)]
pub struct BoneRecord {
    rotation: [Number; 3],
    position: [Number; 3],
    scale: [Number; 3],
    #[serde(skip_serializing_if = "Option::is_none")]
    matrix: Option<[Number; 16]>,
}

/// Every bone of a geometry. With no `matrices`, the records have none.
pub fn bones<'a>(
    geometry: &'a Geometry,
    pose: &Pose,
    matrices: &[Affine3],
) -> Object<'a, BoneRecord> {
    let record = |id: BoneId| {
        let bone = pose.bone(id);
        BoneRecord {
            rotation: numbers(bone.rotation),
            position: numbers(bone.position),
            scale: numbers(bone.scale),
            matrix: matrices
                .get(id.index())
                .map(|&matrix| numbers(Mat4::from(matrix).to_cols_array())),
        }
    };
    geometry.bones().iter().map(|bone| bone.name()).zip(geometry.bone_ids().map(record)).collect()
}

#[derive(Debug, Serialize)]
struct EventRecord<'a> {
    kind: &'static str,
    effect: &'a str,
    id: Option<&'a str>,
    locator: Option<&'a str>,
    position: Option<[Number; 3]>,
    /// A command has it, even if it is `null`.
    #[serde(skip_serializing_if = "Option::is_none")]
    entity_event: Option<Option<&'a str>>,
    #[serde(flatten)]
    particle: Option<ParticleRecord>,
}

#[derive(Debug, Serialize)]
struct ParticleRecord {
    emitter: u32,
    variables: BTreeMap<String, MolangValue<'static>>,
}

impl ParticleRecord {
    /// A state gathers the members of each variable into a struct.
    fn new(effect: Effect<'_>) -> Option<Self> {
        let (emitter, mut state) = (effect.emitter()?.get(), Compiler::new().state());
        effect.variables().for_each(|(name, value)| _ = state.set(&format!("v.{name}"), value));
        let all =
            state.variables().map(|(name, value)| (name.into(), MolangValue(value.into_owned())));
        Some(Self { emitter, variables: all.collect() })
    }
}

impl<'a> EventRecord<'a> {
    fn new(effect: Effect<'a>) -> Self {
        Self {
            kind: kind_name(effect.kind()),
            effect: effect.name(),
            id: effect.id(),
            locator: effect.locator(),
            position: effect.transform().map(|transform| numbers(transform.translation)),
            entity_event: (effect.kind() == EffectKind::Command).then(|| match effect.command() {
                Some(Command::EntityEvent(name)) => Some(name),
                _ => None,
            }),
            particle: ParticleRecord::new(effect),
        }
    }
}

pub fn kind_name(kind: EffectKind) -> &'static str {
    match kind {
        EffectKind::Sound => "sound",
        EffectKind::Particle => "particle",
        _ => "command",
    }
}

#[derive(Debug, Serialize)]
struct DrawRecord<'a> {
    controller: Option<&'a str>,
    geometry: &'a str,
    textures: Vec<&'a str>,
    hidden: Vec<&'a str>,
    materials: Object<'a, &'a str>,
    tints: Object<'a, [Number; 4]>,
    uv: UvRecord,
}

#[derive(Debug, Serialize)]
struct UvRecord {
    offset: [Number; 2],
    scale: [Number; 2],
}

impl<'a> DrawRecord<'a> {
    fn new(draw: Draw<'a>) -> Self {
        let geometry = draw.geometry();
        let name = |bone: BoneId| geometry.bones()[bone.index()].name();
        let material = |bone| Some((name(bone), draw.material(bone)?));
        Self {
            controller: draw.controller(),
            geometry: geometry.identifier(),
            textures: draw.textures().collect(),
            hidden: draw.hidden().map(name).collect(),
            materials: geometry.bone_ids().filter_map(material).collect(),
            tints: draw.tints().map(|(tint, colour)| (tint.name(), numbers(colour))).collect(),
            uv: UvRecord { offset: numbers(draw.uv_offset()), scale: numbers(draw.uv_scale()) },
        }
    }
}
