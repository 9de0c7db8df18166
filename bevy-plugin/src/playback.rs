//! A creature as it plays.

use std::ops::{Deref, DerefMut};
use std::sync::Arc;
use std::time::Duration;

use bevy_ecs::prelude::*;
use bevy_time::Time;
use bevy_transform::components::GlobalTransform;
use blockrig::glam::{Affine3, Affine3A, Mat3A};
use blockrig::{Instance, Registry, Rig};

use crate::PackAsset;
use crate::report::{self, LogOnce};
#[cfg(feature = "mesh")]
use crate::skin_textures::SkinTextures;

/// The [`Instance`] of a [`Creature`](crate::Creature) whose pack has loaded: its layers, its
/// states and its last frame.
///
/// `Added<Playback>` is the moment to add layers. All that it is doing outlives a reload, as far as
/// the new pack allows.
///
/// [`play_animation`](Instance::play_animation) plays any clip of the pack on top of the creature's
/// own, as `/playanimation` does:
///
/// ```
/// use bevy::prelude::*;
/// use bevy_blockrig::prelude::*;
///
/// fn roar(mut dino: Single<&mut Playback>) -> Result {
///     Ok(dino.play_animation(&RuntimeAnimation::new("roar").with_blend_out_time(0.25))?)
/// }
/// ```
#[derive(Component, Clone, Debug)]
pub struct Playback {
    instance: Instance,
    pack: PackAsset,
    progress: Progress,
    /// Whether it is to be updated once even if time stands still.
    wants_update: bool,
    /// Whether its pack turned out to have been loaded without the game's registry.
    has_refused_registry: bool,
    /// Whether it is drawn at its body's yaw, with its transform at that of its motion.
    pub(crate) turns_with_body: bool,
    /// From the model's axes to the creature's, as of the last update, if they may differ.
    turn: Option<Mat3A>,
    #[cfg(feature = "mesh")]
    pub(crate) skin_textures: SkinTextures,
}

/// What the last run of [`advance`] did.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Progress {
    NotStarted,
    /// It has not seen the playback since that was restored on a new version of its pack.
    Reloaded,
    Advanced,
    Paused,
}

impl Playback {
    pub(crate) fn new(instance: Instance, pack: PackAsset) -> Self {
        Self {
            instance,
            pack,
            progress: Progress::NotStarted,
            wants_update: true,
            has_refused_registry: false,
            turns_with_body: false,
            turn: None,
            #[cfg(feature = "mesh")]
            skin_textures: SkinTextures::default(),
        }
    }

    /// One that carries on from this with the rig of another version of its pack.
    pub(crate) fn reloaded(&self, rig: &Rig, pack: PackAsset, losses: &LogOnce) -> Self {
        let mut instance = rig.spawn();
        instance.restore(&self.save()).iter().for_each(|loss| losses.log(loss));
        let turns_with_body = self.turns_with_body;
        Self { progress: Progress::Reloaded, turns_with_body, ..Self::new(instance, pack) }
    }

    /// The version of the pack that it plays.
    pub fn pack(&self) -> &PackAsset {
        &self.pack
    }

    /// Where a bone's pivot is, in blocks from the creature. Multiply the creature's own
    /// [`GlobalTransform`] by this to reach the world.
    pub fn bone(&self, name: &str) -> Option<GlobalTransform> {
        Some(self.in_creature_space(self.frame().matrix(name)?).into())
    }

    /// The same for a locator.
    pub fn locator(&self, name: &str) -> Option<GlobalTransform> {
        Some(self.in_creature_space(self.frame().locator(name)?).into())
    }

    /// Takes one of its frame's matrices to blocks from the creature.
    #[inline]
    pub(crate) fn in_creature_space(&self, matrix: Affine3) -> Affine3A {
        self.turned(self.frame().in_blocks(matrix).into())
    }

    /// Takes a place from the model's axes to the creature's.
    #[inline]
    pub(crate) fn turned(&self, place: Affine3A) -> Affine3A {
        self.turn.map_or(place, |turn| Affine3A {
            matrix3: turn * place.matrix3,
            translation: turn * place.translation,
        })
    }

    pub(crate) fn progress(&self) -> Progress {
        self.progress
    }

    /// Whether it is yet to be updated on this version of its pack.
    pub(crate) fn is_new(&self) -> bool {
        matches!(self.progress, Progress::NotStarted | Progress::Reloaded)
    }

    /// Has it updated in this frame even if time stands still, since a new look has no pose until then.
    pub(crate) fn request_update(&mut self) {
        self.wants_update = true;
    }

    fn advance(&mut self, dt: Duration) {
        match self.instance.update(dt) {
            Ok(_) => self.finish_update(),
            Err(error) => report::log(&error),
        }
    }

    fn finish_update(&mut self) {
        (self.progress, self.wants_update) = (Progress::Advanced, false);
        let frame = self.turns_with_body.then(|| self.frame());
        let lag = frame.and_then(|frame| Some(frame.motion()?.yaw() - frame.body_yaw()?));
        self.turn = lag.map(|degrees| Mat3A::from_rotation_y(degrees.to_radians()));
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
            Ok(_) => playback.finish_update(),
            Err(error) => {
                errors.log(&error);
                playback.has_refused_registry = true;
                playback.advance(dt);
            }
        }
    });
}

/// Whether to update a playback; if not, it is marked as paused. While time stands still only those
/// that ask are updated, since even an update of no length runs scripts.
fn is_due(playback: &mut Mut<'_, Playback>, dt: Duration) -> bool {
    let is_paused = dt.is_zero() && !playback.wants_update;
    if is_paused {
        playback.bypass_change_detection().progress = Progress::Paused;
    }
    !is_paused
}
