//! Sounds, particles and commands, as messages.

use bevy_ecs::prelude::*;
use bevy_transform::components::GlobalTransform;
use blockrig::EffectKind;

use crate::Playback;
use crate::playback::Progress;

/// A sound, particle effect or command that a creature's animation has reached.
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
}

pub(crate) fn send(
    creatures: Query<(Entity, &Playback, &GlobalTransform)>,
    mut messages: MessageWriter<EffectFired>,
) {
    for (creature, playback, &world) in &creatures {
        if playback.progress() != Progress::Advanced {
            continue;
        }
        for effect in playback.frame().effects() {
            let locator = effect.locator().and_then(|name| playback.locator(name));
            messages.write(EffectFired {
                creature,
                kind: effect.kind(),
                name: effect.name().to_owned(),
                id: effect.id().map(str::to_owned),
                locator: effect.locator().map(str::to_owned),
                transform: locator.map_or(world, |locator| world * locator),
                binds_to_actor: effect.binds_to_actor(),
            });
        }
    }
}
