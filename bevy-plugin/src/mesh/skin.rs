//! One draw of a creature, as an entity.

use bevy_camera::visibility::Visibility;
use bevy_ecs::prelude::*;
use bevy_transform::components::Transform;
use blockrig::Draw;
use blockrig::glam::{Affine3A, Mat3A};

use crate::Playback;

/// A child of a creature, and the parent of the meshes of one of its draws.
#[derive(Component)]
#[require(Transform, Visibility)]
pub(super) struct Skin {
    creature: Entity,
    /// Its position among the creature's draws.
    draw: usize,
    /// Each bone's matrix, in blocks from the creature.
    pub matrices: Vec<Affine3A>,
}

impl Skin {
    pub fn new(creature: Entity, draw: usize, bones: usize) -> Self {
        Self { creature, draw, matrices: vec![Affine3A::ZERO; bones] }
    }

    pub fn draw<'a>(&self, playbacks: &'a Query<&Playback>) -> Option<Draw<'a>> {
        playbacks.get(self.creature).ok()?.frame().draws().nth(self.draw)
    }
}

pub(super) fn pose(playbacks: Query<Ref<Playback>>, mut skins: Query<&mut Skin>) {
    skins.par_iter_mut().for_each(|mut skin| {
        let Ok(playback) = playbacks.get(skin.creature) else { return };
        if !playback.is_changed() {
            return;
        }
        let frame = playback.frame();
        let Some(draw) = frame.draws().nth(skin.draw) else { return };
        let posed = draw.geometry().bone_ids().zip(draw.matrices());
        for (placed, (bone, &matrix)) in skin.matrices.iter_mut().zip(posed) {
            *placed = frame.in_blocks(matrix).into();
            // A hidden bone's faces shrink to a point, so that one mesh serves any choice of parts.
            if !draw.is_visible(bone) {
                placed.matrix3 = Mat3A::ZERO;
            }
        }
    });
}
