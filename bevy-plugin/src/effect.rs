//! Sounds, particles and commands, as messages.

use bevy_ecs::prelude::*;
use bevy_transform::components::GlobalTransform;
use blockrig::glam::Affine3A;
use blockrig::{Command, Effect, EffectKind, Emitter, EquipmentSlot, Value};

use crate::Playback;
use crate::playback::Progress;

/// A sound, particle effect or command that the animation of a creature, or of what it wears or
/// holds, has reached.
#[derive(Message, Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct EffectFired {
    /// The [`Creature`](crate::Creature).
    pub creature: Entity,
    /// What it asks of the game.
    pub kind: EffectKind,
    /// The short name of a sound or particle, or the text of a command.
    pub name: String,
    /// The sound or particle id that the entity maps that name to.
    pub id: Option<String>,
    /// The locator where it happens.
    pub locator: Option<String>,
    /// Where that locator is in the world; without one, where the creature is.
    pub transform: GlobalTransform,
    /// Whether a particle effect moves with the creature.
    pub binds_to_actor: bool,
    /// The slot of the [`Equipment`](crate::Equipment) that fired it, if some did.
    pub slot: Option<EquipmentSlot>,
    /// The number of the emitter that a particle effect starts, which [`EmitterStopped`] may name.
    /// Each creature has one count, with its equipment.
    pub emitter: Option<Emitter>,
    /// What a particle effect's `pre_effect_script` assigned, by lower-case name without `variable.`.
    pub variables: Vec<(String, Value<'static>)>,
    /// The event that the command `@s event` raises on the creature.
    pub entity_event: Option<String>,
}

/// The end of a particle effect, whose state was left or whose item was taken off.
///
/// Read these after [`EffectFired`], since an emitter may start and stop in one update. None is sent
/// for a clip's particles, nor when a creature is despawned or replaced.
#[derive(Message, Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct EmitterStopped {
    /// The [`Creature`](crate::Creature).
    pub creature: Entity,
    /// The [`EffectFired::emitter`] that it started as.
    pub emitter: Emitter,
}

impl EffectFired {
    fn new(creature: Entity, effect: Effect<'_>, transform: GlobalTransform) -> Self {
        let variables = effect.variables();
        Self {
            creature,
            kind: effect.kind(),
            name: effect.name().to_owned(),
            id: effect.id().map(str::to_owned),
            locator: effect.locator().map(str::to_owned),
            transform,
            binds_to_actor: effect.binds_to_actor(),
            slot: effect.equipment_slot(),
            emitter: effect.emitter(),
            variables: variables.map(|(name, value)| (name.into(), value.into_owned())).collect(),
            entity_event: match effect.command() {
                Some(Command::EntityEvent(name)) => Some(name.to_owned()),
                _ => None,
            },
        }
    }
}

pub(crate) fn send(
    creatures: Query<(Entity, &Playback, &GlobalTransform)>,
    mut fired: MessageWriter<EffectFired>,
    mut stopped: MessageWriter<EmitterStopped>,
) {
    for (creature, playback, world) in &creatures {
        if playback.progress() != Progress::Advanced {
            continue;
        }
        let frame = playback.frame();
        for effect in frame.effects() {
            let place = match effect.transform() {
                Some(matrix) => playback.in_creature_space(matrix),
                None => playback.turned(Affine3A::IDENTITY),
            };
            fired.write(EffectFired::new(creature, effect, (world.affine() * place).into()));
        }
        for emitter in frame.stopped_emitters() {
            stopped.write(EmitterStopped { creature, emitter });
        }
    }
}
