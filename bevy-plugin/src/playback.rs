//! A creature as it plays.

use std::ops::{Deref, DerefMut};
use std::sync::Arc;
use std::time::Duration;

use bevy_ecs::prelude::*;
use bevy_time::Time;
use bevy_transform::components::GlobalTransform;
use blockrig::glam::Affine3A;
use blockrig::{Instance, Registry};

use crate::PackAsset;
use crate::report::{self, LogOnce};

/// The [`Instance`] of a [`Creature`](crate::Creature) whose pack has loaded: its layers, its
/// states and its last frame.
///
/// `Added<Playback>` is the moment to add layers. They outlive a reload, as do its dyes and the values in
/// [`Queries`](crate::Queries); what is set on the instance itself does not.
#[derive(Component, Clone, Debug)]
pub struct Playback {
    instance: Instance,
    pack: PackAsset,
    progress: Progress,
    /// Whether its pack turned out to have been loaded without the game's registry.
    has_refused_registry: bool,
}

/// What the last run of [`advance`] did.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Progress {
    NotStarted,
    Advanced,
    Paused,
}

impl Playback {
    pub(crate) fn new(instance: Instance, pack: PackAsset) -> Self {
        Self { instance, pack, progress: Progress::NotStarted, has_refused_registry: false }
    }

    /// The version of the pack that it plays.
    pub fn pack(&self) -> &PackAsset {
        &self.pack
    }

    /// Where a bone's pivot is, in blocks from the creature. Multiply the creature's own
    /// [`GlobalTransform`] by this to reach the world.
    pub fn bone(&self, name: &str) -> Option<GlobalTransform> {
        let frame = self.frame();
        Some(Affine3A::from(frame.in_blocks(frame.matrix(name)?)).into())
    }

    /// The same for a locator.
    pub fn locator(&self, name: &str) -> Option<GlobalTransform> {
        let frame = self.frame();
        Some(Affine3A::from(frame.in_blocks(frame.locator(name)?)).into())
    }

    pub(crate) fn progress(&self) -> Progress {
        self.progress
    }

    fn advance(&mut self, dt: Duration) {
        match self.instance.update(dt) {
            Ok(_) => self.progress = Progress::Advanced,
            Err(error) => report::log(&error),
        }
    }
}

impl Deref for Playback {
    type Target = Instance;

    fn deref(&self) -> &Instance {
        &self.instance
    }
}

impl DerefMut for Playback {
    fn deref_mut(&mut self) -> &mut Instance {
        &mut self.instance
    }
}

/// The game's own queries, over its component `S`.
#[derive(Resource)]
pub(crate) struct GameQueries<S: Component>(pub Arc<Registry<S>>);

pub(crate) fn advance(time: Res<Time>, mut playbacks: Query<&mut Playback>) {
    let dt = time.delta();
    playbacks.par_iter_mut().for_each(|mut playback| {
        if is_due(&mut playback, dt) {
            playback.advance(dt);
        }
    });
}

/// As [`advance`], with the registry answering from each creature's `S`, if it has one.
pub(crate) fn advance_with<S: Component>(
    time: Res<Time>,
    registry: Res<GameQueries<S>>,
    errors: Local<LogOnce>,
    mut playbacks: Query<(&mut Playback, Option<&S>)>,
) {
    let dt = time.delta();
    let errors = &*errors;
    playbacks.par_iter_mut().for_each(|(mut playback, state)| {
        if !is_due(&mut playback, dt) {
            return;
        }
        let Some(state) = state.filter(|_| !playback.has_refused_registry) else {
            return playback.advance(dt);
        };
        match playback.instance.update_with(dt, &registry.0, state) {
            Ok(_) => playback.progress = Progress::Advanced,
            Err(error) => {
                errors.log(&error);
                playback.has_refused_registry = true;
                playback.advance(dt);
            }
        }
    });
}

/// Whether to update a playback; if not, it is marked as paused. While time stands still only new
/// playbacks are updated, since even an update of no length runs scripts.
fn is_due(playback: &mut Mut<'_, Playback>, dt: Duration) -> bool {
    let is_paused = dt.is_zero() && playback.progress != Progress::NotStarted;
    if is_paused {
        playback.bypass_change_detection().progress = Progress::Paused;
    }
    !is_paused
}
