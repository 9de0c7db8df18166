//! One drawable of a creature, as an entity.

use bevy_camera::visibility::Visibility;
use bevy_ecs::prelude::*;
use bevy_transform::components::Transform;
use blockrig::Drawable;
use blockrig::glam::{Affine3A, Mat3A};

use super::Mirroring;
use crate::Playback;

/// A child of a creature, and the parent of the meshes of one of its drawables.
#[derive(Component)]
#[require(Transform, Visibility)]
pub(super) struct Model {
    pub creature: Entity,
    /// Its position among the creature's drawables.
    position: usize,
    /// Each bone's matrix, in blocks from the creature.
    pub matrices: Vec<Affine3A>,
    pub mirroring: Mirroring,
}

impl Model {
    pub fn new(creature: Entity, position: usize, bones: usize) -> Self {
        Self {
            creature,
            position,
            matrices: vec![Affine3A::ZERO; bones],
            mirroring: Mirroring::None,
        }
    }

    pub fn drawable<'a>(&self, playback: &'a Playback) -> Option<Drawable<'a>> {
        playback.frame().drawables().nth(self.position)
    }
}

pub(super) fn pose(playbacks: Query<Ref<Playback>>, mut models: Query<&mut Model>) {
    models.par_iter_mut().for_each(|mut model| {
        let Ok(playback) = playbacks.get(model.creature) else { return };
        if !playback.is_changed() {
            return;
        }
        let frame = playback.frame();
        let Some(drawable) = model.drawable(&playback) else { return };
        if drawable.matrices().is_empty() && !frame.matrices().is_empty() {
            // It is worn on a bone that the creature's present geometry lacks.
            model.matrices.fill(Affine3A::ZERO);
        }
        let posed = drawable.geometry().bone_ids().zip(drawable.matrices());
        for (placed, (bone, &matrix)) in model.matrices.iter_mut().zip(posed) {
            *placed = playback.turned(frame.in_blocks(matrix).into());
            // A hidden bone's faces shrink to a point, so that one mesh serves any choice of parts.
            if !drawable.is_visible(bone) {
                placed.matrix3 = Mat3A::ZERO;
            }
        }
        model.mirroring = Mirroring::of(&model.matrices);
    });
}
