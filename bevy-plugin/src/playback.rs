//! A creature as it plays.

use std::ops::{Deref, DerefMut};

use bevy_ecs::prelude::*;
use bevy_time::Time;
use bevy_transform::components::GlobalTransform;
use blockrig::glam::{Affine3, Affine3A, Vec3};
use blockrig::{Instance, UNITS_PER_BLOCK};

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
        Some(in_blocks(frame.matrix(name)?, frame.scale()).into())
    }

    /// The same for a locator.
    pub fn locator(&self, name: &str) -> Option<GlobalTransform> {
        let frame = self.frame();
        Some(in_blocks(frame.locator(name)?, frame.scale()).into())
    }

    pub(crate) fn progress(&self) -> Progress {
        self.progress
    }
}

/// A frame's matrix in Bevy's units, with the scale of the entity's scripts.
#[inline]
pub(crate) fn in_blocks(matrix: Affine3, scale: Vec3) -> Affine3A {
    let Affine3 { matrix3, translation } = matrix;
    let columns = [matrix3.x_axis, matrix3.y_axis, matrix3.z_axis, translation / UNITS_PER_BLOCK];
    let [x, y, z, translation] = columns.map(|column| (column * scale).into());
    Affine3A::from_cols(x, y, z, translation)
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
