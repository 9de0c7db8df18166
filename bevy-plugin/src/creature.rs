//! What to play, and starting it once its pack is there.

use std::sync::{Arc, Weak};

use bevy_asset::{Assets, Handle};
use bevy_ecs::prelude::*;
use bevy_transform::components::Transform;
use blockrig::attachments::Conditions;
use blockrig::layers::Layer;
use blockrig::{Diagnostic, Instance, Mount, Pack, Rig};

use crate::outfit::{Outfit, Place};
use crate::report::LogOnce;
use crate::{PackAsset, Playback, Queries, report};

/// An entity of a pack. It stands on its [`Transform`], faces that transform's forward (-Z), and is
/// measured in blocks.
///
/// It gets a [`Playback`] once the pack has loaded. Insert another `Creature` to change what it is.
#[derive(Component, Clone, Debug)]
#[component(immutable)]
#[require(Transform, Queries)]
#[cfg_attr(feature = "mesh", require(bevy_camera::visibility::Visibility))]
#[must_use]
pub struct Creature {
    pack: Handle<PackAsset>,
    identifier: Box<str>,
    clip: Option<Box<str>>,
    seed: Option<u64>,
    outfit: Outfit,
}

impl Creature {
    /// The layer that [`playing`](Self::playing) adds.
    pub const BASE_LAYER: &str = "base";

    /// The entity of this identifier, such as `minecraft:pig`, or the name of a `.bbmodel` file.
    pub fn new(pack: Handle<PackAsset>, identifier: &str) -> Self {
        Self {
            pack,
            identifier: identifier.into(),
            clip: None,
            seed: None,
            outfit: Outfit::default(),
        }
    }

    /// The same, starting with a clip on [a layer](Self::BASE_LAYER). A Blockbench project has no
    /// controller, so without a layer it stands still.
    pub fn playing(self, clip: &str) -> Self {
        Self { clip: Some(clip.into()), ..self }
    }

    /// The same, with the seed of its random numbers. By default that comes from its [`Entity`].
    pub fn with_seed(self, seed: u64) -> Self {
        Self { seed: Some(seed), ..self }
    }

    /// The same, wearing one of its pack's attachments, such as `fox:tail`, at one or several points.
    /// That takes a rig of its own, which the clones of this `Creature` share.
    pub fn wearing(self, attachment: &str, mounts: impl IntoIterator<Item = Mount>) -> Self {
        let place = Place::Mounts(mounts.into_iter().collect());
        Self { outfit: self.outfit.wearing(attachment, place), ..self }
    }

    /// As [`wearing`](Self::wearing), at the points or the bone that the attachment's definition targets.
    /// A point's `rig` is matched against the creature's identifier.
    pub fn wearing_at_target(self, attachment: &str) -> Self {
        Self { outfit: self.outfit.wearing(attachment, Place::Target), ..self }
    }

    /// The same, with the conditions of your own that its attachments may name.
    pub fn with_conditions(self, conditions: Conditions) -> Self {
        Self { outfit: self.outfit.with_conditions(conditions), ..self }
    }

    /// Its pack.
    pub fn pack(&self) -> &Handle<PackAsset> {
        &self.pack
    }

    /// Its identifier.
    pub fn identifier(&self) -> &str {
        &self.identifier
    }

    fn spawn(&self, rig: &Rig) -> Result<Instance, Diagnostic> {
        let mut instance = rig.spawn();
        if let Some(clip) = &self.clip {
            let layers = instance.layers_mut();
            layers.add([Layer::builder(Self::BASE_LAYER).build()?])?;
            if let Err(error) = layers.layer_mut(Self::BASE_LAYER)?.play(clip) {
                report::log(&error);
            }
        }
        Ok(instance)
    }

    /// Starts on a version of its pack, or carries on there from what played `before`.
    fn play(
        &self,
        entity: Entity,
        pack: &PackAsset,
        before: Option<&Playback>,
        losses: &LogOnce,
    ) -> Result<Playback, Diagnostic> {
        let rig = self.outfit.rig(pack, &self.identifier)?;
        if let Some(before) = before {
            return Ok(before.reloaded(&rig, pack.clone(), losses));
        }
        let mut instance = self.spawn(&rig)?;
        instance.set_seed(self.seed.unwrap_or(entity.to_bits()));
        Ok(Playback::new(instance, pack.clone()))
    }
}

/// The version of its pack that a creature last tried to play, so that a failure is logged once.
#[derive(Component)]
pub(crate) struct LastAttempt(Weak<Pack>);

/// Gives each creature a playback of its pack's present version.
pub(crate) fn start(
    mut commands: Commands,
    packs: Res<Assets<PackAsset>>,
    creatures: Query<(Entity, &Creature, Option<&LastAttempt>, Option<&Playback>)>,
) {
    // Many creatures may have the same error or loss, which is logged once.
    let errors = LogOnce::default();
    for (entity, creature, attempt, playback) in &creatures {
        let Some(pack) = packs.get(&creature.pack) else { continue };
        if attempt.is_some_and(|LastAttempt(attempt)| attempt.as_ptr() == Arc::as_ptr(&pack.0)) {
            continue;
        }
        commands.entity(entity).try_insert(LastAttempt(Arc::downgrade(&pack.0)));
        match creature.play(entity, pack, playback, &errors) {
            Ok(playback) => _ = commands.entity(entity).try_insert(playback),
            Err(error) => errors.log(&error),
        }
    }
}

/// Ends the playback of a creature that is removed or replaced.
pub(crate) fn stop(discarded: On<Discard, Creature>, mut commands: Commands) {
    commands.entity(discarded.entity).try_remove::<(Playback, LastAttempt)>();
}
