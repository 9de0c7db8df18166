//! A creature as it plays.

use std::ops::{Deref, DerefMut};

use bevy_ecs::prelude::*;
use bevy_time::Time;
use bevy_transform::components::GlobalTransform;
use blockrig::Instance;
use blockrig::glam::Affine3A;

use crate::PackAsset;

/// The [`Instance`] of a [`Creature`](crate::Creature) whose pack has loaded: its layers, its
/// states and its last frame.
///
/// `Added<Playback>` is the moment to add layers. They outlive a reload, as do the values in
/// [`Queries`](crate::Queries); what is set on the instance itself does not.
#[derive(Component, Clone, Debug)]
pub struct Playback {
    instance: Instance,
    pack: PackAsset,
    progress: Progress,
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
        Self { instance, pack, progress: Progress::NotStarted }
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

/// While time stands still only newcomers are posed, since even an update of no length runs scripts.
pub(crate) fn advance(time: Res<Time>, mut playbacks: Query<&mut Playback>) {
    let dt = time.delta_secs();
    playbacks.par_iter_mut().for_each(|mut playback| {
        if dt == 0.0 && playback.progress != Progress::NotStarted {
            playback.bypass_change_detection().progress = Progress::Paused;
        } else if playback.instance.update(dt).is_ok() {
            playback.progress = Progress::Advanced;
        }
    });
}
